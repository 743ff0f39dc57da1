"""The general solver against peers, exhaustive search, the classic solver and itself."""

import json
import random
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

import family_positions
from family_positions import CELLS, GROUPS, PRUNINGS, disagreements, stored
from helpers import DATA, RELATIVES, VARIANTS, read_csv, rules_of
from klondike._best_play.goals import short_moves
from klondike._classic.solver.solver import Solver
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.bridge import shuffle_for, starts_at
from klondike._general.solver.forgiving import can_forgive
from klondike._general.solver.refining import begin_refining, new_refining, refine, winning_line
from klondike._general.solver.search import LOST, WON
from klondike._general.solver.slides import with_slides
from klondike._general.solver.solver import ColumnSolver
from klondike._general.solver.state import EVERY_RULE, ColumnPruning, problem_under
from klondike._stages.settings import SECOND_OPINION_NODES
from late_positions import stored as classic_positions
from plain_search import can_win
from sizes import sizes

GRID = {name: replace(rules_of(3), build=b, spaces=s) for name, (b, s) in CELLS.items()}


def verdicts(solver, seeds):
    rows = solver.solve_deals(shuffle_for(solver.rules.patience, np.array(seeds)))
    return [list(Verdict)[index] for index in rows.verdict]


def classic_verdicts(every):
    return [
        (table, "winnable" if row["winnable"] == "1" else "unwinnable")
        for table, row in list(classic_positions())[::-every]
    ]


def test_no_verdict_differs_from_solvitaires():
    groups = defaultdict(dict)
    for row in read_csv(DATA / "family-verdicts.csv"):
        rules = RELATIVES.get(row["game"]) or GRID[f"{row['build']} {row['spaces']}"]
        groups[rules][int(row["seed"])] = row["verdict"]
    assert len(groups) == 10
    for rules, theirs in groups.items():
        assert verdicts(ColumnSolver(rules, 10**6), list(theirs)) == list(theirs.values()), rules


@pytest.mark.parametrize("group", GROUPS)
@sizes("every", 40, 8)
def test_late_positions_agree_with_exhaustive_search(group, every):
    """A sample. Running family_positions.py tries them all."""
    positions = list(stored(group, every))
    assert not list(disagreements(positions, EVERY_RULE))
    for index, pruning in enumerate(PRUNINGS[1:]):
        assert not list(disagreements(positions[index :: len(PRUNINGS)], pruning))
    for table, verdict in random.Random(0).sample(positions, 4):
        assert can_win(table, family_positions.MOST_POSITIONS) == (verdict == "winnable")


def refined(table, random_state):
    """The forgiving search's own verdict and line, when it starts from any core."""
    problem = problem_under(table.rules, EVERY_RULE, {})
    search = new_refining(problem, 2**24)
    begin_refining(search, starts_at([table])[0])
    progress = search.progress
    progress.order[: progress.everything] = random_state.sample(
        range(progress.everything), progress.everything
    )
    progress.core = progress.on_trial = random_state.randint(0, progress.everything)
    result = refine(search, 10**5)
    if result == WON:
        assert replay(table.position, table.rules, with_slides(table, *winning_line(search))).won
    return {WON: "winnable", LOST: "unwinnable"}[result]


@pytest.mark.parametrize("group", [*CELLS, "yukon", "classic"])
@sizes("every", 12, 1)
def test_the_forgiving_search_alone_agrees_with_exhaustive_search(group, every):
    """The search of real columns would decide most of these before it began."""
    positions = classic_verdicts(every) if group == "classic" else stored(group, every)
    taken = [(table, verdict) for table, verdict in positions if can_forgive(table.rules)]
    random_state = random.Random(0)
    assert [refined(table, random_state) for table, _ in taken] == [verdict for _, verdict in taken]
    assert len({verdict for _, verdict in taken}) == 2


def test_the_forgiving_search_agrees_with_the_search_of_columns_on_whole_deals_of_yukon():
    rules, seeds, random_state = RELATIVES["yukon"], range(30_001, 30_041), random.Random(0)
    columns = ColumnSolver(rules, 3000, pruning=~ColumnPruning.FORGIVING)
    for seed, verdict in zip(seeds, verdicts(columns, seeds), strict=True):
        table = RefereeTable(deal_from_seed(seed, rules.patience), rules)
        assert verdict == "unknown" or refined(table, random_state) == verdict


