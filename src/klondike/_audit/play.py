"""Playing a deal in the terminal."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress

from rich.console import Console

from klondike._audit.drawing import table_as_markup
from klondike._audit.hints import Adviser
from klondike._audit.move_files import write_moves
from klondike._audit.narration import play_in_words
from klondike._deals.choice import ChosenDeal
from klondike._files import home_expanded
from klondike._game.cards import Card, parse_card
from klondike._game.errors import IllegalMoveError, InputError, printable
from klondike._game.moves import CardMove, Move, StockMove, parse_move
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._solver.intents import finish

HELP = """\
7H 3       move 7H, with all on it, to column 3      7H f      send it to its foundation
7H         move it home, or else to a column         Enter, d  draw, or turn the waste over
h, hint    ask the planner, which sees what you see  u, undo   take back a move
solver     ask the solver, which sees every card     ?, help   show this again
finish     send the remaining cards home             restart   begin this deal again
save FILE  write the moves, for audit --moves        q, quit   leave"""

_OFFER_TO_SAVE = "This game is not saved. Type save FILE to keep it, or q again to leave."


class Sitting:
    def __init__(
        self, chosen: ChosenDeal, variant: str, adviser: Adviser, moves: list[Move]
    ) -> None:
        self.deal, self.rules, self.about = (
            chosen.deal,
            adviser.rules,
            f"{chosen.title}, at {variant}",
        )
        self.table = replay(self.deal, self.rules, moves)
        self._before_restart: list[Move] = []
        self._adviser = adviser
        self._saved = list(moves)

    @property
    def has_unsaved_moves(self) -> bool:
        return bool(self.table.moves) and not self.table.won and self.table.moves != self._saved

    def answer(self, typed: str) -> str:
        """Do what was typed, and say what happened."""
        word, _, rest = typed.strip().partition(" ")
        commands: dict[tuple[str, ...], Callable[[], str]] = {
            ("", "d"): self._turn_stock,
            ("h", "hint"): lambda: self._adviser.fair_hint(self.table),
            ("solver",): lambda: self._adviser.all_seeing_hint(self.table),
            ("u", "undo"): self._undo,
            ("finish", "auto"): self._finish,
            ("restart",): self._restart,
            ("save",): lambda: self._save(rest.strip().strip("\"'")),
            ("?", "help"): lambda: HELP,
        }
        command = next((do for words, do in commands.items() if word.lower() in words), None)
        try:
            return command() if command else self._make(self._move_meant(typed))
        except InputError as error:
            return f"{error}."
        except OSError as error:
            return f"That did not work: {error.strerror}."
        except ValueError as error:  # such as a name that the file system cannot spell
            return f"That did not work: {error}."

    def _move_meant(self, typed: str) -> Move:
        with suppress(InputError):
            card = parse_card(typed)
            return self._place_for(card)
        try:
            return parse_move(re.sub(r"(?<=\S)[\s:]+(?:to\s+)?", ":", typed.strip().lower()))
        except InputError as error:
            raise InputError(
                f"{typed.strip()[:30]!r} is not a move or a command. Try help"
            ) from error

    def _place_for(self, card: Card) -> Move:
        """Home if it can go, else the leftmost column; with neither, home, to hear why not."""
        legal = (m for m in self.table.legal_moves() if isinstance(m, CardMove) and m.card == card)
        return next(legal, CardMove(card, 0))

    def _make(self, move: Move) -> str:
        if objection := self.table.objection(move):
            raise IllegalMoveError(f"{move} is illegal: {objection}")
        return f"{play_in_words(self.table, move)}."

    def _turn_stock(self) -> str:
        return self._make(StockMove.DRAW if self.table.stock else StockMove.REDEAL)

    def _undo(self) -> str:
        if self.table.moves:
            *kept, last = self.table.moves
            self.table = replay(self.deal, self.rules, kept)
            return f"Took back {last}."
        if not self._before_restart:
            return "There is no move to take back."
        self.table, self._before_restart = replay(self.deal, self.rules, self._before_restart), []
        return "Took back the restart."

    def _restart(self) -> str:
        self._before_restart = self.table.moves or self._before_restart
        self.table = RefereeTable(self.deal, self.rules)
        return "The deal is as it began."

    def _finish(self) -> str:
        if any(column.face_down for column in self.table.columns):
            return "Some cards are still face down."
        table = self.table.copy()
        if not finish(table):
            return "Sending cards home is not enough yet: some must be built first."
        self.table = table
        return "The rest went home."

    def _save(self, name: str) -> str:
        if not name or "\0" in name:
            return "Name a file: save game.txt"
        write_moves(home_expanded(name), self.about, self.table.moves)
        self._saved = list(self.table.moves)
        return f"Saved to {name}."


def play_in_terminal(sitting: Sitting) -> None:
    console = Console(highlight=False, soft_wrap=True)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing and history)
    said = HELP
    while True:
        if console.is_terminal and sys.stdin.isatty():
            console.clear()
        console.print(printable(f"{sitting.about}: {sitting.rules}\n"), markup=False, emoji=False)
        console.print(table_as_markup(sitting.table))
        won = "\nYou won! Every card is home." if sitting.table.won else ""
        console.print(printable(f"\n{said}{won}"), markup=False, emoji=False)
        try:
            typed = input("> ").lstrip("\ufeff")
        except EOFError:
            if not sys.stdin.isatty():
                print()
                return
            typed = "quit"
        except KeyboardInterrupt:
            typed = "quit"
        print()
        if typed.strip().lower() not in ("q", "quit", "exit"):
            said = sitting.answer(typed)
        elif sitting.has_unsaved_moves and said != _OFFER_TO_SAVE:
            said = _OFFER_TO_SAVE
        else:
            return
