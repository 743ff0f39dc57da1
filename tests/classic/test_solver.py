"""The solver against other solvers, against exhaustive search, and against itself unpruned."""

import json
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import klondike as api
import late_positions
import plain_search
from helpers import DATA, VARIANTS, deal_from_data, read_csv, rules_of
from klondike._best_play.goals import most_home, short_moves
from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver
from klondike._classic.solver.start import ALL_PRUNING, Pruning
from klondike._deals.files import parse_positions
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import FOUNDATION, CardMove
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from late_positions import table_from
from plain_search import can_win
from sizes import sizes

LATE = list(late_positions.stored())
HASTES = [("turn1", 3), ("turn3", 3), ("turn3", 2), ("turn3", 1)]
AWKWARD = json.loads((DATA / "awkward-deals.json").read_text())


def verdicts(solver, seeds):
    return [list(Verdict)[index] for index in solver.solve_deals(shuffle(np.array(seeds))).verdict]


def judged(solver, table):
    """The verdict, once the referee has replayed any win."""
    solution = solver.solve(table)
    if solution.verdict is Verdict.WINNABLE:
        played = table.copy()
        for move in solution.moves():
            played.play(move)
        assert played.won
    return solution.verdict


@pytest.mark.parametrize(("variant", "winnable"), [("turn1", 8989), ("turn3", 8131)])
@sizes("deals", 2000, 10_000)
def test_verdicts_equal_lonelybots(variant, winnable, deals):
    ours = verdicts(Solver(VARIANTS[variant]), range(1, deals + 1))
    theirs = [row[variant] for row in read_csv(DATA / "lonelybot-verdicts.csv")]
    assert ours == theirs[:deals]
    assert theirs.count(Verdict.WINNABLE) == winnable


@pytest.mark.parametrize("variant", ["vegas1", "vegas3-one-pass", "turn3-no-return"])
def test_verdicts_equal_solvitaires(variant):
    rows = [row for row in read_csv(DATA / "solvitaire-verdicts.csv") if row["variant"] == variant]
    ours = verdicts(Solver(VARIANTS[variant]), [int(row["seed"]) for row in rows])
    assert ours == [row["verdict"] for row in rows]


@pytest.mark.parametrize(
    ("deal", "variant", "verdict"),
    [
        (deal_from_data(AWKWARD["must return a card"]), "turn1", "winnable"),
        (deal_from_data(AWKWARD["must return a card"]), "turn3", "winnable"),
        (deal_from_data(AWKWARD["hard at Turn 1"]), "turn1", "winnable"),
        (deal_from_data(AWKWARD["hard at Turn 1"]), "turn3", "unwinnable"),
        (api.deal(8721, numbering="klondike-solver"), "turn3", "winnable"),
        (api.deal(39209, numbering="klondike-solver"), "turn1", "winnable"),
        (api.deal(39209, numbering="klondike-solver"), "turn3", "winnable"),
        (api.deal(815, numbering="greenfelt"), "turn3", "winnable"),
    ],
)
def test_deals_that_tripped_other_programs(deal, variant, verdict):
    assert judged(Solver(VARIANTS[variant]), RefereeTable(deal, VARIANTS[variant])) == verdict


@pytest.mark.parametrize(
    "pruning", [ALL_PRUNING, *(~rule for rule in Pruning), Pruning.KNOWN_LOSSES], ids=str
)
@sizes("every", 5, 1)
def test_late_positions_agree_with_exhaustive_search(pruning, every):
    solver_under = cache(lambda rules: Solver(rules, 10**6, 1, pruning))
    for table, row in LATE[:: every if pruning == ALL_PRUNING else 3 * every]:
        truth = "winnable" if row["winnable"] == "1" else "unwinnable"
        assert judged(solver_under(table.rules), table) == truth, row


def test_the_late_positions_are_a_fair_trial():
    rows = [row for _, row in LATE]
    assert len(rows) >= 3000
    assert sum(row["winnable"] == "0" for row in rows) > len(rows) / 3
    one_more_pass = Counter(
        lost["passes"]
        for lost, won in pairwise(rows)
        if (lost["number"], lost["winnable"], won["winnable"]) == (won["number"], "0", "1")
        and int(won["passes"]) == int(lost["passes"]) + 1
    )
    assert one_more_pass.total() >= 300
    assert one_more_pass["2"] >= 25


