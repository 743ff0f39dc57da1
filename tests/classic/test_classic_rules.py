"""The compiled classic rules against the referee and against other programs' deals."""

import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from helpers import DATA, deal_from_data, rules_of
from klondike._classic.bridge import deal_rows, moves_from, position_under
from klondike._classic.openings import inspect_openings
from klondike._classic.position import MOST_MOVES, lay_out, make
from klondike._classic.shuffle import shuffle
from klondike._deals.solvitaire import LAST_SEED, deal_from_seed
from klondike._game.cards import CARD_NUMBERS
from klondike._game.moves import FOUNDATION, MOVE_NUMBERS, trace_of
from klondike._game.opening import opening_of
from klondike._game.sight import Sight
from klondike._game.table import RefereeTable
from packed_moves import legal_moves
from sizes import sizes


def bits(cards):
    return sum(1 << CARD_NUMBERS[card] for card in cards)


def test_deals_are_solvitaires():
    rows = map(json.loads, (DATA / "layouts.jsonl").read_text().splitlines())
    known = {int(r["seed"]): deal_from_data(r) for r in rows if r["numbering"] == "solvitaire"}
    assert len(known) > 2
    assert [deal_from_seed(seed) for seed in known] == list(known.values())
    assert (shuffle(np.array(list(known))) == deal_rows(known.values())).all()


def test_both_shuffles_agree_across_the_range():
    seeds = [0, LAST_SEED, *random.Random(1).sample(range(LAST_SEED), 300)]
    assert (shuffle(np.array(seeds)) == deal_rows(map(deal_from_seed, seeds))).all()


def test_both_shuffles_agree_when_a_draw_is_rejected():
    seed = 5257882
    outputs = np.random.RandomState(seed).randint(2**32, size=51, dtype=np.uint32).tolist()
    assert any(out // (2**32 // (52 - k)) >= 52 - k for k, out in enumerate(outputs))
    assert (shuffle(np.array([seed])) == deal_rows([deal_from_seed(seed)])).all()


def test_opening_facts_equal_the_referees():
    rows = inspect_openings(shuffle(np.arange(2000)))
    assert rows.tolist() == [tuple(opening_of(deal_from_seed(seed))) for seed in range(2000)]
    assert rows.unplayable_turn3.any()


@pytest.mark.parametrize("returns", [True, False])
@pytest.mark.parametrize("passes", [None, 1, 3])
@pytest.mark.parametrize("draw", range(1, 8))
@sizes("moves", 100, 300)
def test_kernels_and_referee_agree_under_random_play(draw, passes, returns, moves):
    random_state = random.Random(f"{draw} {passes} {returns}")
    listed = np.zeros(MOST_MOVES, np.int64)
    for scoring in ("standard", "vegas", "basic"):
        rules, deal = (
            rules_of(draw, passes, returns, scoring),
            deal_from_seed(random_state.getrandbits(32)),
        )
        table, position = RefereeTable(deal, rules), position_under(rules, Sight())
        view = position.visible
        lay_out(position, deal_rows([deal])[0])
        for _ in range(moves):
            legal = table.legal_moves()
            ours = moves_from(listed[: legal_moves(view, listed)])
            assert sorted(map(str, ours)) == sorted(map(str, legal))
            if not legal:
                break
            # A lean towards the foundations takes games deep enough to empty columns.
            weights = [4 if getattr(move, "to", None) == FOUNDATION else 1 for move in legal]
            (move,) = random_state.choices(legal, weights)
            table.play(move)
            make(position, MOVE_NUMBERS[move])
            assert list(view.runs) == [bits(column.face_up) for column in table.columns]
            assert list(view.face_down) == [len(column.face_down) for column in table.columns]
            assert view.waste_top == bits(table.waste[-1:])
            assert view.home == sum(map(bits, table.foundations.values()))
            assert (position.score, view.passes) == (table.score, table.passes)
        assert position["trace"] == trace_of(table.moves)


PLAY_EVERYONE = """
import numpy as np
from helpers import RELATIVES, VARIANTS
from klondike._general.bridge import shuffle_for
from klondike._general.solver.solver import ColumnSolver
from klondike._classic.openings import inspect_openings
from klondike._classic.shuffle import shuffle
from klondike._players.catalogue import MAIN_PLAYERS
from klondike._players.games import play_games
from klondike._players.games import _play_guide
from klondike._classic.solver.solver import Solver

deals = shuffle(np.arange(100))
inspect_openings(deals)
for rules in VARIANTS.values():
    print(Solver(rules, 2000, 1).solve_deals(deals)["nodes"].sum())
    for player in MAIN_PLAYERS:
        if player.effort:
            print(play_games(deals[:2], rules, player.at_effort(3), 0)["trace"].sum())
        elif player.can_play(rules):
            print(play_games(deals, rules, player, 0)["trace"].sum())
for rules in (*RELATIVES.values(), VARIANTS["vegas3"]):
    deals = shuffle_for(rules.patience, np.arange(30))
    print(ColumnSolver(rules, 3000, 1).solve_deals(deals)["nodes"].sum())
    print(play_games(deals, rules, MAIN_PLAYERS[0], 0)["trace"].sum())
print(sum(_play_guide.stats.cache_hits.values()))
"""


@pytest.mark.certifying
def test_no_kernel_reads_out_of_bounds_and_a_warm_cache_gives_the_same_games():
    def run(**settings):
        environment = os.environ | {"PYTHONPATH": str(DATA.parent)} | settings
        command = [sys.executable, "-c", PLAY_EVERYONE]
        return subprocess.check_output(command, env=environment, text=True).split()

    # Unoptimised code compiles sooner, and must play the same games.
    checked, first, warm = run(NUMBA_BOUNDSCHECK="1", NUMBA_OPT="0"), run(), run()
    assert checked[:-1] == first[:-1] == warm[:-1]
    assert warm[-1] == "1"
