"""Each two players on the same deals."""

from dataclasses import dataclass
from itertools import combinations

from klondike._analysis.tables import Tables
from klondike._analysis.wins import side_by_side
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import paired_difference, paired_p


@dataclass(frozen=True)
class Pair:
    variant: str
    player: str
    knowledge: str
    other: str
    other_knowledge: str
    deals: int
    only_player_won: int
    only_other_won: int
    difference: float
    low: float
    high: float
    p_value: float
    example: int | None  # the first seed that only one of them won


def series(study: Study) -> list[Series]:
    return study.games


def rows(study: Study, _tables: Tables) -> list[Pair]:
    return [
        pair(later, earlier)
        for earlier, later in combinations(study.games, 2)
        if earlier.task.variant == later.task.variant
    ]


def pair(player: Series, other: Series) -> Pair:
    deals = only_player = only_other = 0
    example = None
    for ours, theirs in side_by_side(player, other):
        deals += len(ours.seeds)
        only_player += int((ours.won & theirs.lost).sum())
        only_other += int((ours.lost & theirs.won).sum())
        example = ours.first_seed_where(ours.won != theirs.won) if example is None else example
    return Pair(
        player.task.variant,
        player.task.player,
        player.task.knowledge,
        other.task.player,
        other.task.knowledge,
        deals,
        only_player,
        only_other,
        *paired_difference(only_player, only_other, deals),
        p_value=paired_p(only_player, only_other),
        example=example,
    )
