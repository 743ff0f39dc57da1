"""The odds of Klondike solitaire, regenerated with one command and checked deal by deal.

Public are the `klondike` command, the config, the records and the names in `__all__`. Every
subpackage and module is private, and may change in any release.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from klondike._api import (
        Advice,
        Deal,
        Difference,
        Game,
        InputError,
        Review,
        Solution,
        Table,
        View,
        advise,
        compare,
        deal,
        load_records,
        play,
        read_deals,
        read_tables,
        replay,
        review,
        solve,
        table,
    )

__all__ = [
    "Advice",
    "Deal",
    "Difference",
    "Game",
    "InputError",
    "Review",
    "Solution",
    "Table",
    "View",
    "advise",
    "compare",
    "deal",
    "load_records",
    "play",
    "read_deals",
    "read_tables",
    "replay",
    "review",
    "solve",
    "table",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a command or a job pays only for what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'klondike' has no attribute {name!r}")
    from klondike import _api

    return getattr(_api, name)


def __dir__() -> list[str]:
    return __all__
