"""The public Python interface, which `klondike` itself exports. docs/python.md describes it."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from klondike._analysis import Difference as Difference
from klondike._api.values import Game as Game
from klondike._api.values import Solution as Solution
from klondike._api.values import Table as Table
from klondike._audit.saved_games import SavedGame, parse_game, plan_in
from klondike._best_play.goals import pursue, solver_under
from klondike._deals.choice import numbered_deal, position_in_text
from klondike._deals.files import read_positions
from klondike._deals.forms import Dealing
from klondike._game.cards import Card
from klondike._game.deal import Deal as Deal
from klondike._game.errors import InputError as InputError
from klondike._game.moves import Move, name_of, parse_move, trace_of
from klondike._game.outcome import STOPPED
from klondike._game.position import Position
from klondike._game.rules import TURN1
from klondike._game.sight import with_sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import DEFAULT_MAX_NODES, MOST_NODES, goal_named
from klondike._io.numbers import whole_number
from klondike._io.terminal import progress_bar
from klondike._io.text import read_text
from klondike._players.advice import Advice as Advice
from klondike._players.advice import Review as Review
from klondike._players.catalogue import MOST_EFFORT, PLAYERS
from klondike._players.own import View as View
from klondike._stages.settings import Config
from klondike._study.config import MOST_STORED_BYTES, load_config

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | PathLike[str]

_USUAL_VARIANT = "turn1"


def deal(
    seed: int | str,
    numbering: str | None = None,
    *,
    variant: str | None = None,
    config: FilePath | None = None,
) -> Deal:
    """The deal with this number, by default in the study's numbering, which is Solvitaire's.

    It is Klondike's, unless a variant of another game is given.
    """
    rules = TURN1
    if variant is not None or config is not None:
        rules = _kept_config(config).rules_of(_USUAL_VARIANT if variant is None else variant)
    return numbered_deal(seed, numbering, rules).position.fresh_deal("deal")


def read_deals(path: FilePath, *, dealt: str = "rows", drawn: str = "first") -> list[Deal]:
    """Every deal in a file, in any of the forms that the commands read."""
    as_deal = partial(Position.fresh_deal, what="read_deals, unlike read_tables,")
    return list(
        map(as_deal, read_positions(Path(path), as_deal, TURN1, Dealing.named(dealt, drawn)))
    )


def table(
    deal: Deal | Mapping[str, Any] | str,
    variant: str = _USUAL_VARIANT,
    *,
    config: FilePath | None = None,
) -> Table:
    """A deal, or one position as a dict or as a file's text, under a variant's rules."""
    if not isinstance(deal, Mapping | str):
        return _table_of(deal, variant, config)
    settings, text = _kept_config(config), deal if isinstance(deal, str) else _as_json(deal)
    rules, sight = settings.rules_of(variant), settings.sight_of(variant)
    position = position_in_text(text, PurePath("the position"), None, "read_tables", rules).position
    return _under(settings, RefereeTable(position, rules, sight))


def read_tables(
    path: FilePath,
    variant: str = _USUAL_VARIANT,
    *,
    config: FilePath | None = None,
    dealt: str = "rows",
    drawn: str = "first",
) -> list[Table]:
    """Every deal or position in a file, under a variant's rules."""
    settings, dealing = _kept_config(config), Dealing.named(dealt, drawn)
    rules, sight = settings.rules_of(variant), settings.sight_of(variant)
    positions = read_positions(Path(path), lambda each: each.check_fits(rules), rules, dealing)
    return [_under(settings, RefereeTable(position, rules, sight)) for position in positions]


