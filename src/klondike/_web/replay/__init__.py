"""A story as one offline page. The referee plays the moves; the page only shows them."""

import hashlib
from base64 import b64encode
from functools import cache
from importlib.resources import files


@cache
def script() -> str:
    """The page's JavaScript."""
    names = "cards/cards.js", "replay/graph.js", "replay/controls.js"
    parts = (files("klondike._web") / name for name in names)
    return "".join(part.read_text("utf-8") for part in parts)


@cache
def script_hash() -> str:
    """The script's hash, by which the card table's content security policy allows it."""
    return f"sha256-{b64encode(hashlib.sha256(script().encode()).digest()).decode()}"
