"""Users' files and typed numbers."""

import errno
import os

import pytest

from klondike._game.errors import InputError
from klondike._io.files import atomically
from klondike._io.numbers import seed_range, whole_number
from klondike._io.text import read_text, without_comments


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["a", "file: Bob\u2019s \u201cbest\u201d\u00a0café.py\n"])
def test_a_file_is_read_as_it_is_written(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding=encoding, newline="\r\n")
    assert read_text(tmp_path / "file", 1000) == text


def test_utf16_without_its_mark_is_refused_with_the_cure(tmp_path):
    (tmp_path / "file").write_text("draw", encoding="utf-16-le")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(tmp_path / "file", 1000)


def test_a_failed_write_names_its_file_and_keeps_the_old_one(tmp_path):
    def write_with(error):
        with atomically(tmp_path / "out") as draft:
            draft.write_text("half")
            raise error

    (tmp_path / "out").write_text("old")
    for error, named in [
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), str(tmp_path / "out")),
        (OSError(errno.EIO, os.strerror(errno.EIO), "input"), "input"),
    ]:
        with pytest.raises(OSError, match=error.strerror) as raised:
            write_with(error)
        assert raised.value.filename == named
        assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("text", ["100,200", "100 200", "1-100,200", "1,200-1,300", "5,100,200"])
def test_seeds_that_may_be_a_list_are_refused(text):
    with pytest.raises(InputError, match="is ambiguous"):
        seed_range(text, 0, 2**32)


def test_grouped_digits_that_can_be_no_list_are_one_number():
    for text, last in {"1-1,000,000": 10**6, "1 - 10 000": 10**4, "1 - 200": 200}.items():
        assert seed_range(text, 0, 2**32) == range(1, last + 1)
    assert seed_range("1,000-2,500", 0, 2**32) == range(1000, 2501)
    assert whole_number("deals", "100,200", 0, 2**32) == 100_200
