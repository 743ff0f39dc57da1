"""The `klondike` command. Each subcommand imports what it needs only when it runs."""

import os
import re
import sys
from io import TextIOWrapper
from typing import NoReturn

import typer

from klondike._cli import audit, deal, records, serve, study
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.processes import start_lean
from klondike._io.terminal import printable

_NEGATIVE = re.compile(r"-\d[\d.,_e-]*")

app = typer.Typer(
    help="The odds of Klondike solitaire: run the study, or check it deal by deal.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(study.study)
app.command()(study.verify)
app.command()(study.clean)
app.command()(records.openings)
app.command()(records.simulate)
app.command()(records.solve)
app.command()(deal.deal)
app.command("list")(deal.list_deals)
app.command()(audit.audit)
app.command()(audit.advise)
app.command()(audit.play)
app.command()(serve.serve)


def main() -> None:
    start_lean()
    # A negative seed would pass for an option, and be refused without a word about seeds.
    arguments = [f" {word}" if _NEGATIVE.fullmatch(word) else word for word in sys.argv[1:]]
    _open_closed_streams()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="klondike")
    except InputError as error:
        _fail(2, str(error))
    except (MismatchError, StudyFailedError) as error:
        _fail(1, str(error))
    except MemoryError:
        _fail(1, "there is not enough memory")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(1, f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}")


def _open_closed_streams() -> None:
    """One that the shell closed, as with `<&-`, is read as empty or written to nowhere."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def _fail(status: int, message: str) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