@sizes("positions", 25, 100)
def test_the_stored_verdicts_are_the_exhaustive_searchs(positions):
    for table, row in random.Random(0).sample(LATE, positions):
        assert can_win(table, late_positions.MOST_POSITIONS) == (row["winnable"] == "1")


# 7H can go home at once, but it is the only way to reach 8S once 7S has gone.
KEY_CARD = table_from(rules_of(3, returns=False), "KH TH 9H 8H KS TS/9S", "QH", "JS JH 7S QS 8S 7H")
TRAPS = {
    plain_search.force_safe_stock_cards_home: KEY_CARD,
    plain_search.force_the_last_two_stock_cards_home: KEY_CARD,
    plain_search.forget_the_last_card: table_from(rules_of(3, returns=False), "/", "QS KS"),
    plain_search.never_come_straight_back: RefereeTable(
        deal_from_data(AWKWARD["must return a card"]), rules_of(3, 1)
    ),
    plain_search.forget_the_passes: table_from(
        rules_of(2, 2, returns=False),
        "/8S|9S/TC|7S JS/8C|9C/QD|/JC|6C/TS|8D/7C",
        "KD KC 9D",
        "7D JD QC KS QS TD",
    ),
    # 6H must stay, to take a black five back for 4D.
    plain_search.force_home_once_children_are: table_from(
        rules_of(3, 1),
        "/6H|6C/8C|7C 6S/8S|7S 7H 8H/TC|9C 9S 9H TH/TS|5D 6D 7D 8D JC/QC|JS JH QS TD 9D 3D/4D",
        "JD QD KD QH KH KS KC",
    ),
}


@pytest.mark.parametrize("rule", TRAPS)
def test_a_win_that_each_unsound_rule_would_lose_is_found(rule):
    assert can_win(TRAPS[rule], 5000, rule) is False
    assert judged(Solver(TRAPS[rule].rules), TRAPS[rule]) == "winnable"


@pytest.mark.parametrize("rule", Pruning)
@sizes("count", 30, 100)
def test_no_pruning_rule_changes_a_verdict_on_whole_deals(rule, count):
    fewer_nodes = compared = 0
    for draw, passes, returns in [(1, None, True), (1, 2, False), (3, None, False), (3, 3, True)]:
        rules, deals = rules_of(draw, passes, returns), shuffle(np.arange(50_000, 50_000 + count))
        on, off = (Solver(rules, 10_000, 16, p).solve_deals(deals) for p in (ALL_PRUNING, ~rule))
        decided = (on.verdict != 0) & (off.verdict != 0)
        assert (on.verdict == off.verdict)[decided].all()
        compared += decided.sum()
        fewer_nodes += (on.nodes < off.nodes).sum()
    assert compared > 1.5 * count
    assert fewer_nodes > 0


@pytest.mark.parametrize(("variant", "ranks"), HASTES)
def test_no_pruning_rule_changes_a_verdict_of_the_hasty_solver(variant, ranks):
    rules, seeds = VARIANTS[variant], range(50_000, 50_150)
    hasty = Solver(rules, 20_000, hurried_ranks=ranks)
    ours, free = verdicts(hasty, seeds), verdicts(Solver(rules), seeds)
    assert 0 < list(zip(ours, free, strict=True)).count(("unwinnable", "winnable")) < 15
    for rule in Pruning:
        others = verdicts(Solver(rules, 3000, 16, ~rule, hurried_ranks=ranks), seeds)
        decided = Counter(pair for pair in zip(ours, others, strict=True) if "unknown" not in pair)
        assert set(decided) == {("winnable", "winnable"), ("unwinnable", "unwinnable")}, rule
        assert decided.total() >= 40, rule


@pytest.mark.parametrize(("variant", "ranks"), HASTES)
def test_the_hasty_solver_builds_no_card_while_a_low_one_could_go_home(variant, ranks):
    hasty, builds = Solver(VARIANTS[variant], 20_000, hurried_ranks=ranks), 0
    for seed in range(50_000, 50_040):
        table = RefereeTable(deal_from_seed(seed), hasty.rules)
        for move in hasty.solve(table).moves():
            if isinstance(move, CardMove) and move.to != FOUNDATION:
                assert move.card not in table.foundations[move.card.suit][:ranks]
                column = table.column_showing(move.card)
                is_slide = column and move.card != column.face_up[0]  # which uncovers a card
                assert is_slide or not low_cards_at_hand(table, ranks)
                builds += 1
            table.play(move)
    assert builds > 500


