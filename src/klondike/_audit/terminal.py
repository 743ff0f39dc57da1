"""Playing a deal in the terminal: what a person types, and what is said in answer."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Console

from klondike._audit.drawing import show_table
from klondike._audit.game import GameInPlay
from klondike._audit.narration import first_steps, moves_in_short
from klondike._audit.saved_games import MOST_REPEATS, game_as_text, game_lost_by_saving, moves_in
from klondike._deals.choice import ChosenPosition
from klondike._game.cards import Card, parse_card
from klondike._game.errors import IllegalMoveError, InputError
from klondike._game.intents import stock_move
from klondike._game.moves import FOUNDATION, CardMove, Move, parse_move
from klondike._game.table import RefereeTable
from klondike._io.files import home_expanded, save_text
from klondike._io.numbers import whole_number
from klondike._io.terminal import printable
from klondike._stages.settings import Config

if TYPE_CHECKING:
    from klondike._audit.hints import Hint

_HELP = """\
7H 3       move 7H, and all on it, to column 3   7H f      send it home
7H         send it home, or else to a column     Enter, d  draw, or redeal
h, hint    ask a player that cannot peek         d 5       do that five times
solver     ask the solver, which sees it all     y         play the last hint
finish     send the remaining cards home         u, undo   take it back
restart    begin again                           ?, help   show this again
save FILE  write the game, for --moves FILE      q, quit   leave"""
_TWO_PACKS = "7H@2 3     move the 7H of column 2. The waste is W, and a foundation F"

_PLAYS = "It plays: "
_OFFER_TO_SAVE = "This game is not saved. Type save FILE to keep it, or q again to leave."


class Sitting:
    """One person's game, from the first line typed to the last."""

    def __init__(
        self,
        chosen: ChosenPosition,
        config: Config,
        variant: str,
        effort: int | None,
        moves: list[Move],
    ) -> None:
        self.title, self.variant = chosen.title, variant
        self._config, self._effort = config, effort
        about = config.rules_of(variant), config.sight_of(variant)
        self._game = GameInPlay(RefereeTable(chosen.position.as_dealers(), *about), map(str, moves))
        self._saved = list(self.table.moves)
        self._hinted: list[Move] = []  # what y would play
        self._to_replace: str | None = None  # the file that the last answer asked about
        # Each adviser's last hint, with the moves that had been made when it was given.
        self._hints: dict[bool, tuple[list[Move], Hint]] = {}

    @property
    def table(self) -> RefereeTable:
        return self._game.table

    @property
    def has_unsaved_moves(self) -> bool:
        return bool(self.table.moves) and not self.table.won and self.table.moves != self._saved

    @property
    def help(self) -> str:
        return f"{_HELP}\n{_TWO_PACKS}" if self.table.rules.patience.packs > 1 else _HELP

    def answer(self, typed: str) -> str:
        """Do what was typed, and say what happened."""
        word, _, rest = typed.strip().partition(" ")
        commands: dict[tuple[str, ...], Callable[[], str]] = {
            ("h", "hint"): partial(self._hint, sees_all=False),
            ("solver",): partial(self._hint, sees_all=True),
            ("y", "yes"): self._accept,
            ("u", "undo"): self._undo,
            ("finish", "auto"): self._finish,
            ("restart",): self._restart,
            ("?", "help"): lambda: self.help,
        }
        if name := self._to_replace:
            commands["y", "yes"] = partial(self._save, name, may_replace=True)
            commands["n", "no", ""] = lambda: f"{name} is left alone."
        command = next((do for words, do in commands.items() if word.lower() in words), None)
        before, self._to_replace = self.table, None
        try:
            if word.lower() == "save":
                return self._save(rest.strip().strip("\"'"), may_replace=False)
            if command and rest:
                return f"{word} takes nothing after it."
            return command() if command else self._move(typed)
        except IllegalMoveError as error:
            return f"{str(error)[0].upper()}{str(error)[1:]}."
        except InputError as error:
            return f"{error}."
        except OSError as error:
            return f"That did not work: {error.strerror}."
        except ValueError as error:  # such as a name that the file system cannot spell
            return f"That did not work: {error}."
        finally:
            if self.table is not before:
                self._hinted = []

    def _move(self, typed: str) -> str:
        """Make the moves of a line: `7H 3`, `7H`, `d 10`, or a hint as it was printed."""
        line = " ".join(typed.rpartition(_PLAYS)[2].lower().split()).rstrip(".")
        made, said = len(self.table.moves), []
        with self._game.turn():
            for part in [part.strip() for part in line.split(",") if part.strip()] or ["d"]:
                if draws := _draws_in(part):
                    said += [self._make(stock_move(self.table)) for _ in range(draws)]
                else:
                    said += map(self._make, _moves_meant(self.table, part))
        if len(said) == 1:
            return f"{said[0]}."
        drawn = [words.removeprefix("Draw ") for words in said if words.startswith("Draw ")]
        shown = f"\nDrawn: {' '.join(drawn)}." if drawn else ""
        return f"Played {moves_in_short(self.table.moves[made:])}.{shown}"

    def _make(self, move: Move) -> str:
        try:
            return self._game.take(str(move)).words
        except IllegalMoveError as error:
            raise InputError(f"{move} is illegal: {error}") from error

    def _hint(self, sees_all: bool) -> str:
        from klondike._audit.hints import fair_hint, solvers_hint  # Only a hint needs kernels.

        if self.table.won:
            return "The game is won."
        hint = self._rest_of_last_hint(sees_all)
        if hint is None:
            if sees_all:
                hint = solvers_hint(self.table, self._config)
            else:
                hint = fair_hint(self.table, self._config, self._effort)
            self._hints[sees_all] = self.table.moves, hint
        self._hinted = first_steps(hint.moves) if sees_all else hint.moves
        lines = [hint.opinion, hint.assumed, hint.note]
        if self._hinted:
            lines += [f"{_PLAYS}{moves_in_short(self._hinted)}.", "Type y to do that."]
        elif not (sees_all or hint.note):
            lines.append("It sees no way to do better.")
        return "\n".join(filter(None, lines))

    def _rest_of_last_hint(self, sees_all: bool) -> "Hint | None":
        """An adviser keeps to its plan for as long as the person follows it."""
        if sees_all not in self._hints:
            return None
        before, hint = self._hints[sees_all]
        done = len(self.table.moves) - len(before)
        if 0 <= done < len(hint.moves) and before + hint.moves[:done] == self.table.moves:
            return hint._replace(moves=hint.moves[done:])
        return None

    def _accept(self) -> str:
        if not self._hinted:
            return "There is no hint to play. Type h for one."
        return self._move(moves_in_short(self._hinted))

    def _undo(self) -> str:
        return f"Took back {moves_in_short(self._game.undo()) or 'the restart'}."

    def _restart(self) -> str:
        self._game.restart()
        return "The deal is as it began."

    def _finish(self) -> str:
        with self._game.turn():
            for step in self._game.finishing_steps():
                self._game.take(step)
        return "The rest went home."

    def _save(self, name: str, may_replace: bool) -> str:
        if not name or "\0" in name:
            return "Name a file: save game.txt"
        path = home_expanded(name)
        other = game_lost_by_saving(path, self.table, self._saved, self._config)
        if other and not may_replace:
            self._to_replace, self._hinted = name, []
            about = f" ({other.title}, at {other.variant})" if other.title else ""
            return f"{name} holds another game{about}.\nReplace it? Type y or n."
        save_text(path, game_as_text(self.title, self.variant, self.table))
        self._saved = list(self.table.moves)
        return f"Saved to {name}."


