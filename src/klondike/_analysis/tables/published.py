"""Tables that set our figures beside the published ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from klondike._analysis.literature import PublishedFigure, literature
from klondike._analysis.tables import TableRecipe, Tables
from klondike._analysis.tables.ceilings import OURS, Winnability, winnability
from klondike._analysis.tables.openings import OpeningRate, opening_rates
from klondike._analysis.tables.players import WinRate, win_rate
from klondike._game.rules import Rules, scoring_scheme
from klondike._stages.games import Games
from klondike._stages.openings import Openings
from klondike._stages.series import Series, Study
from klondike._stages.solves import Solves
from klondike._statistics import (
    LEVEL,
    Estimate,
    binomial_p,
    difference,
    wilson,
    wilson_with_unknowns,
)

SUBSET_TEST = "our subset's interval"
SITTING = 100  # the deals within which a losing streak is counted

_MOST_UNKNOWN = 0.05  # of our deals or theirs; with more, almost any figure would agree


# Our figures beside the published ones, each pair with the test that suits it.


@dataclass(frozen=True)
class Comparison:
    """A published figure, and ours beside it."""

    measure: str
    variant: str
    who: str
    source: str
    published_rules: str
    published_knowledge: str
    published_sample: int | None
    published_unknown: int  # deals that its solver left open
    published: float
    published_low: float | None
    published_high: float | None
    player: str
    knowledge: str
    deals: int | None
    ours: float | None
    low: float | None
    high: float | None
    test: str
    evidence: str
    verdict: str  # agrees, differs or context
    unlike: str  # how the two differ in rules, knowledge or player

    @property
    def is_of_people(self) -> bool:
        return self.published_knowledge == "human"


@dataclass(frozen=True)
class _Measured:
    """What the study has to set beside the literature."""

    rules: Mapping[str, Rules]
    openings: list[OpeningRate]
    win_rates: list[WinRate]
    solves: Mapping[str, Series]


class _Ours(NamedTuple):
    player: str = ""
    knowledge: str = ""
    deals: int | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None


class _Judgement(NamedTuple):
    test: str = "none"
    evidence: str = ""
    verdict: str = "context"


def comparison_rows(study: Study, tables: Tables) -> list[Comparison]:
    solves = {each.task.variant: each for each in study.of(Solves)}
    measured = _Measured(_with_usual_sight(study), tables.openings, tables.win_rates, solves)
    return _compare_all(literature().every_figure, measured)


def _with_usual_sight(study: Study) -> dict[str, Rules]:
    """No source says what its table shows, so its figure is set beside one variant alone."""
    return {name: rules for name, rules in study.rules.items() if study.shared_name(name) == name}


def _compare_all(figures: list[PublishedFigure], measured: _Measured) -> list[Comparison]:
    compared = [row for figure in figures for row in _compare(figure, measured)]
    order = ["", *measured.rules]
    return sorted(compared, key=lambda row: order.index(row.variant))


def _compare(figure: PublishedFigure, measured: _Measured) -> Iterator[Comparison]:
    if figure.rules is None:
        (row,) = (row for row in measured.openings if row.statistic == figure.measure)
        ours = _Ours("", "", row.deals, row.rate, row.low, row.high)
        yield _row(figure, "", ours, _judge_rate(figure, row.count, row.deals))
        return
    for variant, rules in measured.rules.items():
        same_payoff = rules.scoring == scoring_scheme("vegas", rules.draw)
        if not figure.rules.match(rules) or (figure.measure == "dollars" and not same_payoff):
            continue
        if figure.measure != "winnable":
            players = [row for row in measured.win_rates if row.variant == variant]
            yield _row(figure, variant, _player_beside(figure, players), _Judgement())
        elif variant in measured.solves:
            yield _ceiling_beside(figure, measured.solves[variant])
        else:
            yield _row(figure, variant, _Ours(), _Judgement(evidence="not solved here"))


def _ceiling_beside(figure: PublishedFigure, solves: Series) -> Comparison:
    """Our ceiling beside a published one, by the test that suits how their deals overlap.

    With the basis `same_deals`, the published deals are seeds 1 to its sample size.
    """
    sample, seeds, is_numbered = figure.sample or 0, solves.seeds, figure.basis == "same_deals"
    has_them_all = is_numbered and seeds[0] == 1 and len(seeds) >= sample
    row = winnability(solves, first=sample if has_them_all else None)
    ours = _Ours("solver", row.knowledge, row.deals, row.rate, row.low, row.high)
    if row.unknown > _MOST_UNKNOWN * row.deals:
        judgement = _Judgement(evidence="too many of our deals are unknown")
    elif figure.unknown > _MOST_UNKNOWN * sample:
        judgement = _Judgement(evidence="too many of its deals are unknown")
    elif has_them_all:
        judgement = _judge_counts(figure, row)
    elif (not is_numbered or seeds[0] > sample) and (theirs := _published_interval(figure)):
        judgement = _judge_difference(Estimate(row.rate, row.low, row.high), theirs)
    elif seeds[0] >= 1 and seeds[-1] <= sample:
        judgement = _judge_subset(figure, row, sample)
    else:
        judgement = _Judgement(evidence="the two sets of deals overlap in part")
    return _row(figure, row.variant, ours, judgement)


def _judge_subset(figure: PublishedFigure, row: Winnability, sample: int) -> _Judgement:
    ours = wilson_with_unknowns(row.winnable, row.unknown, row.deals, population=sample)
    low, high = figure.count / sample, (figure.count + figure.unknown) / sample
    theirs = f"{low:.3%} to {high:.3%}" if figure.unknown else f"{low:.3%}"
    evidence = f"{ours.low:.2%} to {ours.high:.2%} against {theirs}"
    return _judged(SUBSET_TEST, evidence, ours.low <= high and low <= ours.high)


def _judge_counts(figure: PublishedFigure, row: Winnability) -> _Judgement:
    def counted(won: int, unknown: int) -> str:
        return f"{won:,} to {won + unknown:,}" if unknown else f"{won:,}"

    ours, theirs = (row.winnable, row.unknown), (figure.count, figure.unknown)
    overlap = row.winnable <= sum(theirs) and figure.count <= sum(ours)
    evidence = f"{counted(*ours)} against {counted(*theirs)}"
    return _judged("counts on the same deals", evidence, overlap)


def _player_beside(figure: PublishedFigure, players: list[WinRate]) -> _Ours:
    named = [row for row in players if figure.beside in ("", row.player)]
    if not named:
        return _Ours()
    if figure.measure == "dollars":
        best = max(named, key=lambda row: row.mean_score)
        estimate = best.dollars, best.dollars_low, best.dollars_high
    else:
        best = max(named, key=lambda row: row.rate)
        estimate = best.rate, best.low, best.high
    return _Ours(best.player, best.knowledge, best.deals, *estimate)


def _judge_rate(figure: PublishedFigure, count: int, deals: int) -> _Judgement:
    theirs = _published_interval(figure)
    if figure.basis == "exact":
        p = binomial_p(count, deals, figure.published)
        return _judged("binomial test", f"p = {p:.2g}", p >= LEVEL)
    if figure.basis == "sample" and theirs:
        return _judge_difference(wilson(count, deals), theirs)
    return _Judgement()


def _judge_difference(ours: Estimate, theirs: Estimate) -> _Judgement:
    gap = difference(ours, theirs)
    evidence = "difference {:+.2f} points ({:+.2f} to {:+.2f})".format(*(100 * x for x in gap))
    return _judged("interval for the difference", evidence, gap.low <= 0 <= gap.high)


def _judged(test: str, evidence: str, agrees: bool) -> _Judgement:
    return _Judgement(test, evidence, "agrees" if agrees else "differs")


def _published_interval(figure: PublishedFigure) -> Estimate | None:
    if figure.sample is None or figure.measure == "dollars":
        return None
    count = round(figure.published * figure.sample)
    return wilson_with_unknowns(count, figure.unknown, figure.sample)


def _row(figure: PublishedFigure, variant: str, ours: _Ours, judgement: _Judgement) -> Comparison:
    interval = _published_interval(figure)
    return Comparison(
        figure.measure,
        variant,
        figure.who,
        figure.source,
        str(figure.rules or ""),
        figure.knowledge,
        figure.sample,
        figure.unknown,
        figure.published,
        interval.low if interval else None,
        interval.high if interval else None,
        *ours,
        *judgement,
        unlike="; ".join(_unlike(figure, ours)),
    )


def _unlike(figure: PublishedFigure, ours: _Ours) -> Iterator[str]:
    if ours.player and figure.measure != "winnable":
        yield "another player"
    if ours.knowledge not in ("", figure.knowledge):
        yield f"knowledge is {figure.knowledge}, ours {ours.knowledge}"
    if figure.rules and figure.rules.returns is None:
        yield "returns not stated"
    if figure.sample is None and figure.basis != "exact":
        yield "no sample size"
    if figure.note:
        yield figure.note
    if figure.secondary:
        yield "second-hand"


# The original study's figures, beside ours on no more deals than it had.


def original_rows(study: Study, _tables: Tables) -> list[Comparison]:
    original = literature().original
    win_rates = [
        win_rate(games, original.deals)
        for games in study.of(Games)
        for figure in original.figures
        if figure.rules and figure.rules.match(games.task.played_rules)
        if figure.beside in ("", games.task.player)
    ]
    openings = opening_rates(study.of(Openings)[0], original.deals)
    return _compare_all(
        original.figures, _Measured(_with_usual_sight(study), openings, win_rates, {})
    )


# The longest run of losses to expect in a hundred deals, for our players and for people.


@dataclass(frozen=True)
class Streak:
    """The longest run of losses, if each deal is won at the one rate whatever came before."""

    variant: str
    player: str
    source: str
    knowledge: str
    deals: int  # behind the rate
    rate: float
    longest: float  # the mean. Its interval is from the ends of the rate's
    low: float
    high: float
    percentile_95: int


def streaks_rows(_study: Study, tables: Tables) -> list[Streak]:
    people = (row for row in tables.comparison if row.is_of_people)
    return [*map(_our_streak, tables.win_rates), *map(_peoples_streak, people)]


def _our_streak(row: WinRate) -> Streak:
    streak = _longest(row.rate, row.low, row.high)
    return Streak(row.variant, row.player, OURS, row.knowledge, row.deals, row.rate, *streak)


def _peoples_streak(row: Comparison) -> Streak:
    streak = _longest(row.published, row.published_low or 0, row.published_high or 1)
    who = row.variant, row.who, row.source, row.published_knowledge
    return Streak(*who, row.published_sample or 0, row.published, *streak)


def _longest(rate: float, low: float, high: float) -> tuple[float, float, float, int]:
    usual, lucky, unlucky = (chances_of_streaks(each, SITTING) for each in (rate, high, low))
    mean, least, most = (round(float(chances.sum()), 4) for chances in (usual, lucky, unlucky))
    return mean, least, most, int((usual > LEVEL).sum())


def chances_of_streaks(rate: float, deals: int) -> np.ndarray:
    """The chances of losing at least 1, 2, and so on up to all of these deals in a row."""
    lengths = np.arange(1, deals + 1)
    all_lost = (1 - rate) ** lengths
    within = np.zeros((deals + 1, deals))  # the same chances, within so many deals
    for played in range(1, deals + 1):
        # The first such run ends here if a win, with no such run before it, is followed by one.
        before = within[np.maximum(played - lengths - 1, 0), lengths - 1]
        ends_here = np.where(played == lengths, 1, rate * (1 - before) * (played > lengths))
        within[played] = within[played - 1] + all_lost * ends_here
    chances: np.ndarray = within[deals]
    return chances


RECIPES = {
    "comparison": TableRecipe(comparison_rows),
    "original": TableRecipe(original_rows),
    "streaks": TableRecipe(streaks_rows, lambda study: study.of(Games)),
}
