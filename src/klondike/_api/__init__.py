"""The public Python interface, which `klondike` itself exports. docs/python.md describes it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from klondike._audit.drawing import table_as_html, table_as_markup
from klondike._config.files import load_config
from klondike._config.model import Config
from klondike._deals import files
from klondike._deals.choice import numbered_deal
from klondike._game import outcome
from klondike._game.deal import Deal as Deal
from klondike._game.errors import InputError as InputError
from klondike._game.moves import Move, parse_move
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._numbers import whole_number
from klondike._players.catalogue import MOST_EFFORT
from klondike._players.view import View as View
from klondike._solver.verdicts import DEFAULT_MAX_NODES, MOST_NODES, Verdict

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | PathLike[str]


class Table:
    """The cards as a player sees them. It draws itself in a terminal or a notebook."""

    def __init__(self, table: RefereeTable) -> None:
        self._table = table

    @property
    def legal_moves(self) -> list[str]:
        return list(map(str, self._table.legal_moves()))

    def __repr__(self) -> str:
        from rich.markup import render

        return "\n".join(map(str.rstrip, render(table_as_markup(self._table)).plain.splitlines()))

    def _repr_html_(self) -> str:
        return table_as_html(self._table)


@dataclass(frozen=True)
class Game:
    """A game whose every move the referee has checked."""

    won: bool
    cards_home: int
    score: int
    passes: int
    trace: int = field(repr=False)
    ending: str
    moves: list[str] = field(repr=False)
    _deal: Deal = field(repr=False)
    _rules: Rules = field(repr=False)

    def table(self, after: int | None = None) -> Table:
        """The table after so many moves; by default, after them all."""
        made = (
            len(self.moves) if after is None else whole_number("after", after, 0, len(self.moves))
        )
        return Table(outcome.replay(self._deal, self._rules, map(parse_move, self.moves[:made])))


@dataclass(frozen=True)
class Solution:
    verdict: str
    proof: str
    nodes: int
    moves: list[str] = field(repr=False)  # a winning line, or nothing


def deal(seed: int, numbering: str = "solvitaire") -> Deal:
    """The deal with this number."""
    return numbered_deal(seed, numbering).deal


def read_deals(path: FilePath) -> list[Deal]:
    """Every deal in a file, in any of the formats that the commands read."""
    return files.read_deals(Path(path))


def play(
    deal: Deal,
    variant: str = "turn1",
    player: str = "simple",
    *,
    effort: int | None = None,
    config: FilePath | None = None,
) -> Game:
    """Have a player play the deal: one named in the config, or one in a file `mine.py`."""
    from klondike._players.games import play_game

    settings, rules = _settings(config, variant)
    samples = None if effort is None else whole_number("effort", effort, 0, MOST_EFFORT)
    seated = settings.player_named(player).at_effort(samples)
    seated.check_can_play(variant, rules)
    return _game(deal, rules, *play_game(_checked(deal), rules, seated, settings.random_stream))


def replay(
    deal: Deal, moves: Iterable[str], variant: str = "turn1", *, config: FilePath | None = None
) -> Game:
    """Make these moves. An illegal one raises InputError, which says why."""
    words = moves.split() if isinstance(moves, str) else moves
    return _game(
        _checked(deal), _settings(config, variant)[1], list(map(parse_move, words)), "stopped"
    )


def solve(
    deal: Deal,
    variant: str = "turn1",
    *,
    max_nodes: int = DEFAULT_MAX_NODES,
    config: FilePath | None = None,
) -> Solution:
    """Decide whether the deal can be won with every card known."""
    from klondike._solver.solver import Solver
    from klondike._solver.tidy import tidy_moves

    settings, rules = _settings(config, variant)
    table = RefereeTable(_checked(deal), rules)
    budget = whole_number("max_nodes", max_nodes, 1, MOST_NODES)
    found = Solver(rules, budget, settings.solver_memory_mb).solve(table)
    moves = tidy_moves(table, found.line) if found.verdict is Verdict.WINNABLE else []
    return Solution(str(found.verdict), str(found.proof), found.nodes, list(map(str, moves)))


def load_records(
    path: FilePath = "results", variant: str | None = None, player: str | None = None
) -> "pd.DataFrame":
    """The records in one file, or one series of a study's folder, with the metadata in `attrs`.

    From a folder: the openings; or, given a variant, the games of a player or of "solver".
    """
    from klondike._records.frames import file_as_frame, series_as_frame

    if Path(path).is_dir():
        return series_as_frame(Path(path), variant, player)
    if variant or player:
        raise InputError(f"{path} is not a folder, so no variant or player can be chosen from it")
    return file_as_frame(Path(path))


def _settings(config: FilePath | None, variant: str) -> tuple[Config, Rules]:
    settings = load_config([Path(config)] if config else [])
    return settings, settings.variants[settings.variant_named(variant)].rules


def _checked(deal: object) -> Deal:
    if not isinstance(deal, Deal):
        raise InputError(f"expected a Deal, such as klondike.deal(1), not {deal!r}")
    return deal


def _game(deal: Deal, rules: Rules, moves: list[Move], ending: str) -> Game:
    end = outcome.outcome_of(outcome.replay(deal, rules, moves))
    ending, names = "won" if end.won else str(ending), list(map(str, moves))
    return Game(
        end.won, end.cards_home, end.score, end.passes, end.trace, ending, names, deal, rules
    )
