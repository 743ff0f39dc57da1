"""The server's answers to the page. It remembers no game, so each is played afresh.

The slow answers run in worker processes. They import what they need there, since the server's own
process loads no kernel.
"""

import json
import secrets
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from platformdirs import user_data_path

from klondike._audit.game import GameInPlay
from klondike._audit.narration import play_in_words
from klondike._deals.choice import ChosenPosition, numbered_deal, numbered_deals, position_in_text
from klondike._deals.forms.json import position_as_data, position_from_data, position_in_json
from klondike._deals.numberings import NUMBERINGS
from klondike._fingerprints import digest
from klondike._game.cards import UNKNOWN
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.intents import stock_move
from klondike._game.moves import CardMove, Move
from klondike._game.rules import Rules
from klondike._game.sight import Seen, Shows, with_sight
from klondike._game.table import RefereeTable
from klondike._io.files import save_text
from klondike._io.text import decoded
from klondike._players.catalogue import PLANNER, strongest_under
from klondike._stages.settings import Config
from klondike._web.frames import frame_of, layout_of
from klondike._web.table.requests import (
    MOST_BYTES,
    MOST_STEPS,
    Address,
    EnteredCards,
    GameSoFar,
    Turn,
    Upload,
    Wish,
)

Answer = dict[str, Any]

_WISH_NODES = 50_000  # for each deal that is tried
_WISH_DEALS = 50_000
_WISH_SEEDS = 1_000_000  # the search starts among these, whose numbers are easy to pass on
_NO_RESULTS = Path("/dev/null")  # a game at the table has no stored record to be checked against


_numbered_deal = lru_cache(64)(numbered_deal)


# Quick answers.


def choices(config: Config) -> Answer:
    """What the page may offer under New game."""
    variants = {
        name: {
            "rules": f"{with_sight(each.rules, each.sight)}, {each.rules.scoring.name} scoring",
            "layout": layout_of(each.rules, each.sight),
            "game": each.rules.game,
            "dealt": {"down": each.rules.patience.face_down, "up": each.rules.patience.face_up},
        }
        for name, each in config.variants.items()
    }
    return {"variants": variants, "numberings": list(NUMBERINGS), "mostBytes": MOST_BYTES}


def turn(asked: Turn, config: Config) -> Answer:
    """Take its steps up to the first that is refused. Each gets a frame, to be shown in order."""
    chosen, game = _resumed(asked, config)
    made: list[dict[str, Any]] = []
    objection = None
    try:
        for wanted in game.finishing_steps() if asked.finish else asked.more:
            if len(asked.steps) + len(made) == MOST_STEPS:
                raise IllegalMoveError(f"a game may take {MOST_STEPS:,} moves. Undo, or restart")
            step, words = game.take(wanted)
            made.append({"step": step, "words": words, "frame": frame_of(game.table, asked.reveal)})
    except IllegalMoveError as error:
        objection = str(error)
    table = game.table
    return {
        "title": chosen.title,
        "rules": with_sight(table.rules, table.sight),
        "layout": layout_of(table.rules, table.sight),
        "hasUnknown": table.start.unknown_count > 0,
        "made": made,
        "objection": objection,
        "frame": frame_of(table, asked.reveal),
        "legal": _legal(table),
        "won": table.won,
    }


def entered_game(entry: EnteredCards, config: Config) -> Answer:
    rules = config.rules_of(entry.variant)
    position = position_in_json(entry.position).as_told(rules).checked(rules)
    return {"kept": _keep(ChosenPosition(position, "Your game", None), rules)}


def _resumed(asked: GameSoFar, config: Config) -> tuple[ChosenPosition, GameInPlay]:
    rules, sight = config.rules_of(asked.address.variant), config.sight_of(asked.address.variant)
    sight = replace(sight, shows=Shows.TOP) if asked.topOnly else sight
    chosen = _deal_at(asked.address, rules)
    return chosen, GameInPlay(RefereeTable(chosen.position, rules, sight), asked.steps)


def _deal_at(address: Address, rules: Rules) -> ChosenPosition:
    if address.deal is not None and address.kept is None:
        return _numbered_deal(address.deal, address.numbering, rules)
    if address.kept is not None and (address.deal, address.numbering) == (None, None):
        return _kept_deal(address.kept, rules)
    raise InputError("the address must name one deal, as in ?deal=2&variant=turn3")


def _legal(table: RefereeTable) -> dict[str, Any]:
    """The legal moves of cards, each with its source, and what a tap on the stock asks for."""
    moves = (move for move in table.legal_moves() if isinstance(move, CardMove))
    tap = stock_move(table)
    return {
        "moves": [str(move._replace(source=table.source_of(move))) for move in moves],
        "turn": tap,
        "mayTurn": table.objection(tap) is None,
    }


# Slow answers.


def advice(asked: GameSoFar, config: Config) -> Answer:
    from klondike._audit.hints import fair_hint

    _, game = _resumed(asked, config)
    hint = fair_hint(game.table, config)
    return {
        "adviser": hint.adviser,
        "chance": hint.chance,
        "odds": hint.odds,
        "note": hint.note,
        "assumed": hint.assumed,
        "plan": _steps_in_words(game.table, hint.moves),
        "try": _try_in_words(game.table, hint.tries[0]) if hint.tries else None,
    }


