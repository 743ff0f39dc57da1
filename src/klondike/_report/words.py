"""How numbers, variants and players are worded, in the figures, the report and the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import floor, log10

from klondike._analysis.tables import Tables, knowledge
from klondike._analysis.tables.ceilings import BestPayoff, Freedom, Winnability
from klondike._analysis.tables.players import Pair, WinRate
from klondike._analysis.tables.published import Comparison, Streak
from klondike._game.deal import KLONDIKE
from klondike._game.rules import TURN1, Rules, Spaces, payoff
from klondike._game.sight import USUAL_SIGHT, Shows, Sight
from klondike._game.verdicts import HASTY_SOLVERS
from klondike._players.advice import Slip
from klondike._players.catalogue import HEADLINE_EFFORT, PLANNER
from klondike._report.picks import (
    best_player,
    ceiling_at,
    rules_by_variant,
    staked_variants,
)

MEASURE_LABELS = {
    "hidden_ace": "At least one Ace is face down",
    "face_up_ace": "At least one Ace is face up",
    "no_opening_move": "No move among the face-up cards",
    "unplayable_turn1": "No move at all, Turn 1",
    "unplayable_turn3": "No move at all, Turn 3",
    "win_rate": "Won",
    "winnable": "Winnable",
    "dollars": "Dollars a deal",
}

_TIPS = {
    "aces": "Send Aces home at once",
    "turn-up": "Prefer a move that turns up a card",
    "long-columns": "Work on the longest columns first",
    "waste": "Pass over waste cards that do not help",
    "spaces": "Empty a column only for a King",
    "in-step": "Send a card home only when no column needs it",
}

SLIPS = {
    Slip.GAVE_UP: "Gives up with a chance left",
    Slip.BLIND: "Moves a card before looking through the stock",
    Slip.SPACE: "Fills a space wrongly, or makes none",
    Slip.HASTE: "Sends a card home too soon",
    Slip.TURN_UP: "Turns up no card, or the wrong one",
    Slip.REACH: "Lets a stock card out of reach",
    Slip.LEFT: "Leaves a card in the stock",
    Slip.TAKEN: "Takes a card from the stock too soon",
    Slip.OTHER: "Another",
}

_PLAYERS = {"simple": "the simple bot", "guide": "the beginner's guide", "planner": "the planner"}


# Numbers


def brief(count: float) -> str:
    """A count such as "30k" or "2M"."""
    size, letter = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{count / size:,.4g}{letter}"


def percent(rate: float | None, places: int = 1) -> str:
    return "" if rate is None else f"{100 * rate:.{_places_for(rate, places)}f}%"


def _places_for(rate: float, least: int) -> int:
    """The places of a percentage: more if it would round to nothing, or to a certainty."""
    if 0 < rate < 0.01:
        return max(least, 1 - floor(log10(100 * rate)))
    if least and 0.999 < rate < 1:
        return max(least, -floor(log10(100 - 100 * rate)))
    return least


def chance_and_span(chance: float | None, low: float | None, high: float | None) -> tuple[str, str]:
    """A chance, never as a certainty, and its interval unless the ends round alike."""

    def rounded(share: float) -> str:
        return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"

    if chance is None or low is None or high is None:
        return "", ""
    if rounded(low) == rounded(high):
        return rounded(chance), ""
    return rounded(chance), f"{rounded(low)} to {rounded(high)}"


def chance_in_span(chance: float | None, low: float | None, high: float | None) -> str:
    figure, interval = chance_and_span(chance, low, high)
    return f"{figure} ({interval})" if interval else figure


def share_winnable(row: Winnability) -> str:
    """A ceiling, which is rounded down if it is only a lower bound."""
    if not row.unknown:
        return percent(row.rate)
    places = _places_for(row.rate, 1)
    return f"at least {100 * 10**places * row.winnable // row.deals / 10**places:.{places}f}%"


def points(difference: float) -> str:
    return f"{100 * difference:+z.2f}"


def change_in(unit: str, change: float) -> str:
    """In a review's unit."""
    return dollars(change) if unit == "dollars" else f"{100 * change:+z.1f}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def dollars(amount: float | None) -> str:
    return "" if amount is None else f"{'-' if amount < 0 else '+'}${abs(amount):.2f}"


def amount(value: float | None, measure: str, places: int = 1) -> str:
    return dollars(value) if measure == "dollars" else percent(value, places)


def span(low: float | None, high: float | None, measure: str = "", places: int = 2) -> str:
    """An interval of rates or dollars, with enough places to tell its ends apart."""
    if low is None or high is None:
        return ""
    if low < high and measure != "dollars" and percent(low, places) == percent(high, places):
        return span(low, high, places=places + 1)
    return f"{amount(low, measure, places)} to {amount(high, measure, places)}"


def number_and_span(value: float, low: float, high: float) -> tuple[str, str]:
    """A number and its interval, to one place, or two if the ends would look the same."""
    places = 1 if f"{low:.1f}" != f"{high:.1f}" else 2
    figure, least, most = (f"{each:z.{places}f}" for each in (value, low, high))
    return figure, f"{least} to {most}"


def rate_and_span(rate: float, low: float, high: float) -> tuple[str, str]:
    places = 1 if percent(low) != percent(high) else 2
    return percent(rate, places), span(low, high, places=places)


def point_span(row: Pair | Freedom) -> str:
    return f"{points(row.low)} to {points(row.high)}"


def dollar_span(row: WinRate | BestPayoff) -> str:
    return span(row.dollars_low, row.dollars_high, "dollars") or "too few deals for an interval"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


# Variants and players as a reader would call them: "Turn 3", and not `turn3`.


