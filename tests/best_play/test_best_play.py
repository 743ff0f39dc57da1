"""The most cards home and the fewest moves, against other programs and exhaustive search."""

from dataclasses import replace

import pytest

import best_positions
import plain_search
from best_positions import GROUPS
from helpers import DATA, RELATIVES, VARIANTS, read_csv, rules_of
from klondike._best_play.goals import pursue, solver_under
from klondike._best_play.shortener import length_of, shortest_line
from klondike._classic.solver.solver import Solver
from klondike._classic.solver.start import Pruning
from klondike._deals.files import parse_positions
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import replay
from klondike._game.rules import Build, Spaces, payoff
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Goal
from klondike._general.solver.solver import ColumnSolver
from klondike._general.solver.state import ColumnPruning
from sizes import sizes

PUBLISHED = read_csv(DATA / "fewest-moves.csv")


def dealt(seed, rules):
    return RefereeTable(deal_from_seed(seed, rules.patience), rules)


def published(row):
    passes = None if row["passes"] == "unlimited" else int(row["passes"])
    rules = rules_of(int(row["draw"]), passes, row["returns"] == "true")
    return RefereeTable(parse_positions(row["deal"])[0], rules)


def after(table, moves):
    table = table.copy()
    for move in moves:
        table.play(move)
    return table


def refereed(goal, solver, table, memory_mb=64):
    """Its value and bound, once the referee has replayed its line and counted."""
    best = pursue(goal, solver, table, memory_mb)
    moves = best.result.moves()
    end = after(table, moves)
    assert end.won == (best.result.verdict == "winnable")
    length = sum(move != "redeal" for move in moves) if end.won else None
    assert best.value == (end.cards_home if goal is Goal.MOST_HOME else length)
    return best.value, best.bound


@pytest.mark.parametrize("variant", ["vegas1", "vegas3"])
@sizes("every", 5, 1)
def test_the_most_cards_home_equal_a_separate_searchs(variant, every):
    solver = Solver(VARIANTS[variant])
    for row in read_csv(DATA / "most-home.csv")[::every]:
        if row["variant"] == variant:
            best = pursue(Goal.MOST_HOME, solver, dealt(int(row["seed"]), solver.rules), 64)
            assert best.value == best.bound == int(row["cards_home"]), row


@pytest.mark.parametrize("goal", [Goal.MOST_HOME, Goal.FEWEST_MOVES])
@sizes("every", 6, 1)
def test_late_positions_agree_with_exhaustive_search(goal, every):
    positions = [each for group in GROUPS for each in best_positions.stored(goal, group, every)]
    assert len(positions) * every >= (2500 if goal is Goal.MOST_HOME else 400)
    for table, truth in positions:
        found = refereed(goal, best_positions.solver(table.rules), table)
        assert found == (truth, truth), (table.rules, table.position)


@pytest.mark.parametrize("goal", [Goal.MOST_HOME, Goal.FEWEST_MOVES])
@sizes("every", 4, 1)
def test_the_stored_values_are_the_exhaustive_searchs(goal, every):
    search = getattr(plain_search, goal.name.lower())
    for group in GROUPS[::every]:
        table, value = next(best_positions.stored(goal, group))
        assert search(table, 2000) == value


@pytest.mark.parametrize("rules", [rules_of(1, 1), rules_of(3, 2, False), rules_of(3), rules_of()])
@sizes("deals", 5, 15)
def test_no_pruning_rule_and_neither_solver_changes_the_most_cards_home(rules, deals):
    others = [ColumnSolver(rules, 4000, 16), *(Solver(rules, 4000, 16, ~rule) for rule in Pruning)]
    solver, compared = Solver(rules, 4000, 16), 0
    lost = (seed for seed in range(1000) if solver.solve(dealt(seed, rules)).verdict != "winnable")
    for table in (dealt(next(lost), rules) for _ in range(deals)):
        ours = refereed(Goal.MOST_HOME, solver, table)
        for theirs in (pursue(Goal.MOST_HOME, other, table, 16) for other in others):
            assert max(ours[0], theirs.value) <= min(ours[1], theirs.bound)
            compared += ours[0] == ours[1] and theirs.value == theirs.bound
    assert compared > 4 * deals


