"""The `klondike` command. Each subcommand imports what it needs only when it runs."""

import os
import re
import sys
from io import TextIOWrapper

import typer

from klondike._cli import audit, compare, deal, records, serve, study
from klondike._game.errors import InputError, MismatchError, StudyFailedError
from klondike._io.processes import start_lean
from klondike._io.terminal import FAILURE, printable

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
app.command()(compare.compare)
app.command()(deal.deal)
app.command("list")(deal.list_deals)
app.command()(audit.audit)
app.command()(audit.advise)
app.command()(audit.play)
app.command()(serve.serve)


def main() -> None:
    start_lean()
    _open_closed_streams()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))


def run(words: list[str]) -> int:
    """Carry out one command line, and return its exit status."""
    # A negative seed would pass for an option, and be refused without a word about seeds.
    arguments = [f" {word}" if _NEGATIVE.fullmatch(word) else word for word in words]
    try:
        app(arguments, prog_name="klondike")
    except SystemExit as ended:
        return int(ended.code or 0)
    except InputError as error:
        return _fail(2, str(error))
    except (MismatchError, StudyFailedError) as error:
        return _fail(1, str(error))
    except MemoryError:
        return _fail(1, "there is not enough memory")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        file = f": {error.filename}" if error.filename else ""
        return _fail(1, f"{error.strerror or error}{file}")
    return 0


def _open_closed_streams() -> None:
    """One that the shell closed, as with `<&-`, is read as empty or written to nowhere."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def _fail(status: int, message: str) -> int:
    print(f"{FAILURE}{printable(message)}", file=sys.stderr)
    return status