def titles(tables: Tables) -> dict[str, str]:
    return titles_of({row.variant: (row.rules, row.sight) for row in tables.variants})


def titles_of(variants: Mapping[str, tuple[Rules, Sight]]) -> dict[str, str]:
    """The title of each variant. Two that differ only in their points get their names too."""
    plain = {name: title_of(*game) for name, game in variants.items()}
    uses = Counter(plain.values())
    return {
        name: f"{title}, named {name}" if uses[title] > 1 else title
        for name, title in plain.items()
    }


def title_of(rules: Rules, sight: Sight = USUAL_SIGHT) -> str:
    """The game, and each rule that is not usual in it."""
    spaces = Spaces(rules.patience.usual_spaces)
    usual = Rules(1, None, True, rules.scoring, rules.game, spaces=spaces)
    game = rules.patience.title
    if rules.game == KLONDIKE:
        game, usual = f"Turn {rules.draw}", replace(usual, draw=rules.draw)
    unusual = [words for rule, words in rules.in_words().items() if words != usual.in_words()[rule]]
    unusual += ["top card only"] if sight.shows is Shows.TOP else []
    unusual += ["one Undo"] if sight.undo else []
    if rules.scoring.stake:
        game = f"Vegas {game}"
    return f"{game} ({', '.join(unusual)})" if unusual else game


def called(player: str) -> str:
    """A player, as a sentence names it."""
    return _PLAYERS.get(player, f"`{player}`")


def step_in_words(step: str, rules: Rules) -> str:
    whole = {1: "the stock", 3: "all three of a draw"}.get(rules.draw, "the whole of a draw")
    return {
        knowledge.FACE_UP: "Face-up cards only",
        knowledge.TOP_CARDS: "Memory of top cards",
        knowledge.WHOLE_DRAWS: f"Memory of {whole}",
        knowledge.ONE_UNDO: "One Undo",
        knowledge.EVERY_CARD: "Every card",
    }[step]


def gain_in_words(row: knowledge.KnowledgeStep) -> str:
    if row.gain is None or row.gain_low is None or row.gain_high is None:
        return ""
    return f"{100 * row.gain:+z.1f} ({100 * row.gain_low:+z.1f} to {100 * row.gain_high:+z.1f})"


def tip_in(row: Pair) -> str:
    return _TIPS[row.other.removeprefix("guide-no-")]


def at_effort(row: WinRate | knowledge.KnowledgeStep) -> str:
    return "" if row.effort is None else f", effort {row.effort}"


def light_effort(row: WinRate) -> str:
    is_light = row.player == PLANNER.name and (row.effort or 0) < HEADLINE_EFFORT
    return " at light effort" if is_light else ""


def played_by(row: WinRate) -> str:
    return f"`{row.player}`{light_effort(row)}, {counted(row.deals, 'deal')}"


def unknowns(row: Winnability) -> str:
    return f" ({row.unknown:,} unknown)" if row.unknown else ""


def credited(row: Comparison) -> str:
    return row.who if row.source in row.who else f"{row.who} ({row.source})"


def hurried_by(solver: str) -> str:
    return ("Aces", "Aces and twos", "Aces, twos and threes")[HASTY_SOLVERS[solver] - 1]


def streak_owner(row: Streak) -> str:
    return row.player if row.knowledge == "human" else called(row.player)


def original_figure(row: Comparison) -> str:
    if row.player:
        return "A bot that sees only face-up cards wins Turn 1"
    return MEASURE_LABELS[row.measure]


def figure_of(row: Comparison, title: Mapping[str, str]) -> str:
    return f"Winnable at {title[row.variant]}" if row.variant else MEASURE_LABELS[row.measure]


# Whole phrases


def stakes_in_words(tables: Tables) -> str:
    rules = rules_by_variant(tables)
    terms = {
        (rules[v].scoring.stake, rules[v].scoring.to_foundation) for v in staked_variants(tables)
    }
    if len(terms) > 1 or any(payoff(rules[v].scoring, 0) is None for v in staked_variants(tables)):
        return "In Vegas a player pays for each deal, and is paid by the game's scoring."
    return "In Vegas a deal costs ${}, and each card that goes home pays ${}.".format(*terms.pop())


def in_brief(rules: Rules) -> str:
    """The rules in a few words. Returns go without saying."""
    words = rules.in_words()
    said = (words[rule] for rule in words if not (rule == "returns" and rules.returns))
    return ", ".join(filter(None, said))


def shared_rules(row: Freedom, tables: Tables) -> str:
    """The rules that its two variants share. Returns and unlimited passes go without saying."""
    rules = rules_by_variant(tables)
    free, bound = rules[row.variant].in_words(), rules[row.without].in_words()
    usual, said = TURN1.in_words(), free | {"draw": f"Turn {rules[row.variant].draw}"}
    shared = (rule for rule in free if free[rule] and free[rule] == bound[rule])
    return ", ".join(said[rule] for rule in shared if rule == "draw" or free[rule] != usual[rule])


def odds_in_brief(tables: Tables, variants: list[str]) -> str:
    """A figure's title, which has room for the first two of its variants and names them."""
    sentences = []
    for variant in variants[:2]:
        ceiling, best = ceiling_at(tables, variant), best_player(tables, variant)
        claims = [_ceiling_in_brief(ceiling)] if ceiling else []
        if best:
            claims.append(f"{best.player} wins {percent(best.rate)}")
        sentences.append(f"{titles(tables)[variant]}: {', and '.join(claims)}")
    return "\n".join(sentences)


def _ceiling_in_brief(row: Winnability) -> str:
    """A ceiling with its sample, since "at least" and "100%" hold only for the deals tried."""
    return f"{share_winnable(row)} of {brief(row.deals)} deals can be won"
