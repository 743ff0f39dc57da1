"""Which rows of the tables the figures, the report and the terminal speak of."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby, islice
from typing import TypeVar

from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._analysis.tables.ceilings import OURS, BestPayoff, Lengths, Winnability
from klondike._analysis.tables.grids import HOUSE_RULES, GridCell
from klondike._analysis.tables.layouts import LayoutRate, Trend
from klondike._analysis.tables.players import DollarPair, Gambler, Pair, WinRate
from klondike._analysis.tables.published import Comparison, Streak
from klondike._analysis.tables.reviews import Luck, Mistake
from klondike._game.deal import KLONDIKE
from klondike._game.rules import TURN1, Rules, payoff, scoring_scheme
from klondike._game.sight import USUAL_SIGHT, Shows, Sight
from klondike._game.verdicts import SOLVER
from klondike._players.catalogue import LOOKAHEAD, USUAL_PLAN

_MAIN_VARIANTS = ("turn1", "turn3", "vegas1", "vegas3")
_FEWEST_DRAWS = 3  # to be worth a figure
BASELINES = ("random", "greedy")

Row = TypeVar("Row", WinRate, Winnability, BestPayoff, DollarPair)
Paired = TypeVar("Paired", Pair, DollarPair)


# Variants


def rules_by_variant(tables: Tables) -> dict[str, Rules]:
    return {row.variant: row.rules for row in tables.variants}


def sights_by_variant(tables: Tables) -> dict[str, Sight]:
    return {row.variant: row.sight for row in tables.variants}


def unshared(tables: Tables, rows: list[Row]) -> list[Row]:
    """Without those that only repeat a twin's, in a variant that differs from it in sight alone."""
    usual = [row.rules for row in tables.variants if row.sight == USUAL_SIGHT]
    twins = {
        row.variant for row in tables.variants if row.sight != USUAL_SIGHT and row.rules in usual
    }
    return [
        row
        for row in rows
        if row.variant not in twins
        or "memory" in (row.knowledge, getattr(row, "other_knowledge", ""))
    ]


def top_only_twin(tables: Tables, variant: str) -> str | None:
    """The variant that is this one at a table where only the top card of a draw shows."""
    wanted = rules_by_variant(tables)[variant], Sight(Shows.TOP)
    twins = (row.variant for row in tables.variants if (row.rules, row.sight) == wanted)
    return next((name for name in twins if name != variant), None)


def main_among(variants: Iterable[str]) -> list[str]:
    """The four that people play most, or the first four of a study that has none of them.

    Whatever shows only these must say that there are others.
    """
    studied = list(variants)
    return [name for name in studied if name in _MAIN_VARIANTS] or studied[:4]


def leads_among(variants: Mapping[str, Rules]) -> list[str]:
    """Those that get a closer look: Turn 1 and Turn 3, or else other classic ones."""
    return main_among(name for name in variants if variants[name].is_classic)[:2]


def relatives_among(variants: Mapping[str, Rules]) -> list[str]:
    return [name for name, rules in variants.items() if rules.game != KLONDIKE]


def draws_among(variants: Mapping[str, Rules]) -> list[str]:
    """Those that differ from Turn 1 only in their draw, smallest first, if there are several."""
    alike = {
        rules.draw: name
        for name, rules in reversed(list(variants.items()))
        if rules.plays_like(replace(TURN1, draw=rules.draw))
    }
    return [alike[draw] for draw in sorted(alike)] if len(alike) >= _FEWEST_DRAWS else []


def staked_variants(tables: Tables) -> list[str]:
    paid = {
        row.variant for row in (*tables.win_rates, *tables.most_home) if row.dollars is not None
    }
    # A variant that differs only in sight comes straight after its twin.
    rules = rules_by_variant(tables)
    order = list(rules.values())
    return sorted((name for name in rules if name in paid), key=lambda n: order.index(rules[n]))


def main_variants(tables: Tables) -> list[str]:
    return main_among(row.variant for row in tables.variants if row.asked_for)


def lead_variants(tables: Tables) -> list[str]:
    return leads_among(rules_by_variant(tables))


# Our players and the solver