def _draws_in(part: str) -> int:
    """How often `d`, `d 10` or `draw 10` turns the stock. Any other text gives 0."""
    turns = re.fullmatch(r"d(?: (\S+))?|draw (\d+)", part)
    if not turns:
        return 0
    return whole_number("the number of draws", turns[1] or turns[2] or 1, 1, MOST_REPEATS)


def _moves_meant(table: RefereeTable, part: str) -> list[Move]:
    with suppress(InputError):
        return [_place_for(table, parse_card(part))]
    with suppress(InputError):
        return [parse_move(re.sub(r"[ :]++(?:to )?", ":", re.sub(r" ?@ ?| from ", "@", part)))]
    with suppress(InputError):
        if moves := moves_in(part):
            return moves
    raise InputError(f"{part[:30]!r} is not a move or a command. Try help")


def _place_for(table: RefereeTable, card: Card) -> Move:
    """A card's move home, or else to the leftmost column. With neither, home, to hear why not."""
    legal = (move for move in table.legal_moves() if isinstance(move, CardMove))
    return next((move for move in legal if move.card == card), CardMove(card, FOUNDATION))


def play_in_terminal(sitting: Sitting) -> None:
    """Show the table and read a line, until the person leaves."""
    console = Console()
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing and history)
    said = sitting.help
    while True:
        if console.is_terminal and sys.stdin.isatty():
            console.clear()
        show_table(f"{sitting.title}, at {sitting.variant}", sitting.table)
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
