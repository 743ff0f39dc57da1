"""The stages of a study. Each kind of record has one module here, which says all about it.

The plan, the config, `verify`, `load_records` and certifying go through STAGES, and name none.
"""

from typing import Any

from klondike._game.errors import InputError
from klondike._stages import best_play, games, openings, reviews, solves, strategy
from klondike._stages.stage import Stage

# In the order of planning: a stage may follow what those before it have planned.
STAGES: tuple[type[Stage], ...] = (
    openings.Openings,
    games.Games,
    games.Tips,
    strategy.StrategyTrials,
    reviews.Reviews,
    solves.Solves,
    solves.Haste,
    best_play.MostHome,
    best_play.FewestMoves,
    openings.FamilyOpenings,
)

ENGINES = {engine.name: engine for stage in STAGES for engine in stage.engines}


def stage_for(kind: str, variant: str, player: str) -> type[Stage]:
    """The stage whose records have these names in their path or metadata."""
    for stage in STAGES:
        if stage.kind == kind and stage.claims(variant, player):
            return stage
    raise InputError(f"records of {kind!r} by {player!r} are unknown here: upgrade to read them")


def task_from(settings: dict[str, Any]) -> Stage:
    """The task in a file's metadata, or in a plan."""
    stage = stage_for(settings["kind"], settings["variant"], settings["player"])
    return stage.from_settings(settings)