def players_at(tables: Tables, variant: str) -> list[WinRate]:
    """A variant's players, without the two baselines that are there only to meet a paper's."""
    rows = [row for row in tables.win_rates if row.variant == variant]
    return [row for row in rows if row.player not in BASELINES] or rows


def player_at(tables: Tables, variant: str, player: str) -> WinRate | None:
    return next((r for r in tables.win_rates if (r.variant, r.player) == (variant, player)), None)


def best_player(tables: Tables, variant: str) -> WinRate | None:
    rows = [row for row in tables.win_rates if row.variant == variant]
    return max(rows, key=lambda row: row.rate, default=None)


def neighbours(pairs: list[Paired]) -> list[Paired]:
    """In each variant, each player's pair with the nearest of those that do no better."""
    nearest: dict[tuple[str, str], Paired] = {}
    for row in sorted(pairs, key=lambda row: abs(row.difference)):
        nearest.setdefault((row.variant, row.player if row.difference >= 0 else row.other), row)
    return [row for row in pairs if row in nearest.values()]


def our_lengths(tables: Tables) -> list[Lengths]:
    return [row for row in tables.fewest_moves if row.source == OURS]


def lookahead_at(tables: Tables, variant: str) -> WinRate | None:
    """Ours, which has an effort, and not a user's player of that name."""
    row = player_at(tables, variant, LOOKAHEAD.name)
    return row if row and row.effort else None


def page_of_rules(tables: Tables) -> list[WinRate]:
    """The wins of the strategy as the report gives it, if it does."""
    rows = (lookahead_at(tables, name) for name in main_variants(tables)[:2])
    return [row for row in rows if row and row.effort == USUAL_PLAN and tables.strategy]


def streaks_in_brief(tables: Tables) -> list[Streak]:
    """The streaks in two variants: of the guide, or else the best player, and of people."""
    wanted = []
    for variant in main_variants(tables)[:2]:
        if ours := player_at(tables, variant, "guide") or best_player(tables, variant):
            wanted.append((variant, ours.player, OURS))
        if people := people_at(tables, variant):
            wanted.append((variant, people.who, people.source))
    rows = {(row.variant, row.player, row.source): row for row in tables.streaks}
    return [rows[each] for each in wanted]


def ceiling_at(tables: Tables, variant: str) -> Winnability | None:
    return next((row for row in tables.winnability if row.variant == variant), None)


def passes_are_limited(tables: Tables) -> bool:
    """Was a variant solved that limits the passes?"""
    rules = rules_by_variant(tables)
    return any(rules[row.variant].passes is not None for row in tables.winnability)


def layout_rows(tables: Tables, variant: str, fact: str) -> dict[str, dict[int, LayoutRate]]:
    """A variant's win rates by player, and then by the value of this fact."""
    rows: dict[str, dict[int, LayoutRate]] = {}
    for row in tables.layouts:
        if (row.variant, row.fact) == (variant, fact):
            rows.setdefault(row.player, {})[row.value] = row
    return rows


def trends_at(tables: Tables, variant: str, fact: str) -> dict[str, Trend]:
    return {row.player: row for row in tables.trends if (row.variant, row.fact) == (variant, fact)}


def own_grids(tables: Tables) -> list[str]:
    """Those of the config."""
    return list(dict.fromkeys(cell.grid for cell in tables.grids if cell.grid != HOUSE_RULES))


def cells_by_player(tables: Tables, grid: str) -> dict[str, list[GridCell]]:
    """The solver comes first."""
    cells: dict[str, list[GridCell]] = {SOLVER: []}
    for cell in (each for each in tables.grids if each.grid == grid):
        cells.setdefault(cell.player, []).append(cell)
    return {player: its for player, its in cells.items() if its}


# Vegas


def best_earner(tables: Tables, variant: str) -> WinRate | None:
    rows = [row for row in tables.win_rates if row.variant == variant and row.dollars is not None]
    return max(rows, key=lambda row: row.mean_score, default=None)


def proven_profit(tables: Tables, variant: str) -> WinRate | None:
    """The best player of those whose whole interval is above $0."""
    rows = [r for r in tables.win_rates if r.variant == variant and (r.dollars_low or 0) > 0]
    return max(rows, key=lambda row: row.mean_score, default=None)