def test_the_hasty_solver_can_keep_a_three_waiting_under_a_two_from_the_stock():
    (position,) = parse_positions("""
        Column 1: KC QH JC TH 9C 8H 7C 6H 5C 4H
        Column 2: [AS] 3D
        Column 3: KS QD JS TD 9S 8D 7S
        Column 4: KH QS
        Column 5: KD QC JD TC 9D
        Column 6: TS
        Column 7: [3C AC AH 2H 2D] JH
        Stock: 2C 2S 3H 3S 4C 4S 4D 5H 5S 5D 6C 6S 6D 7H 7D 8C 8S 9H
        Foundations: AD
    """)
    rules = VARIANTS["turn1"]
    assert Solver(rules, hurried_ranks=3).solve(RefereeTable(position, rules)).verdict == "winnable"


@pytest.mark.parametrize("variant", ["turn1", "vegas1"])
def test_the_most_cards_home_may_need_a_move_that_can_be_undone(variant):
    """4C moves off 5D, so that 5D and 6D go home in the place of 5H alone."""
    (position,) = parse_positions("""
        Column 1: 6C 5H
        Column 2: [3C] 6S 5D 4C
        Column 3: [3S 4S] 7C 6D
        Column 4: [5C 5S 6H] KC
        Column 5: [7H 7D 8H 8D] KS
        Column 6: [7S 8C 8S 9H 9D] KH
        Column 7: [QC QS QH QD JC JS] KD
        Stock: 9C 9S TC TH TS TD JH JD
        Foundations: 4H 4D 2C 2S
    """)
    rules = VARIANTS[variant]
    best = most_home(Solver(rules), RefereeTable(position, rules))
    assert (best.value, best.bound) == (14, 14)
    assert replay(position, rules, best.result.moves()).cards_home == 14


def low_cards_at_hand(table, ranks):
    """Those that could go home from a column's top, or from any third or last stock card."""
    stock, draw = [*table.waste, *table.stock[::-1]], table.rules.draw
    cards = [card for column in table.columns for card in column.face_up[-1:]]
    cards += [*stock[draw - 1 :: draw], *stock[-1:]]
    return [card for card in cards if card.rank == len(table.foundations[card.suit]) + 1 <= ranks]


@pytest.mark.parametrize("variant", VARIANTS)
@sizes("deals", 40, 150)
def test_wins_replay_and_a_short_line_is_shorter(variant, deals):
    solver = Solver(VARIANTS[variant], 20_000)
    tables = (RefereeTable(deal_from_seed(seed), solver.rules) for seed in range(1, deals))
    won = [table for table in tables if judged(solver, table) == "winnable"]
    for table in won[:2]:
        found = solver.solve(table)
        short = short_moves(table, found)
        assert replay(table.start, table.rules, short).won
        assert len(short) < len(found.moves())
    assert won


def test_a_budget_gives_unknown_or_the_very_record_of_a_larger_one():
    deals = shuffle(np.arange(1, 400))
    ample = Solver(VARIANTS["turn3"]).solve_deals(deals)
    for budget in (1, 30, 500):
        rows = Solver(VARIANTS["turn3"], budget).solve_deals(deals)
        within = ample.nodes <= budget
        assert rows[within].tolist() == ample[within].tolist()
        assert set(rows[~within].tolist()) == {(0, budget, 0)}


def test_a_full_table_gives_no_wrong_verdict():
    reference = read_csv(DATA / "lonelybot-verdicts.csv")[:300]
    ours = verdicts(Solver(VARIANTS["turn3"], 30_000, memory_mb=0), range(1, 301))
    assert all(v in (row["turn3"], "unknown") for v, row in zip(ours, reference, strict=True))
    assert 0 < ours.count("unknown") < 60


LONG_SOLVE = """
import numpy as np
from helpers import VARIANTS
from klondike._classic.shuffle import shuffle
from klondike._classic.solver.solver import Solver

solver, deals = Solver(VARIANTS["turn3-no-return"]), shuffle(np.full(1000, 5528))
solver.solve_deals(shuffle(np.arange(2)))
print(flush=True)
solver.solve_deals(deals)
"""


def test_ctrl_c_stops_a_solve_that_would_take_hours():
    with subprocess.Popen(
        [sys.executable, "-c", LONG_SOLVE],
        cwd=DATA.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as solving:
        try:
            solving.stdout.readline()
            time.sleep(0.5)
            solving.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in solving.communicate(timeout=15)[1]
        finally:
            solving.kill()