@pytest.mark.parametrize("budget", [1, 20, 300])
def test_a_small_budget_gives_a_range_that_holds_the_most_cards_home(budget):
    solver, unproved = Solver(VARIANTS["vegas3"], budget), 0
    for row in [row for row in read_csv(DATA / "most-home.csv") if row["variant"] == "vegas3"][:60]:
        best = pursue(Goal.MOST_HOME, solver, dealt(int(row["seed"]), solver.rules), 64)
        assert best.value <= int(row["cards_home"]) <= best.bound
        assert best.result.nodes <= budget
        assert (best.result.verdict == "unwinnable") == (best.bound < 52)
        unproved += best.value < best.bound
    assert unproved


@sizes("every", 9, 3)
def test_short_lines_are_near_the_published_lengths_and_no_bound_passes_one(every):
    ratios = []
    for row in PUBLISHED[::every]:
        table = published(row)
        win = solver_under(table.rules, 10**7).solve(table).moves()
        line, bound, *_ = shortest_line(table, win, 2000, 16)
        assert after(table, line).won
        assert 76 - 16 * (table.rules.draw == 3) < bound <= int(row["length"]), row
        ratios.append(length_of(line) / int(row["length"]))
    assert sum(ratios) / len(ratios) < 1.03


def test_proved_lengths_equal_the_published_ones():
    proved = 0
    for row in PUBLISHED[1:40:3]:
        table = published(row)
        length, bound = refereed(Goal.FEWEST_MOVES, solver_under(table.rules, 150_000), table)
        assert bound <= int(row["length"]) <= length
        proved += length == bound
    assert proved >= 2


HOUSE = [
    replace(rules_of(3), build=Build.ANY_SUIT, spaces=Spaces.ANY),
    replace(rules_of(1, 2), spaces=Spaces.ANY),
]


@pytest.mark.parametrize("rules", [rules_of(), rules_of(3), *RELATIVES.values(), *HOUSE], ids=str)
@sizes("deals", 3, 6)
def test_no_pruning_changes_the_fewest_moves_from_the_middle_of_a_game(rules, deals):
    solver, compared = solver_under(rules, 20_000), 0
    for seed in range(deals):
        table = dealt(seed, rules)
        line = pursue(Goal.WIN, solver, table, 64).result.moves()
        if line:
            assert after(table, line).won
            table, win = after(table, line[:-45]), line[-45:]
            on, off = (shortest_line(table, win, 20_000, 64, *p) for p in ((), [ColumnPruning(0)]))
            assert max(on.bound, off.bound) <= min(length_of(on.moves), length_of(off.moves))
            compared += 1
    assert compared


def test_too_little_memory_leaves_a_length_unproved_but_right():
    row = PUBLISHED[1]
    table = published(row)
    length, bound = refereed(Goal.FEWEST_MOVES, solver_under(table.rules, 10**9), table, 1)
    assert bound < int(row["length"]) <= length


@pytest.mark.parametrize("goal", Goal)
def test_a_game_that_is_won_or_plays_itself(goal):
    rules = VARIANTS["vegas3"]
    solver, deal = Solver(rules), deal_from_seed(2)
    line = pursue(Goal.WIN, solver, RefereeTable(deal, rules), 64).result.moves()
    for left in (0, 2):
        best = pursue(goal, solver, replay(deal, rules, line[: len(line) - left]), 64)
        assert len(best.result.moves()) == left
        assert best.value == best.bound == {Goal.MOST_HOME: 52, Goal.FEWEST_MOVES: left}.get(goal)


def test_only_a_stake_that_pays_by_the_card_has_a_payoff():
    vegas = VARIANTS["vegas1"].scoring
    assert (payoff(vegas, 0), payoff(vegas, 52)) == (-52, 208)
    assert payoff(VARIANTS["turn1"].scoring, 52) is None
    assert payoff(replace(vegas, redeal=-10), 52) is None
