"""Comments in users' files."""

import pytest

from klondike._io.text import without_comments


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("AS // the Ace", "AS"),
        ("// all of it", ""),
        ("1/2 # half", "1/2"),
        ('"a // b # c" // d', '"a // b # c"'),
        (r'"a \" # b" # c', r'"a \" # b"'),
        ('"never closed # \\', '"never closed # \\'),
    ],
)
def test_a_comment_runs_from_outside_quotes_to_the_end_of_its_line(line, kept):
    assert without_comments(f"{line}\nKD # next") == [kept, "KD"]
