"""`simulate`, `solve` and `list` over files, numberings and cores, and what they write."""

import json
import os
import random

import numpy as np
import pandas as pd
import pytest

import klondike as api
from helpers import VARIANTS, klondike, stopped_game
from klondike._audit.lists import difficulties
from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver
from klondike._deals.files import WRITERS
from klondike._study.progress import JobBoard


@pytest.fixture
def begun(tmp_path):
    random_state = random.Random(0)
    positions = [stopped_game(VARIANTS["turn1"], random_state).position for _ in range(12)]
    (tmp_path / "begun.txt").write_text("\n\n".join(map(WRITERS["text"], positions)))
    return tmp_path / "begun.txt"


def test_two_cores_write_the_same_file_as_one(tmp_path):
    (tmp_path / "random.py").write_text("1 / 0")
    for cores in (1, 2):
        klondike("solve", "--seeds", "1-900", "--cores", cores, "--out", cores, cwd=tmp_path)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_positions_are_solved_and_played_into_csv_and_json_lines(begun):
    tables, csv, jsonl = (
        api.read_tables(begun),
        begun.with_suffix(".CSV"),
        begun.with_suffix(".jsonl"),
    )
    klondike("solve", "--deal", begun, "--out", csv)
    assert pd.read_csv(csv).verdict.tolist() == [api.solve(table).verdict for table in tables]
    assert "not a file of games" in klondike("simulate", "--seeds", "1-2", "--out", csv, status=2)
    for _ in range(2):
        klondike("simulate", "--deal", begun, "--player", "guide", "--out", jsonl)
    rows = list(map(json.loads, jsonl.read_text().splitlines()))
    games = [api.play(table, player="guide") for table in tables]
    assert [(r["trace"], r["score"]) for r in rows] == [(g.trace, g.score) for g in games]
    assert sorted(path.name for path in begun.parent.iterdir()) == [
        csv.name,
        jsonl.name,
        begun.name,
    ]


def test_a_goal_adds_its_columns_in_every_form(begun):
    csv, jsonl, fewest = begun.with_suffix(".csv"), begun.with_suffix(".jsonl"), "fewest-moves"
    said = klondike(
        "solve", "--seeds", "1-6", "--variant", "vegas1", "--goal", "most-home", "--out", csv
    )
    rows = pd.read_csv(csv)
    assert rows.cards_home.tolist()[:4] == rows.cards_home_bound.tolist()[:4] == [7, 52, 12, 6]
    assert f"{rows.cards_home.mean():.1f} cards home on average, 6 proved" in said

    klondike("solve", "--deal", begun, "--goal", fewest, "--max-nodes", 3000, "--out", jsonl)
    rows = [json.loads(line) for line in jsonl.read_text().splitlines()]
    solutions = [api.solve(table, goal=fewest, max_nodes=3000) for table in api.read_tables(begun)]
    assert [(r["length"], r["length_bound"]) for r in rows] == [
        (solution.length, solution.length_bound) for solution in solutions
    ]
    assert None in [row["length"] for row in rows]
    assert "--player solver" in klondike("audit", 2, "--player", "guide", "--goal", "win", status=2)


def test_a_position_is_audited_converted_and_played(begun):
    table, choice = api.read_tables(begun)[1], ("--deal", begun, "--place", 2)
    page = begun.with_suffix(".html")
    told = json.loads(klondike("audit", *choice, "--player", "simple", "--json", "--html", page))
    assert (told["moves"], told["opening"]) == (api.play(table).moves, None)
    assert told["deal"] == json.loads(klondike("deal", *choice, "--format", "json"))
    assert "Position 2 in begun.txt" in page.read_text()
    assert "--results has no effect" in klondike("audit", *choice, "--results", ".", status=2)

    begun.write_text(klondike("play", *choice, typed=""))
    assert api.read_tables(begun)[0].legal_moves == table.legal_moves
    for command in ("audit", "play", "solve --out o", "simulate --out o"):
        assert "klondike advise" in klondike(*command.split(), "--deal", begun, status=2)


def test_another_numbering_into_a_name_that_is_not_utf8(tmp_path):
    out = tmp_path / os.fsdecode(b"caf\xe9.parquet")
    klondike("simulate", "--seeds", "ms40000-ms40003", "--numbering", "pysol", "--out", out)
    records = api.load_records(out)
    deals = [api.deal(seed, "pysol-ms") for seed in records.seed]
    assert records.trace.tolist() == [api.play(deal).trace for deal in deals]
    assert (len(records), records.attrs["numbering"]) == (4, "pysol-ms")


def test_a_list_in_json_has_layouts_and_solutions_whatever_its_source(tmp_path):
    choice = ("list", "--format", "json", "--where", "any")
    text = klondike(*choice, "--seeds", "1-3", "--numbering", "greenfelt", "--cores", 2)
    (tmp_path / "list.json").write_text(text)
    listed, deals = json.loads(text), [api.deal(seed, "greenfelt") for seed in range(1, 4)]
    assert api.read_deals(tmp_path / "list.json") == deals
    for row, deal in zip(listed, deals, strict=True):
        assert list(row) == [
            "seed",
            "verdict",
            "grade",
            "difficulty",
            "tableau",
            "stock",
            "solution",
        ]
        assert api.replay(deal, row["solution"]).won == (row["verdict"] == "winnable")
    assert json.loads(klondike(*choice, "--deal", tmp_path / "list.json")) == listed


@pytest.mark.parametrize("variant", ["turn1", "turn3"])
def test_difficulty_splits_the_winnable_deals_evenly(variant):
    deals, rules = shuffle(np.arange(1, 2001)), VARIANTS[variant]
    winnable = deals[Solver(rules, 10_000).solve_deals(deals)["verdict"] == 1]
    tenths, _ = np.histogram(difficulties(winnable, rules), 10, (0, 100))
    assert np.abs(tenths / len(winnable) - 0.1).max() < 0.03


def test_the_studys_board_has_the_time_left_and_the_running_jobs():
    from rich.console import Console

    now = [0]
    board = JobBoard(lambda: now[0])
    board.expect({"games_shard": 9, "total": 9})
    for job in (1, 2):
        shard = f"records/games/turn3/planner/0123456789ab/budget-4/{job}-{job}.parquet"
        board.start(job, "games_shard", "Playing games", shard)
    now[0] = 60
    board.finish(1)
    with (console := Console(width=80)).capture() as shown:
        console.print(board)
    assert "1 of 9 jobs, about 0:03:30 left" in shown.get()
    assert shown.get().endswith("60 s  Playing games: games/turn3/planner/2-2\n")
