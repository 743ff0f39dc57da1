"""Saved games: their moves, their headings, and the files that saving may replace."""

import json
import re

import pytest

import klondike as api
from helpers import klondike, moves
from klondike._audit.saved_games import read_game
from klondike._game.errors import InputError

DRAWS = "d 3\nsave g.txt\n"
CONFIG = "variants: {mine: {draw: 2, scoring: {like: vegas, to_foundation: 7}}}"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.txt").write_text(klondike("deal", 4) + klondike("deal", 5))
    (tmp_path / "one.txt").write_text(klondike("deal", 5))
    (tmp_path / "bare.txt").write_text("draw 3 times")
    (tmp_path / "mine.yaml").write_text(CONFIG)


def run(command, **options):
    return klondike(*command.split(), **options)


@pytest.mark.parametrize(
    "choice",
    [
        "2 --variant turn3",
        "2 --variant vegas3 --draw 2 --no-returns",
        "7 --numbering greenfelt",
        "ms40000",
        "2 --variant easthaven",
        "2 --config mine.yaml --variant mine",
        "--deal two.txt --place 2 --variant turn3",
    ],
)
def test_a_saved_game_needs_no_options_and_takes_those_that_agree(tmp_path, choice):
    screen = run(f"play {choice}", typed=DRAWS).split("> ")[-2]
    reached = run(f"deal {choice} --moves bare.txt")
    assert run(f"deal {choice} --moves g.txt") == reached
    for name in ("two.txt", "mine.yaml"):
        (tmp_path / name).unlink()
    assert run("deal --moves g.txt") == reached
    table = re.compile(r": (.*Moves 3)", re.S)
    assert table.search(run("play --moves g.txt"))[1] == table.search(screen)[1]


@pytest.mark.parametrize("command", ["advise --effort 0 --json", "audit --max-nodes 100 --json"])
def test_advise_and_audit_follow_the_heading(command):
    run("play 2 --variant turn3", typed=DRAWS)
    assert run(f"{command} --moves g.txt") == run(f"{command} 2 --variant turn3 --moves bare.txt")


@pytest.mark.parametrize("command", ["deal", "play", "advise", "audit"])
def test_an_option_that_contradicts_the_heading_is_refused(tmp_path, command):
    run("play 2 --variant turn3", typed=DRAWS)
    (tmp_path / "mine.yaml").write_text("variants: {turn3: {draw: 2}}")
    for option in ("--variant turn1", "--draw 1", "--scoring vegas", "--config mine.yaml"):
        assert "g.txt was played at turn3" in run(f"{command} --moves g.txt {option}", status=2)
    for option in ("3", "--numbering pysol", "--deal one.txt"):
        assert "another deal" in run(f"{command} --moves g.txt {option}", status=2)


@pytest.mark.parametrize(
    ("about", "given", "choice", "contrary"),
    [
        ("Deal 2, at turn3", "", "2 --variant turn3", "--variant turn1"),
        ("Deal 7 of greenfelt, at turn1", "7", "7 --numbering greenfelt", "--numbering pysol"),
        ("The deal in one.txt, at turn3", "", "5 --variant turn3", "4"),
        ("Deal 2 in two.txt, at turn1", "--deal two.txt", "5", "--deal two.txt --place 1"),
        ("Deal 2, at from-options", "--draw 2", "2 --draw 2", ""),
        ("Deal 2, at mine", "--config mine.yaml", "2 --draw 2", ""),
    ],
)
def test_a_heading_of_one_line_is_followed(tmp_path, about, given, choice, contrary):
    text = f"# A game of Klondike. {about}\r\n" + "draw\r\n" * 3
    (tmp_path / "g.txt").write_text(text, encoding="utf-8-sig")
    assert run(f"deal --moves g.txt {given}") == run(f"deal {choice} --moves bare.txt")
    assert run(f"deal --moves g.txt {contrary}", status=2).startswith("Error: g.txt")


