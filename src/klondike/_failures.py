"""How a failed run is told."""

FAILURE = "error: "  # starts a message for the user in a job's log


class StudyFailedError(Exception):
    """A run of the workflow cannot go on."""


def printable(text: str) -> str:
    """Text that cannot steer a terminal: a user's control characters are spelled out."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
