"""`--out` never loses the records that are there already, unless it is told to."""

import pandas as pd
import pytest

import klondike as api
from helpers import klondike, tamper

SOLVE = ("solve", "--variant", "turn3", "--seeds", "1-40")
FORMS = {
    "parquet": pd.read_parquet,
    "csv": pd.read_csv,
    "jsonl": lambda p: pd.read_json(p, lines=True),
}


def test_a_smaller_budget_keeps_the_verdicts_and_a_larger_one_adds_to_them(tmp_path):
    out, fresh = tmp_path / "s.parquet", tmp_path / "fresh.parquet"
    klondike(*SOLVE, "--max-nodes", 300, "--out", out)
    before = out.read_bytes()
    assert "from a budget of 300 nodes, and is kept" in klondike(
        *SOLVE, "--max-nodes", 10, "--out", out
    )
    more = (*SOLVE[:-1], "1-60")
    assert "add --replace" in klondike(*more, "--max-nodes", 10, "--out", out, status=2)
    assert out.read_bytes() == before
    for path in (out, fresh):
        klondike(*more, "--max-nodes", 5000, "--out", path)
    assert out.read_bytes() == fresh.read_bytes()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SOLVE, ("solve", "--variant", "turn3", "--seeds", "2-50")),
        (SOLVE, ("solve", "--variant", "vegas1", "--seeds", "1-40")),
        (SOLVE, (*SOLVE, "--goal", "most-home")),
        (SOLVE, (*SOLVE, "--solver", "hasty-solver")),
        (SOLVE, (*SOLVE, "--numbering", "pysol")),
        (("simulate", "--seeds", "1-40"), ("simulate", "--seeds", "1-40", "--player", "guide")),
        (
            ("simulate", "--seeds", "1-40", "--draw", 2),
            ("simulate", "--seeds", "1-40", "--draw", 4),
        ),
        (("openings", "--seeds", "1-40"), ("openings", "--seeds", "1-39")),
    ],
)
def test_other_records_are_replaced_only_when_asked(tmp_path, form, first, second):
    out, nodes = tmp_path / f"out.{form}", ("--max-nodes", 200) if first == SOLVE else ()
    klondike(*first, *nodes, "--out", out)
    before = out.read_bytes()
    klondike(*first, *nodes, "--out", out)
    assert "add --replace" in klondike(*second, *nodes, "--out", out, status=2)
    assert (out.read_bytes(), list(tmp_path.iterdir())) == (before, [out])
    klondike(*second, *nodes, "--out", out, "--replace")
    assert out.read_bytes() != before


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_an_export_takes_more_verdicts_but_never_fewer(tmp_path, form):
    def unknown():
        return (FORMS[form](out).verdict == "unknown").sum()

    out = tmp_path / f"out.{form}"
    klondike(*SOLVE, "--max-nodes", 100, "--out", out)
    at_first = unknown()
    klondike(*SOLVE, "--max-nodes", 10, "--out", out, status=2)
    assert unknown() == at_first
    klondike(*SOLVE, "--max-nodes", 5000, "--out", out)
    assert unknown() < at_first


def test_records_that_were_edited_are_neither_replaced_nor_trusted(tmp_path):
    out = tmp_path / "s.parquet"
    klondike(*SOLVE, "--max-nodes", 300, "--out", out)
    right = api.load_records(out)
    tamper(out, "nodes", 1, 1)
    assert "have been edited" in klondike(*SOLVE, "--max-nodes", 300, "--out", out, status=2)
    klondike(*SOLVE, "--max-nodes", 300, "--out", out, "--replace")
    pd.testing.assert_frame_equal(api.load_records(out), right)


def test_an_option_with_no_effect_is_named(tmp_path):
    told = klondike("openings", "--seeds", "1-5", "--draw", 2, "--out", tmp_path / "o.csv")
    assert "have no effect" in told
    hasty = ("--solver", "hasty-solver", "--out", tmp_path / "s.csv")
    assert "takes no other --goal" in klondike(*SOLVE, *hasty, "--goal", "most-home", status=2)
    assert "unlimited passes" in klondike(*SOLVE, *hasty, "--passes", 1, status=2)
