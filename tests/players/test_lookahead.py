"""`lookahead` against its page of rules and the referee, and the promise that it never peeks."""

import random
from dataclasses import replace

import numpy as np
import pytest

from helpers import GAMES, RELATIVES, VARIANTS, klondike, rules_of, with_unseen_places_shuffled
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import CardMove
from klondike._game.outcome import Ending, ending_fits, outcome_of, replay
from klondike._game.rules import Build, Spaces
from klondike._game.sight import USUAL_SIGHT, Shows, Sight
from klondike._game.table import RefereeTable
from klondike._general.bridge import shuffle_for
from klondike._players.catalogue import GUIDE, LOOKAHEAD, LOOKAHEAD_WITHOUT
from klondike._players.games import play_from, play_game, play_games
from klondike._players.own import play_own, seated_object
from klondike._report.figures.strategy import BETTER, example_table
from plain_lookahead import ByThePage
from sizes import sizes

TOP = Sight(Shows.TOP)
EVERY_GAME = {
    **{name: GAMES[name] for name in ("turn1", "turn3", "vegas1", "vegas3")},
    **{name: GAMES[name] for name in ("turn3-no-return", "turn3-top", "vegas3-top", "turn3-undo")},
    **{name: (rules, USUAL_SIGHT) for name, rules in RELATIVES.items()},
    "any-space": (replace(rules_of(3), spaces=Spaces.ANY), TOP),
    "same-suit": (replace(rules_of(2), build=Build.SAME_SUIT, spaces=Spaces.ANY), USUAL_SIGHT),
    "any-suit": (replace(rules_of(4, 2), build=Build.ANY_SUIT, spaces=Spaces.NONE), USUAL_SIGHT),
    "double-vegas": (replace(VARIANTS["vegas3"], game="double"), TOP),
}


def by_the_page(deal, rules, sight, **changes):
    table = RefereeTable(deal, rules, sight)
    play_own(table, seated_object(ByThePage(**changes)), 0)
    return table.moves


@pytest.mark.parametrize("name", EVERY_GAME)
@sizes("deals", 1, 25)
def test_a_player_written_from_the_page_plays_the_same_games(name, deals):
    rules, sight = EVERY_GAME[name]
    longest = 2 if rules.game == "double" else 4  # plain Python is slow there
    for seed in range(1, deals + 1):
        deal, player = deal_from_seed(seed, rules.patience), LOOKAHEAD.at_effort(longest)
        expected = by_the_page(deal, rules, sight, longest=longest)
        assert play_game(deal, rules, player, 0, sight).moves == expected


@pytest.mark.parametrize(("rule", "player"), list(enumerate(LOOKAHEAD_WITHOUT.values(), 1)))
def test_each_rule_is_switched_off_by_its_number_on_the_page(rule, player):
    rules, player = VARIANTS["turn3"], player.at_effort(3)
    deals = shuffle_for(rules.patience, np.arange(20))
    ours, whole = (
        play_games(deals, rules, p, 0)["trace"] for p in (player, LOOKAHEAD.at_effort(3))
    )
    deal = deal_from_seed(int(np.flatnonzero(ours != whole)[0]))
    expected = by_the_page(deal, rules, USUAL_SIGHT, longest=3, without=rule)
    assert play_game(deal, rules, player, 0).moves == expected


def test_it_chooses_as_the_worked_example_says():
    shown = example_table()
    table = RefereeTable(shown.start.filled_with(shown.start.unnamed), shown.rules)

    def first_card(player):
        return next(m.card for m in play_from(table, player, 0).moves if isinstance(m, CardMove))

    assert first_card(LOOKAHEAD) == BETTER
    assert first_card(list(LOOKAHEAD_WITHOUT.values())[6]) != BETTER


@pytest.mark.parametrize("name", EVERY_GAME)
@sizes("deals", 4, 100)
def test_the_referee_gets_the_same_outcome(name, deals):
    rules, sight = EVERY_GAME[name]
    rows = play_games(shuffle_for(rules.patience, np.arange(deals)), rules, LOOKAHEAD, 0, sight)
    for seed, row in enumerate(rows):
        deal = deal_from_seed(seed, rules.patience)
        game = play_game(deal, rules, LOOKAHEAD, 0, sight)
        table = replay(deal, rules, game.moves)
        assert ending_fits(table, game.ending)
        assert outcome_of(table)._asdict() == {key: row[key] for key in outcome_of(table)._fields}


@pytest.mark.parametrize("name", EVERY_GAME)
@sizes("deals", 3, 40)
def test_cards_not_yet_seen_never_change_a_move(name, deals):
    (rules, sight), random_state, diverged = EVERY_GAME[name], random.Random(name), 0
    for seed in range(100, 100 + deals):
        deal = deal_from_seed(seed, rules.patience)
        moves = play_game(deal, rules, LOOKAHEAD, 0, sight).moves
        for made in {0, *random_state.choices(range(len(moves) + 1), k=5)}:
            other = with_unseen_places_shuffled(deal, rules, sight, moves[:made], random_state)
            others = play_game(other, rules, LOOKAHEAD, 0, sight).moves
            assert others[: made + 1] == moves[: made + 1]
            diverged += others != moves
    assert diverged >= deals  # the shuffles do matter, once their cards show


@pytest.mark.parametrize("name", EVERY_GAME)
@sizes("deals", 20, 1000)
def test_it_never_goes_round(name, deals):
    rules, sight = EVERY_GAME[name]
    for player in (LOOKAHEAD.at_effort(3), *LOOKAHEAD_WITHOUT.values()):
        rows = shuffle_for(rules.patience, np.arange(deals))
        endings = play_games(rows, rules, player.at_effort(3), 0, sight)["ending"]
        assert list(Ending).index(Ending.MOVE_CAP) not in endings


def test_looking_further_wins_more_and_beats_the_guide():
    rules = VARIANTS["turn3"]
    deals = shuffle_for(rules.patience, np.arange(600))
    players = GUIDE, LOOKAHEAD.at_effort(2), LOOKAHEAD
    wins = [play_games(deals, rules, player, 0)["won"].sum() for player in players]
    assert wins[0] < wins[1] < wins[2]


@pytest.mark.parametrize("effort", [0, 25])
def test_a_plan_of_no_moves_or_too_many_is_refused(effort):
    said = klondike("audit", 1, "--player", "lookahead", "--effort", effort, status=2)
    assert f"the most moves in a plan, from 1 to 24, not {effort}" in said
