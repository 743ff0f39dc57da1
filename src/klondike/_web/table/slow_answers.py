"""What takes a search or a compile. Each runs in a worker process, and imports what it needs."""

import secrets
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Any

from klondike._audit.hint_terms import FREE_TRIP, HINT_NODES
from klondike._audit.narration import play_in_words
from klondike._config.model import Config
from klondike._deals.choice import ChosenPosition, numbered_deals, position_among
from klondike._deals.files import parse_positions
from klondike._game.errors import InputError
from klondike._game.moves import Move, parse_move
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._io.text import plain_text
from klondike._players.catalogue import PLANNER, SIMPLE
from klondike._web.table.kept_deals import keep
from klondike._web.table.requests import SavedGame, Upload, Wish
from klondike._web.table.steps import deal_at, table_after

_WISH_NODES = 50_000  # for each deal that is tried
_WISH_DEALS = 50_000
_WISH_SEEDS = 1_000_000  # the search starts among these, whose numbers are easy to pass on
_NO_RESULTS = Path("/dev/null")  # a game at the table has no stored record to be checked against


def advice(game: SavedGame, config: Config) -> dict[str, Any]:
    """From no hidden card. The planner needs classic rules, so under others `simple` hints."""
    from klondike._audit.advice.sight import table_as_seen

    table = table_after(game, config.rules_of(game.address.variant))
    if not table.rules.is_classic:
        from klondike._players.games import play_from

        moves = play_from(table, SIMPLE, config.random_stream).moves[:1]
        note = "The planner needs classic rules, so no odds are given."
        return {"odds": "", "note": note, "plan": _plan(table, moves)}

    from klondike._audit.advice.weighing import advice_at
    from klondike._audit.advice.words import certainty_in_words, is_free_trip, odds_in_words

    seen, found = table_as_seen(table), advice_at(table, None, config.random_stream)
    return asdict(found) | {
        "odds": odds_in_words(found, found),
        "note": certainty_in_words(seen, found) or FREE_TRIP * is_free_trip(seen, found),
        "plan": _plan(seen, list(map(parse_move, found.moves))),
    }


def verdict(game: SavedGame, config: Config) -> dict[str, Any]:
    """With only the first move of a win, since the rest would give hidden cards away."""
    from klondike._best_play.goals import short_moves, solver_under

    table = table_after(game, config.rules_of(game.address.variant))
    _check_known(table, "The solver")
    found = solver_under(table.rules, HINT_NODES, config.solver_memory_mb).solve(table)
    moves = short_moves(table, found)[:1] if found.verdict is Verdict.WINNABLE else []
    return {"verdict": found.verdict, "plan": _plan(table, moves)}


def replay_page(game: SavedGame, config: Config) -> dict[str, Any]:
    from klondike._audit.story import Story
    from klondike._web.replay.page import story_as_page

    variant = config.variant_named(game.address.variant)
    rules = config.rules_of(variant)
    chosen, table = deal_at(game.address, rules), table_after(game, rules)
    _check_known(table, "A replay")
    if chosen.position.unknown_count:
        chosen = ChosenPosition(table.start, f"{chosen.title}, once every card was known", None)
    story = Story(chosen, config, variant, _NO_RESULTS, HINT_NODES)
    if table.moves:
        story.add_moves(table.moves)
    story.add_player(PLANNER if rules.is_classic else SIMPLE)
    story.add_solver()
    story.add_best_payoff()
    address = game.address
    numbering = ["--numbering", address.numbering] if address.numbering else []
    deal = [address.deal, *numbering] if address.deal else ["--deal", "FILE"]
    return {"page": story_as_page(story, [*deal, "--variant", variant])}


def winnable_deal(wish: Wish, config: Config) -> dict[str, Any]:
    from klondike._audit.lists import Query

    rules = config.rules_of(wish.variant)
    if wish.grade != "winnable":
        rules.check_classic("a grade")
    limits = _WISH_NODES, config.solver_memory_mb
    query = Query(rules, wish.grade, *limits, PLANNER, config.random_stream, 1, False)
    first, piece = 1 + secrets.randbelow(_WISH_SEEDS), 16
    for start in range(first, first + _WISH_DEALS, piece):
        last = query.look_at(numbered_deals(f"{start}-{start + piece - 1}", None, rules))[-1]
        if last.is_listed:
            return {"deal": str(last.graded.seed)}
    raise InputError(f"none of {_WISH_DEALS:,} deals was {wish.grade}. Choose another kind")


def uploaded_deal(upload: Upload, config: Config) -> dict[str, Any]:
    rules, text = config.rules_of(upload.variant), plain_text(upload.content, upload.name)
    positions = parse_positions(text, rules=rules)
    chosen = position_among(positions, PurePath(upload.name), upload.place, "its place")
    if not (chosen.position.unknown_count or chosen.position.unseen):
        # Whoever plays a whole deal at the table has not seen its stock.
        chosen = ChosenPosition(chosen.position.as_dealers(), chosen.title, None)
    return {"kept": keep(chosen, rules)}


def _check_known(table: RefereeTable, what: str) -> None:
    if count := table.start.unknown_count:
        raise InputError(f"{what} needs every card, and {count} are unknown")


def _plan(table: RefereeTable, moves: list[Move]) -> list[dict[str, str]]:
    played = table.copy()
    return [{"step": str(move), "words": _in_words(played, move)} for move in moves]


def _in_words(table: RefereeTable, move: Move) -> str:
    """Before it is made, so with no word of the cards that it would show."""
    words = play_in_words(table, move).partition(", turning up")[0]
    return "Draw" if words.startswith("Draw") else words