def profits_from_seen_draws(tables: Tables) -> list[str]:
    """The variants whose profit is made by remembering every card of a draw of several."""
    winners = filter(None, (proven_profit(tables, name) for name in staked_variants(tables)))
    shown = {row.variant: row.sight.cards_shown(row.rules) for row in tables.variants}
    return [r.variant for r in winners if r.knowledge == "memory" and shown[r.variant] > 1]


def most_payoff(tables: Tables, variant: str) -> BestPayoff | None:
    rows = (row for row in tables.most_home if row.variant == variant and row.dollars is not None)
    return next(rows, None)


def rule_books_vegas(tables: Tables) -> str | None:
    """Turn 3 with one redeal, at a table where two cards of every three stay hidden."""
    wanted = Rules(3, 2, True, scoring_scheme("vegas", 3)), Sight(Shows.TOP)
    return next((row.variant for row in tables.variants if (row.rules, row.sight) == wanted), None)


def cannot_pay(rules: Rules) -> bool:
    most = payoff(rules.scoring, rules.patience.cards)
    return most is not None and most <= 0


def vegas_answer(tables: Tables, variant: str) -> str:
    most = most_payoff(tables, variant)
    if cannot_pay(rules_by_variant(tables)[variant]) or (most and (most.dollars_high or 0) < 0):
        return "No"
    return "Yes" if proven_profit(tables, variant) else "Not shown"


def gambler_at(tables: Tables, variant: str, player: str) -> Gambler:
    rows: list[Gambler] = tables.gambler
    return next(row for row in rows if (row.variant, row.player) == (variant, player))


# Published figures


def comparable_figures(tables: Tables) -> list[Comparison]:
    """Those of a kind that this study measured: players' need games, and ceilings need solves."""
    measured = {
        "win_rate": tables.win_rates,
        "dollars": tables.win_rates,
        "winnable": tables.winnability,
    }
    return [row for row in tables.comparison if measured.get(row.measure, True)]


def tested_figures(tables: Tables) -> list[Comparison]:
    """Those with a verdict. Each comes once, though it may match several variants."""
    rows = (row for row in tables.comparison if row.verdict != "context")
    once = {(r.measure, r.source, r.published_rules, r.published_sample): r for r in rows}
    return list(once.values())


def blake_and_gents(tables: Tables) -> list[Comparison]:
    return [row for row in tables.comparison if row.who == "Solvitaire"]


def people_in(tables: Tables) -> list[Comparison]:
    return [row for row in comparable_figures(tables) if row.is_of_people]


def people_at(tables: Tables, variant: str) -> Comparison | None:
    """The largest published count of people's games."""
    rows = [row for row in people_in(tables) if row.variant == variant]
    return max(rows, key=lambda row: row.published_sample or 0, default=None)


def ceilings_with_no_source(tables: Tables) -> list[str]:
    """The solved games that no published figure speaks of, and the best payoff if it was found."""
    ceilings = (figure for figure in literature().figures if figure.measure == "winnable")
    published = {figure.rules.game for figure in ceilings if figure.rules}
    rules = rules_by_variant(tables)
    solved = (rules[row.variant] for row in tables.winnability)
    games = list(
        dict.fromkeys(each.patience.title for each in solved if each.game not in published)
    )
    if any(row.dollars is not None for row in tables.most_home):
        return [*games, "the most that Vegas can pay"]
    return games


# Reviews


def luck_in_a_loss(row: Luck) -> float | None:
    """The cards' share of all that its lost games lost. They may have helped, which counts as 0."""
    if row.skill_in_losses is None or row.luck_in_losses is None:
        return None
    lost = row.skill_in_losses + row.luck_in_losses
    return max(row.luck_in_losses / lost, 0) if lost < 0 else None


def dearest_mistakes(tables: Tables) -> list[Mistake]:
    """Three kinds for each player, among those that it makes in one deal of a hundred or more."""
    common = (row for row in tables.mistakes if 100 * row.steps >= row.deals)
    each_player = groupby(common, lambda row: (row.variant, row.player))
    return [row for _, rows in each_player for row in islice(rows, 3)]
