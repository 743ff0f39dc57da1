"""Playing a deal in the terminal."""

import sys
from collections.abc import Callable
from contextlib import suppress

from rich.console import Console

from klondike._audit.drawing import show_table
from klondike._audit.hints import Adviser, Hint
from klondike._audit.move_files import write_moves
from klondike._audit.narration import moves_in_short
from klondike._audit.typed_moves import make_typed
from klondike._game.errors import InputError
from klondike._game.intents import finish
from klondike._game.moves import Move
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._io.files import home_expanded
from klondike._io.terminal import printable

HELP = """\
7H 3       move 7H, and all on it, to column 3   7H f      send it home
7H         send it home, or else to a column     Enter, d  draw, or redeal
h, hint    ask the planner, which cannot peek    d 5       do that five times
solver     ask the solver, which sees it all     y         play the last hint
finish     send the remaining cards home         u, undo   take it back
restart    begin again                           ?, help   show this again
save FILE  write the moves, for audit --moves    q, quit   leave"""

_NO_PLANNER = "\nUnder these rules only solver gives hints."
_TWO_PACKS = "\n7H@2 3     move the 7H of column 2. The waste is W, and a foundation F"

_OFFER_TO_SAVE = "This game is not saved. Type save FILE to keep it, or q again to leave."


class Sitting:
    def __init__(
        self, table: RefereeTable, about: str, adviser: Adviser, moves: list[Move]
    ) -> None:
        self.about, self._first_table, self._adviser = about, table, adviser
        self.table = replay(table.start, table.rules, moves)
        self._earlier: list[RefereeTable] = []  # the table before each thing that was typed
        self._hinted: list[Move] = []
        self._saved = list(moves)

    @property
    def has_unsaved_moves(self) -> bool:
        return bool(self.table.moves) and not self.table.won and self.table.moves != self._saved

    @property
    def help(self) -> str:
        rules = self.table.rules
        return HELP + _TWO_PACKS * (rules.patience.packs > 1) + _NO_PLANNER * (not rules.is_classic)

    def answer(self, typed: str) -> str:
        """Do what was typed, and say what happened."""
        word, _, rest = typed.strip().partition(" ")
        commands: dict[tuple[str, ...], Callable[[], str]] = {
            ("h", "hint"): lambda: self._hint(self._adviser.fair_hint(self.table)),
            ("solver",): lambda: self._hint(self._adviser.all_seeing_hint(self.table)),
            ("y", "yes"): self._accept,
            ("u", "undo"): self._undo,
            ("finish", "auto"): self._finish,
            ("restart",): self._restart,
            ("?", "help"): lambda: self.help,
        }
        command = next((do for words, do in commands.items() if word.lower() in words), None)
        try:
            if word.lower() == "save":
                return self._save(rest.strip().strip("\"'"))
            if command and rest:
                return f"{word} takes nothing after it."
            return command() if command else self._move(typed)
        except InputError as error:
            return f"{error}."
        except OSError as error:
            return f"That did not work: {error.strerror}."
        except ValueError as error:  # such as a name that the file system cannot spell
            return f"That did not work: {error}."

    def _go_to(self, table: RefereeTable) -> None:
        self._earlier.append(self.table)
        self.table, self._hinted = table, []

    def _move(self, typed: str) -> str:
        """All of its moves are made, or none."""
        table, made = self.table.copy(), len(self.table.moves)
        said = make_typed(table, typed)
        self._go_to(table)
        if len(said) == 1:
            return f"{said[0]}."
        drawn = [words.removeprefix("Draw ") for words in said if words.startswith("Draw ")]
        shown = f"\nDrawn: {' '.join(drawn)}." if drawn else ""
        return f"Played {moves_in_short(table.moves[made:])}.{shown}"

    def _hint(self, hint: Hint) -> str:
        self._hinted = hint.moves
        return hint.words

    def _accept(self) -> str:
        if not self._hinted:
            return "There is no hint to play. Type h for one."
        return self._move(moves_in_short(self._hinted))

    def _undo(self) -> str:
        moves = self.table.moves
        if not (self._earlier or moves):
            return "There is no move to take back."
        self.table = (
            self._earlier.pop()
            if self._earlier
            else replay(self.table.start, self.table.rules, moves[:-1])
        )
        self._hinted = []
        return f"Took back {moves_in_short(moves[len(self.table.moves) :]) or 'the restart'}."

    def _restart(self) -> str:
        if self.table.moves:
            self._go_to(self._first_table)
        return "The deal is as it began."

    def _finish(self) -> str:
        if self.table.won:
            return "The game is won."
        if any(column.face_down for column in self.table.columns):
            return "Some cards are still face down."
        table = self.table.copy()
        if not finish(table):
            return "Sending cards home is not enough yet: some must be built first."
        self._go_to(table)
        return "The rest went home."

    def _save(self, name: str) -> str:
        if not name or "\0" in name:
            return "Name a file: save game.txt"
        write_moves(home_expanded(name), self.about, self.table.moves)
        self._saved = list(self.table.moves)
        return f"Saved to {name}."


def play_in_terminal(sitting: Sitting) -> None:
    console = Console()
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing and history)
    said = sitting.help
    while True:
        if console.is_terminal and sys.stdin.isatty():
            console.clear()
        show_table(sitting.about, sitting.table)
        won = "\nYou won! Every card is home." if sitting.table.won else ""
        print(printable(f"\n{said}{won}"))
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
