"""Auditing one deal, and playing it in the terminal."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from helpers import ROOT, VARIANTS, klondike, moves
from klondike._audit.saved_games import read_game
from klondike._audit.terminal import Sitting
from klondike._best_play.losses import find_blame
from klondike._classic.solver.solver import Solver
from klondike._deals.choice import numbered_deal, position_in_file
from klondike._deals.forms.piles import write_text
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.table import RefereeTable
from klondike._players.catalogue import SIMPLE
from klondike._players.games import play_game
from klondike._study.config import load_config

CONFIG, TURN3 = load_config(folder=ROOT), VARIANTS["turn3"]


def lost_games_on_winnable_deals(solver):
    for deal in map(deal_from_seed, range(1, 20)):
        game, opening = play_game(deal, TURN3, SIMPLE, 0), solver.solve(RefereeTable(deal, TURN3))
        if game.ending != "won" and opening.verdict == "winnable":
            yield deal, game.moves, opening


def test_the_fatal_move_is_the_first_that_loses_and_the_rescue_wins():
    solver, fatal_moves = Solver(TURN3), 0
    for deal, played, opening in lost_games_on_winnable_deals(solver):
        blame = find_blame(deal, played, solver, opening)
        assert replay(deal, TURN3, played[: blame.alive_after] + blame.rescue).won
        if blame.alive_after < len(played):
            after = replay(deal, TURN3, played[: blame.fatal_move])
            assert blame.fatal_move == blame.alive_after + 1
            assert solver.solve(after).verdict == "unwinnable"
            fatal_moves += 1
    assert fatal_moves > 5


def test_a_weak_solver_gives_a_span_that_holds_the_fatal_move():
    strong, weak, spans = Solver(TURN3), Solver(TURN3, 20), 0
    for deal, played, opening in lost_games_on_winnable_deals(strong):
        sure, unsure = (find_blame(deal, played, solver, opening) for solver in (strong, weak))
        assert unsure.alive_after <= sure.alive_after < (unsure.lost_after or len(played) + 1)
        spans += unsure.fatal_move is None and sure.fatal_move is not None
    assert spans > 0


def test_the_whole_story(tmp_path):
    text = klondike("audit", 2, "--variant", "turn3", "--effort", 0, cwd=tmp_path)
    for part in (
        "Aces face down: 3",
        "greedy (memory)",
        "After move 13, KD:1",
        "Verdict: winnable",
    ):
        assert part in text
    assert "No record of this deal is stored" in text
    assert "Verdict: unwinnable" in klondike("audit", 1, "--effort", 0, cwd=tmp_path)


def test_the_solvers_line_wins(tmp_path):
    told = json.loads(klondike("audit", 2, "--player", "solver", "--json", cwd=tmp_path))
    assert (told["verdict"], told["won"], told["cards_home"]) == ("winnable", True, 52)
    assert replay(deal_from_seed(2), VARIANTS["turn1"], moves(" ".join(told["moves"]))).won


def test_a_game_played_in_the_terminal_is_saved_and_judged(tmp_path):
    typed = "8c\n9C 5\n2d f\n\nundo\nsave my game.txt\nquit\n"
    shown = klondike("play", 2, cwd=tmp_path, typed=typed)
    assert "2D:F is illegal: its foundation needs AD next" in shown
    assert "Score 10   Moves 2" in shown
    told = json.loads(klondike("audit", 2, "--moves", "my game.txt", "--json", cwd=tmp_path))
    assert (told["moves"], told["still_winnable"]) == (["8C:4", "9C:5"], True)
    (tmp_path / "bare").write_text("8C:4")
    refusal = klondike("audit", 3, "--moves", "bare", cwd=tmp_path, status=2)
    assert "move 1, 8C:4, is illegal" in refusal


def sitting_at(seed, variant):
    return Sitting(numbered_deal(seed), CONFIG, variant, 0, [])


def test_accepting_the_solvers_hints_wins():
    sitting = sitting_at(2, "turn3")
    assert "once no column has a face-down card" in sitting.answer("finish")
    assert "no hint" in sitting.answer("y")
    while "went home" not in sitting.answer("finish"):
        assert "wins from here" in sitting.answer("solver")
        assert "no hint" not in sitting.answer("y")
    assert sitting.table.won
    sitting.answer("restart")
    assert sitting.table.moves == []
    sitting.answer("undo")
    assert sitting.table.won


def test_a_hint_has_its_chance_and_can_be_typed_back_or_accepted():
    typing, accepting, hints = sitting_at(3, "turn1"), sitting_at(3, "turn1"), []
    for _ in range(6):
        hints.append(typing.answer("hint"))
        assert re.match(r"The planner, which knows only what you can, gives \d+% to win", hints[-1])
        typing.answer(re.search("It plays: (.*)", hints[-1])[1])
        assert accepting.answer("h") == hints[-1]
        accepting.answer("y")
        assert typing.table.moves == accepting.table.moves
    assert "It plays: draw 24 times." in hints[0]
    assert ["24 new cards of the stock" in hint for hint in hints] == [True] + [False] * 5
    assert len(typing.table.moves) > 30


def test_a_hint_does_not_read_the_stock_in_a_file(tmp_path):
    (tmp_path / "deal").write_text(write_text(Position.of(deal_from_seed(2))))
    shown = klondike("play", "--deal", tmp_path / "deal", "--effort", 0, typed="h\n")
    assert "It plays: draw 24 times." in shown


def test_a_typed_line_is_made_whole_or_not_at_all_and_undone_whole():
    sitting = sitting_at(2, "turn1")
    assert "Drawn: 8D 4D 7H" in sitting.answer("d 10")
    for refused in ("draw 2 times, KS:F", "d 0", "d x", "undo 3", "hint me"):
        sitting.answer(refused)
        assert sitting.table.moves == moves("draw " * 10)
    sitting.answer("d 15, 8c 4")
    assert sitting.table.moves == moves("draw " * 24 + "redeal 8C:4")
    assert sitting.answer("u") == "Took back draw 14 times, redeal, 8C:4."
    assert max(map(len, sitting.answer("help").splitlines())) < 80


def test_play_shows_suits_as_symbols_and_survives_a_closed_input():
    closed = f"{shlex.quote(sys.executable)} -m klondike play 2 <&-"
    assert "8\u2660" in subprocess.check_output(closed, shell=True, encoding="utf-8")
    assert " 8S " in klondike("play", 2, typed="", env={"PYTHONIOENCODING": "ascii"})


def test_a_refused_move_is_explained_as_at_the_card_table():
    said = sitting_at(2, "turn3").answer("5h 2")
    assert said.endswith("fit on 8S. Columns go down one rank at a time, in alternate colours.")


@pytest.mark.parametrize("typed", ["solver", "hint"])
def test_a_hints_solver_keeps_to_the_configs_memory(tmp_path, typed):
    columns = "".join(f"Column {number}:\n" for number in range(2, 8))
    (tmp_path / "end").write_text(f"Column 1: KS\n{columns}Stock:\nHome: QS KH KD KC")
    chosen = position_in_file(tmp_path / "end", None, TURN3)
    assert "KS:F" in Sitting(chosen, CONFIG, "turn3", 0, []).answer(typed)
    too_much = CONFIG.model_copy(update={"solver_memory_mb": 2**40})
    assert "solver_memory_mb is more" in Sitting(chosen, too_much, "turn3", 0, []).answer(typed)


@pytest.mark.parametrize("command", ["audit", "play"])
def test_a_file_name_cannot_steer_the_terminal(tmp_path, command):
    name = "[red]x:smile:\x1b[2J.txt"
    (tmp_path / name).write_text(klondike("deal", 1))
    assert "[red]x:smile:\\x1b[2J.txt" in klondike(
        command, "--deal", name, "--effort", 0, cwd=tmp_path, typed=""
    )


def test_a_game_is_not_lost_to_a_bad_file_name_or_a_hasty_q(tmp_path):
    shown = klondike("play", 2, cwd=tmp_path, typed="d\nq\nsave ~nobody-here/a\nq\nd\n")
    assert shown.count("This game is not saved") == 1
    assert "Moves 2" not in shown
    assert read_game(tmp_path / "~nobody-here/a").moves == moves("draw")


def test_a_file_name_may_start_like_a_negative_seed(tmp_path):
    (tmp_path / "-1.txt").write_text(klondike("deal", 2))
    assert "8S" in klondike("deal", "--deal", "-1.txt", cwd=tmp_path)