def verdict(asked: GameSoFar, config: Config) -> Answer:
    """The solver's, with only the first move of a win, since the rest would give cards away."""
    from klondike._audit.hints import solvers_hint

    _, game = _resumed(asked, config)
    _check_known(game.table, "The solver")
    hint = solvers_hint(game.table, config)
    return {"verdict": hint.verdict, "plan": _steps_in_words(game.table, hint.moves[:1])}


def replay_page(asked: GameSoFar, config: Config) -> Answer:
    from klondike._audit.hints import HINT_NODES
    from klondike._audit.story import Story
    from klondike._web.replay.page import story_as_page

    chosen, game = _resumed(asked, config)
    table, address, variant = game.table, asked.address, config.variant_named(asked.address.variant)
    _check_known(table, "A replay")
    if chosen.position.unknown_count:
        chosen = ChosenPosition(table.start, f"{chosen.title}, once every card was known", None)
    story = Story(chosen, config, variant, _NO_RESULTS, HINT_NODES)
    story.sight = table.sight
    if table.moves:
        story.add_moves(table.moves)
    story.add_player(strongest_under(table.rules))
    story.add_solver()
    story.add_best_payoff()
    numbering = ["--numbering", address.numbering] if address.numbering else []
    shows = ["--shows", Shows.TOP] if table.sight != config.sight_of(variant) else []
    deal = [address.deal, *numbering] if address.deal else ["--deal", "FILE"]
    return {"page": story_as_page(story, [*deal, "--variant", variant, *shows], "serve")}


def winnable_deal(wish: Wish, config: Config) -> Answer:
    from klondike._audit.lists import Query

    rules = config.rules_of(wish.variant)
    if wish.grade != "winnable":
        rules.check_classic("a grade")
    limits = _WISH_NODES, config.solver_memory_mb
    sight = config.sight_of(wish.variant)
    query = Query(rules, sight, wish.grade, *limits, PLANNER, config.random_stream, 1, False)
    first, piece = 1 + secrets.randbelow(_WISH_SEEDS), 16
    for start in range(first, first + _WISH_DEALS, piece):
        last = query.look_at(numbered_deals(f"{start}-{start + piece - 1}", None, rules))[-1]
        if last.is_listed:
            return {"deal": str(last.graded.seed)}
    raise InputError(f"none of {_WISH_DEALS:,} deals was {wish.grade}. Choose another kind")


def uploaded_deal(upload: Upload, config: Config) -> Answer:
    rules, text = config.rules_of(upload.variant), decoded(upload.content, upload.name)
    chosen = position_in_text(text, PurePath(upload.name), upload.place, "its place", rules)
    if not chosen.position.unknown_count:
        # Whoever plays a whole deal at the table has not seen its stock.
        chosen = ChosenPosition(chosen.position.as_dealers(), chosen.title, None)
    return {"kept": _keep(chosen, rules)}


def _check_known(table: RefereeTable, what: str) -> None:
    if count := table.start.unknown_count:
        raise InputError(f"{what} needs every card, and {count} are unknown")


def _steps_in_words(table: RefereeTable, moves: list[Move]) -> list[dict[str, str]]:
    played = table.copy()
    return [{"step": str(move), "words": _in_words(played, move)} for move in moves]


def _try_in_words(table: RefereeTable, moves: list[Move]) -> Answer:
    """A plan to try at the real table, and the column in which it turns up a card."""
    played = table.copy()
    steps = [{"words": _in_words(played, move)} for move in moves]
    column = next(n for n, each in enumerate(played.columns, 1) if UNKNOWN in each.face_up)
    return {"plan": steps, "column": column}


def _in_words(table: RefereeTable, move: Move) -> str:
    """Make a move, and say what it does with no word of the cards that it would show."""
    words = play_in_words(table, move).partition(", turning up")[0]
    return "Draw" if words.startswith("Draw") else words


# Deals from files and entered games are kept on this computer, so that an address can name one.


def _keep(chosen: ChosenPosition, rules: Rules) -> str:
    """Store a deal, and return its key."""
    position = chosen.position
    position.check_fits(rules)
    told = [sorted(places) for places in position.told]
    kept = {"title": chosen.title, "position": position_as_data(position), "told": told}
    key = digest(kept)
    try:
        save_text(_path(key), json.dumps(kept))
    except OSError as error:
        raise InputError(
            f"cannot keep the deal in {_path(key).parent}: {error.strerror}"
        ) from error
    return key


def _kept_deal(key: str, rules: Rules) -> ChosenPosition:
    try:
        kept = json.loads(_path(key).read_bytes())
        position = position_from_data(kept["position"])
        if "told" in kept:
            stock, face_down = kept["told"]
            position = replace(
                position, told=Seen(frozenset(stock), frozenset(map(tuple, face_down)))
            )
        elif not kept["unseen"]:  # as version 0.2 kept it
            position = position.as_told(rules)
        return ChosenPosition(position, kept["title"], None)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("this computer no longer has that deal. Open its file again") from error


def _path(key: str) -> Path:
    return user_data_path("klondike") / "deals" / f"{key}.json"