def advise(
    table: Table,
    effort: int | None = None,
    *,
    known: bool = False,
    tried: Iterable[str] | None = None,
) -> Advice:
    """The best plans and their chances, from what a player at the table can know.

    With `known`, that player knows every card that the table has. `tried` is a plan to price.
    """
    from klondike._players.advice.weighing import advice_at

    if not isinstance(table, Table):
        raise InputError(
            f"expected a Table, such as klondike.table(deal, 'turn3'), not {table!r:.40}"
        )
    asked = table._table.copy()
    asked.start = asked.start.as_known() if known else asked.start
    text = tried if tried is None or isinstance(tried, str) else " ".join(map(str, tried))
    plan = None if text is None else plan_in(text)
    return advice_at(asked, _checked_effort(effort), table._stream, table._memory_mb, plan)


def review(game: Game, effort: int | None = None) -> Review:
    """Split a game's result into skill and luck, by what its player had seen at each step."""
    from klondike._players.review import Judging, review_of

    if not isinstance(game, Game):
        raise InputError(
            f"expected a Game, from klondike.play or klondike.replay, not {game!r:.40}"
        )
    start, moves = game._start, list(map(parse_move, game.moves))
    judging = Judging(_checked_effort(effort), start._stream, start._memory_mb)
    with progress_bar("Reviewing moves", len(moves)) as advance:
        return review_of(start._table, moves, game.ending != STOPPED, judging, advance)


def play(
    deal: Deal | Table,
    variant: str | None = None,
    player: Any = "simple",
    *,
    effort: int | None = None,
    config: FilePath | None = None,
) -> Game:
    """Have a player play: one named in the config, a file `mine.py`, or a class or an object."""
    from klondike._players.own import play_own, seated, seated_object

    if hasattr(variant, "choose") or (isinstance(deal, Table) and variant in PLAYERS):
        raise InputError("the second argument is the variant. Give a player as player=")
    start = _table_of(deal, variant, config)
    start._table.start.check_known("play")
    end = start._table.copy()
    if not isinstance(player, str | Path):
        if effort is not None:
            raise InputError("your own player takes no effort. Only planner and lookahead do")
        return _game(start, end, play_own(end, seated_object(player), start._stream))
    settings = _kept_config(config)
    if settings.players:  # An own player's file may have changed since the config was kept.
        settings = _fresh_config(config)
    named = settings.player_named(str(player)).at_effort(_checked_effort(effort))
    named.check_can_play(variant or "this table", end.rules)
    if named.source:
        with seated(named.name, named.source) as own:
            return _game(start, end, play_own(end, own, start._stream))
    from klondike._players.games import play_from  # Numba, which an own player does without

    return _replayed(start, *play_from(end, named, start._stream))


def replay(
    deal: Deal | Table,
    moves: Iterable[str],
    variant: str | None = None,
    *,
    config: FilePath | None = None,
) -> Game:
    """Make these moves. An illegal one raises InputError, which says why.

    They may be the text of a saved game, whose heading then gives the variant.
    """
    if isinstance(moves, str):
        saved = parse_game(moves)
        return _replayed(_start_of(saved, deal, variant, config), saved.moves, STOPPED)
    made = [parse_move(str(move)) for move in moves]
    return _replayed(_table_of(deal, variant, config), made, STOPPED)


def solve(
    deal: Deal | Table,
    variant: str | None = None,
    *,
    goal: str = "win",
    max_nodes: int = DEFAULT_MAX_NODES,
    config: FilePath | None = None,
) -> Solution:
    """Decide whether it can be won with every card known. The line is made when it is read.

    The goal may also be "most-home" or "fewest-moves".
    """
    start = _table_of(deal, variant, config)
    start._table.start.check_known("solve")
    max_nodes = whole_number("max_nodes", max_nodes, 1, MOST_NODES)
    aim, solver = goal_named(goal), solver_under(start._table.rules, max_nodes, start._memory_mb)
    best = pursue(aim, solver, start._table, start._memory_mb)
    verdict, proof = str(best.result.verdict), str(best.result.proof)
    return Solution(verdict, proof, best.result.nodes, start, best.result.moves, **best.measures)


