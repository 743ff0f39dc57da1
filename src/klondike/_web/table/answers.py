"""The server's quick answers. It remembers no game, so each is played afresh."""

import time
from typing import Any

from klondike._audit.mending import named_cards, with_card_mended, with_start_mended
from klondike._deals.choice import ChosenPosition
from klondike._deals.forms.json import position_in_json
from klondike._deals.numberings import NUMBERINGS
from klondike._game.cards import parse_card
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.intents import stock_move
from klondike._game.moves import CardMove
from klondike._game.sight import with_sight
from klondike._game.table import RefereeTable
from klondike._io.cache import cache_folder
from klondike._stages.settings import Config
from klondike._web.frames import frame_of, layout_of
from klondike._web.table.deals import keep, laid_out, resumed
from klondike._web.table.requests import (
    MOST_FILE_BYTES,
    MOST_STEPS,
    EnteredCards,
    GameSoFar,
    MendedCard,
    Turn,
)

Answer = dict[str, Any]

_ENTERED = "Your game"
_LONGEST_COMPILE = 10  # seconds, of one kernel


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
    return {"variants": variants, "numberings": list(NUMBERINGS), "mostBytes": MOST_FILE_BYTES}


def compiling(_config: Config) -> Answer:
    """Is a wait the compiler's doing? It adds a file to the cache for each kernel."""
    folder = cache_folder()
    return {"isCompiling": not folder or time.time() - folder.stat().st_mtime < _LONGEST_COMPILE}


def turn(asked: Turn, config: Config) -> Answer:
    """Take its steps up to the first that is refused. Each gets a frame, to be shown in order."""
    chosen, game = resumed(asked, config)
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
        "isEntered": _is_entered(chosen),
        "isClassic": table.rules.is_classic,
        "unnamed": list(map(str, table.start.unnamed)),
        "made": made,
        "objection": objection,
        "frame": frame_of(table, asked.reveal),
        "dollars": table.score if table.rules.scoring.stake else None,
        "legal": _legal(table),
        "won": table.won,
        "isStuck": game.is_stuck(),
    }


def _legal(table: RefereeTable) -> dict[str, Any]:
    """The legal moves of cards, each with its source, and what a tap on the stock asks for."""
    moves = (move for move in table.legal_moves() if isinstance(move, CardMove))
    tap = stock_move(table)
    return {
        "moves": [str(move._replace(source=table.source_of(move))) for move in moves],
        "turn": tap,
        "mayTurn": table.objection(tap) is None,
    }


# A real game, which the player enters


def entered_game(entry: EnteredCards, config: Config) -> Answer:
    rules = config.rules_of(entry.variant)
    position = position_in_json(entry.position).as_told(rules).checked(rules)
    chosen = ChosenPosition(position, _ENTERED, None)
    if not entry.mends:
        return {"kept": keep(chosen, rules)}
    _, old = laid_out(entry.mends, config)
    table = RefereeTable(position, rules, config.sight_of(entry.variant))
    mended = with_start_mended(old, table, entry.mends.steps)
    return {"kept": keep(chosen, rules, is_mended=True), **mended._asdict()}


def entered_cards(asked: GameSoFar, config: Config) -> Answer:
    """All that can be mended: the start as it was entered, and each card that has a name."""
    _, table = _own_game(asked, config)
    cards = named_cards(table.start, asked.steps)
    return {
        "cards": [{"name": str(each.card), "words": each.words} for each in cards],
        "frame": frame_of(table, reveals=True),
    }


def mended_card(asked: MendedCard, config: Config) -> Answer:
    chosen, table = _own_game(asked, config)
    cards = list(named_cards(table.start, asked.steps))
    if asked.wrong >= len(cards):
        raise InputError("no such card has been entered")
    start, mended = with_card_mended(
        table, asked.steps, cards[asked.wrong], parse_card(asked.right)
    )
    chosen = chosen._replace(position=start)
    return {"kept": keep(chosen, table.rules, is_mended=True), **mended._asdict()}


def _own_game(asked: GameSoFar, config: Config) -> tuple[ChosenPosition, RefereeTable]:
    """Any other has cards that its player must not be shown."""
    chosen, table = laid_out(asked, config)
    if not _is_entered(chosen):
        raise InputError("only a game that you have entered can be mended")
    return chosen, table


def _is_entered(chosen: ChosenPosition) -> bool:
    """At the table, or in a file that has a ??."""
    return chosen.position.unknown_count > 0 or chosen.title == _ENTERED