@pytest.mark.parametrize("choice", ["2 --variant vegas3 --draw 2", "--deal one.txt"])
def test_an_audits_json_is_a_saved_game(tmp_path, choice):
    told = run(f"audit {choice} --player simple --max-nodes 100 --json")
    (tmp_path / "g.json").write_text(told)
    again = json.loads(run("audit --moves g.json --max-nodes 100 --json --html page.html"))
    for key in ("seed", "deal", "rules", "trace", "score"):
        assert again[key] == json.loads(told)[key]
    assert "klondike play --moves g.json" in (tmp_path / "page.html").read_text()
    assert "another deal" in run("deal 3 --moves g.json", status=2)


def test_python_follows_the_heading(tmp_path):
    run("play 2 --variant turn3", typed=DRAWS)
    text, deal = (tmp_path / "g.txt").read_text(), api.deal(2)
    assert api.replay(deal, text) == api.replay(deal, ["draw"] * 3, "turn3")
    for start, variant, cause in [
        (deal, "turn1", "played at turn3"),
        (api.table(deal), None, "played at turn3"),
        (api.deal(3), None, "another deal"),
    ]:
        with pytest.raises(InputError, match=cause):
            api.replay(start, text, variant)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"draw": 1', '"draw": 0', "damaged"),
        ('"draw": 1', '"draw" 1', "heading of g.txt is not valid JSON"),
        ("\ndraw", "\n# A game of Klondike. Deal 3, at turn1", "holds 2 games"),
        ("# A game", "# My game", "has no heading to name its deal"),
        ("\ndraw", "\ndarw", "line 3: 'darw' is not a move"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, cause):
    run("play 2", typed=DRAWS)
    (tmp_path / "g.txt").write_text((tmp_path / "g.txt").read_text().replace(old, new, 1))
    assert cause in run("deal --moves g.txt", status=2)


@pytest.mark.parametrize(
    ("choice", "first"), [("3", "d 4"), ("2 --variant turn3", "d 4"), ("2", "8c 4")]
)
def test_saving_asks_before_it_replaces_another_game(tmp_path, choice, first):
    run("play 2", typed=DRAWS)
    before = (tmp_path / "g.txt").read_text()
    for answer in ("n", "", "d\ny", "q"):
        shown = run(f"play {choice}", typed=f"{first}\nsave g.txt\n{answer}\n")
        assert "g.txt holds another game (Deal 2, at turn1)" in shown
        assert (tmp_path / "g.txt").read_text() == before
    run(f"play {choice}", typed=f"{first}\nsave g.txt\ny\n")
    assert read_game(tmp_path / "g.txt").moves in (moves("draw " * 4), moves("8C:4"))


def test_a_game_is_saved_over_its_own_file_unasked(tmp_path):
    run("play 2", typed=DRAWS)
    run("play 2", typed="d 4\nsave g.txt\n")
    run("play --moves g.txt", typed="u\n8c 4\nsave g.txt\n")
    assert read_game(tmp_path / "g.txt").moves == moves("draw draw draw 8C:4")


def test_saving_never_replaces_a_file_that_is_no_saved_game(tmp_path):
    assert "not a saved game, so it is left alone" in run("play 2", typed="save bare.txt\ny\n")
    assert (tmp_path / "bare.txt").read_text() == "draw 3 times"


def test_a_move_may_be_repeated_amid_a_long_run_of_spaces(tmp_path):
    (tmp_path / "moves").write_text(f"draw 2 times,{' ' * 10**6}KS:2.")
    assert read_game(tmp_path / "moves").moves == moves("draw draw KS:2")


@pytest.mark.parametrize(
    "text",
    [
        "1. 10c : 4\r\n2. DRAW # why not\r\n",
        "T♣:4,\u00a0draw",
        '{"moves": ["TC:4", \u201cdraw\u201d]}',
    ],
)
def test_move_files_as_people_write_them(tmp_path, text):
    for encoding in ("utf-8", "utf-16"):
        (tmp_path / "moves").write_text(text, encoding=encoding)
        assert read_game(tmp_path / "moves").moves == moves("TC:4 draw")