def load_records(
    path: FilePath = "results", variant: str | None = None, player: str | None = None
) -> "pd.DataFrame":
    """The records in one file, or one series of a study's folder, with the metadata in `attrs`.

    From a folder: the openings; or, given a variant, the games of a player or of "solver".
    A variant with a layout of its own also has openings of its own.
    """
    from klondike._study.loading import file_as_frame, series_as_frame

    if Path(path).is_dir():
        return series_as_frame(Path(path), variant, player)
    if variant or player:
        raise InputError(f"{path} is not a folder, so no variant or player can be chosen from it")
    return file_as_frame(Path(path))


def compare(a: FilePath, b: FilePath) -> Difference:
    """Two files of games or verdicts, on the deals that they share: A's rate of wins less B's."""
    from klondike._analysis.comparing import difference_between

    return difference_between(Path(a), Path(b))


def _as_json(position: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(inner) for key, inner in value.items()}
        if isinstance(value, list | tuple) and not isinstance(value, Card):
            return list(map(plain, value))
        return value if isinstance(value, int | float | None) else str(value)

    return json.dumps(plain(position))


def _fresh_config(file: FilePath | None) -> Config:
    return load_config([Path(file)] if file else [])


def _kept_config(file: FilePath | None) -> Config:
    """The config, read again only once a file has changed. That takes longer than most solves."""
    paths = [Path("config.yaml"), Path(file)] if file else [Path("config.yaml")]
    contents = (read_text(path, MOST_STORED_BYTES) if path.exists() else None for path in paths)
    return _config_with(Path(file) if file else None, Path.cwd(), *contents)


@lru_cache(8)
def _config_with(file: Path | None, *_contents: object) -> Config:
    return _fresh_config(file)


def _start_of(
    saved: SavedGame, deal: object, variant: str | None, config: FilePath | None
) -> Table:
    """The table for a saved game. Its heading gives the rules, and must not be contradicted."""
    settings = _kept_config(config)
    rules = saved.rules(settings)
    if variant is None and saved.variant and isinstance(deal, Deal):
        if rules is None:
            raise InputError(
                f"this game's variant, {saved.variant}, is not in the config. Give one"
            )
        start = _under(settings, RefereeTable(deal, rules, saved.sight(settings)))
    else:
        start = _table_of(deal, variant, config)
    saved.check_rules(rules, start._table.rules)
    saved.check_start(saved.start(start._table.rules), start._table.position)
    return start


def _table_of(start: object, variant: str | None, config: FilePath | None) -> Table:
    if isinstance(start, Deal):
        settings = _kept_config(config)
        name = _USUAL_VARIANT if variant is None else variant
        return _under(
            settings, RefereeTable(start, settings.rules_of(name), settings.sight_of(name))
        )
    if not isinstance(start, Table):
        raise InputError(
            f"expected a Deal, such as klondike.deal(1), or a Table, not {start!r:.40}"
        )
    if variant is not None:
        settings, own = _kept_config(config), (start._table.rules, start._table.sight)
        if (settings.rules_of(variant), settings.sight_of(variant)) != own:
            raise InputError(
                f"a Table carries its own rules ({with_sight(*own)}), and those of {variant} differ"
            )
    return _under(_kept_config(config), start._table) if config else start


def _under(settings: Config, table: RefereeTable) -> Table:
    return Table(table, settings.random_stream, settings.solver_memory_mb)


def _checked_effort(effort: int | None) -> int | None:
    return None if effort is None else whole_number("effort", effort, 0, MOST_EFFORT)


def _replayed(start: Table, moves: list[Move], ending: str) -> Game:
    end = start._table.copy()
    for move in moves:
        end.play(move)
    return _game(start, end, ending)


def _game(start: Table, end: RefereeTable, ending: str) -> Game:
    moves = end.moves[len(start._table.moves) :]
    ending, names = "won" if end.won else str(ending), list(map(name_of, moves))
    return Game(
        end.won, end.cards_home, end.score, end.passes, trace_of(moves), ending, names, start
    )
