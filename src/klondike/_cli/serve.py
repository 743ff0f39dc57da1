"""`klondike serve`."""

from typing import Annotated

from typer import Option

from klondike._cli.options import ConfigFile, config_from
from klondike._game.errors import InputError
from klondike._io.numbers import whole_number


def serve(
    port: Annotated[str, Option(metavar="N", help="Or 0, for any that is free.")] = "8052",
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="For a phone, 0.0.0.0. The address then has a secret."),
    ] = None,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    config: ConfigFile = None,
) -> None:
    """Put a card table in your browser: play any deal, enter your own game, and be coached."""
    number, settings = whole_number("--port", port, 0, 65535), config_from(config)
    address = None if host is None else host.strip().strip("[]")
    if address == "":
        raise InputError("--host needs an address of this machine, or 0.0.0.0 for all of them")

    from klondike._web.table.server import serve_table

    serve_table(settings, address, number, not no_open)
