"""What knowing more is worth: one game's win rates, from the least knowledge to the most."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.sight import USUAL_SIGHT, Shows, Sight
from klondike._players.catalogue import GUIDE, PLANNER, SIMPLE
from klondike._stages.games import Games
from klondike._stages.series import Series, Study
from klondike._stages.solves import Solves
from klondike._statistics import paired_difference, wilson_with_unknowns

FACE_UP, TOP_CARDS, WHOLE_DRAWS = "face-up", "top cards", "whole draws"
ONE_UNDO, EVERY_CARD = "one undo", "every card"

_PLANNERS_STEPS = {TOP_CARDS: Sight(Shows.TOP), WHOLE_DRAWS: USUAL_SIGHT, ONE_UNDO: Sight(undo=1)}


@dataclass(frozen=True)
class KnowledgeStep:
    """One step, beside the one before it. All the steps of a variant are on the same deals."""

    variant: str
    step: str
    played_at: str  # the variant with this step's sight
    player: str
    effort: int | None
    deals: int
    wins: int
    unknown: int  # the solver's. The high ends count them as won
    rate: float
    low: float
    high: float
    gain: float | None
    gain_low: float | None
    gain_high: float | None


def knowledge_rows(study: Study, _tables: Tables) -> list[KnowledgeStep]:
    return [row for name, steps in ladders(study).items() for row in _rows(name, steps)]


def ladders(study: Study) -> dict[str, dict[str, Series]]:
    """The steps of each variant whose planner has played it under more than one sight."""
    found = {}
    for variant in study.rules:
        own = [
            games for games in study.of(Games) if study.shared_name(games.task.variant) == variant
        ]
        players = {(games.task.player, games.task.sight): games for games in own}
        steps = {
            step: players.get((PLANNER.name, sight)) for step, sight in _PLANNERS_STEPS.items()
        }
        if sum(map(bool, steps.values())) > 1:
            face_up = players.get((GUIDE.name, USUAL_SIGHT)) or players.get(
                (SIMPLE.name, USUAL_SIGHT)
            )
            solves = next((each for each in study.of(Solves) if each.task.variant == variant), None)
            every = {FACE_UP: face_up, **steps, EVERY_CARD: solves}
            found[variant] = {step: series for step, series in every.items() if series}
    return found


def _rows(variant: str, steps: dict[str, Series]) -> Iterator[KnowledgeStep]:
    deals = min(len(series.seeds) for series in steps.values())
    names = list(steps)
    for before, step in pairwise([names[0], *names]):
        series, task = steps[step], steps[step].task
        # Counts of deals: won, unknown, won only here, won only before, and those two if unknown.
        counts = np.zeros(6, np.int64)
        for ours, theirs in zip(series.wins(deals), steps[before].wins(deals), strict=True):
            unknown = ~ours.won & ~ours.lost
            split = ours.won & theirs.lost, ~ours.won & theirs.won
            counts += np.sum(
                [ours.won, unknown, *split, unknown & theirs.lost, unknown & theirs.won], 1
            )
        wins, unknowns, gained, lost, may_gain, may_keep = counts.tolist()
        gain, low, _ = paired_difference(gained, lost, deals)
        high = paired_difference(gained + may_gain, lost - may_keep, deals).high
        yield KnowledgeStep(
            variant,
            step,
            task.variant,
            task.who,
            task.budget if task.player == PLANNER.name else None,
            deals,
            wins,
            unknowns,
            *wilson_with_unknowns(wins, unknowns, deals),
            *((gain, low, high) if before != step else (None, None, None)),
        )


RECIPES = {"knowledge": TableRecipe(knowledge_rows, ladders)}