def test_the_late_positions_are_a_fair_trial():
    for numbers in json.loads(family_positions.PATH.read_text()).values():
        assert len(numbers["unwinnable"]) >= max(500, len(numbers["winnable"]) / 2)


@sizes("every", 13, 3)
def test_it_agrees_where_a_pass_or_a_return_decides(every):
    assert not list(disagreements(classic_verdicts(every), EVERY_RULE))


@pytest.mark.parametrize("variant", ["turn1", "turn3", "turn3-no-return", "vegas1", "vegas3"])
@sizes("deals", 100, 300)
def test_it_agrees_with_the_classic_solver_on_whole_deals(variant, deals):
    rules, seeds = VARIANTS[variant], range(deals)
    pairs = list(
        zip(*(verdicts(s(rules, 3000), seeds) for s in (ColumnSolver, Solver)), strict=True)
    )
    decided = [pair for pair in pairs if "unknown" not in pair]
    assert all(ours == theirs for ours, theirs in decided)
    assert len(set(decided)) == 2
    assert len(decided) > deals / 3


@pytest.mark.parametrize("rule", ColumnPruning)
def test_no_pruning_rule_changes_a_verdict_on_whole_deals(rule):
    fewer_nodes = 0
    same_suit = replace(rules_of(1), build="same-suit", spaces="any")
    for rules in (*RELATIVES.values(), GRID["alternate-colours none"], same_suit):
        deals = shuffle_for(rules.patience, np.arange(20_001, 20_061))
        on, off = (ColumnSolver(rules, 1000, 16, p).solve_deals(deals) for p in (EVERY_RULE, ~rule))
        decided = (on.verdict != 0) & (off.verdict != 0)
        assert (on.verdict == off.verdict)[decided].all()
        fewer_nodes += (on.nodes < off.nodes).sum()
    assert fewer_nodes > 0


@pytest.mark.parametrize("rules", [*RELATIVES.values(), *GRID.values()], ids=str)
def test_a_win_comes_with_a_line_that_the_referee_replays(rules):
    solver, seeds = ColumnSolver(rules, 2000), range(2000 if rules.spaces == "none" else 60)
    found = (seed for seed in seeds if verdicts(solver, [seed]) == ["winnable"])
    table = RefereeTable(deal := deal_from_seed(next(found), rules.patience), rules)
    solution = solver.solve(table)
    verdicts(solver, [1, 2])  # a line outlives the search that found it
    assert replay(deal, rules, solution.moves()).won
    assert replay(deal, rules, short_moves(table, solution)).won
    assert not table.moves


def test_a_verdict_does_not_depend_on_the_budget_or_the_memory():
    rules = GRID["any-suit none"]
    deals = shuffle_for(rules.patience, np.arange(150))
    ample = ColumnSolver(rules, 20_000).solve_deals(deals)
    for budget in (1, 150, 1000):
        rows = ColumnSolver(rules, budget).solve_deals(deals)
        fits = ample.nodes <= budget
        assert rows[fits].tolist() == ample[fits].tolist()
        assert set(rows[~fits].tolist()) == {(0, budget, 0)}
    cramped = ColumnSolver(rules, 20_000, memory_mb=1).solve_deals(deals)
    decided = cramped.verdict != 0
    assert cramped[decided].tolist() == ample[decided].tolist()
    assert 0 < (~decided).sum() > (ample.verdict == 0).sum()


@pytest.mark.parametrize("variant", ["turn1", "turn3", "vegas1", "vegas3"])
def test_the_second_opinion_finds_most_wins(variant):
    rules = VARIANTS[variant]
    won = [s for s, v in enumerate(verdicts(Solver(rules, 3000), range(100))) if v == "winnable"]
    solver = ColumnSolver(rules, SECOND_OPINION_NODES)
    assert verdicts(solver, won).count("winnable") > len(won) / 2
