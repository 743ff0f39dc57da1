"""Whether a stored record of best play can be true beside a fresh search."""

from collections.abc import Mapping
from typing import Any

from klondike._game.verdicts import MEASURES, Best, Verdict


def contradiction(record: Mapping[str, Any], best: Best) -> str:
    """Two searches may differ in effort, but the truth lies within the range of each."""
    verdicts = record["verdict"], best.result.verdict
    if Verdict.UNKNOWN not in verdicts and verdicts[0] != verdicts[1]:
        return f"verdict is stored as {verdicts[0]}, but comes out as {verdicts[1]}"
    name, bound = MEASURES[best.goal]
    stored, found = (
        sorted(end for end in ends if end is not None)
        for ends in ((record[name], record[bound]), (best.value, best.bound))
    )
    if stored and found and (stored[1] < found[0] or found[1] < stored[0]):
        return f"{name} is stored as {record[name]}, but comes out as {best.value}"
    return ""
