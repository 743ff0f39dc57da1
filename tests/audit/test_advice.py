"""Advice never peeks, is legal, is certain only when right, and is about as good as it says."""

import json
import random
from dataclasses import asdict, replace
from itertools import count, permutations

import pytest

import klondike as api
from helpers import VARIANTS, klondike, moves, rules_of, stopped_game, with_unseen_cards_shuffled
from klondike._classic.solver.solver import Solver
from klondike._deals.files import WRITERS, parse_positions
from klondike._game.cards import UNKNOWN
from klondike._game.opening import opening_of
from klondike._game.outcome import replay
from klondike._game.position import ColumnCards
from klondike._game.table import RefereeTable
from klondike._players.advice import weighing
from klondike._players.advice.sight import table_as_seen
from klondike._players.catalogue import PLANNER
from klondike._players.games import play_from

MAIN = ["turn1", "turn3", "vegas1", "vegas3"]


def advice_at(table, effort):
    return weighing.advice_at(table, effort, stream=0, memory_mb=64)


def from_file(position, rules):
    (read,) = parse_positions(WRITERS["json"](position))
    return RefereeTable(read, rules)


def with_face_down(position, cards):
    supply = iter(cards)
    tableau = (ColumnCards(tuple(next(supply) for _ in down), up) for down, up in position.tableau)
    return replace(position, tableau=tuple(tableau))


def forgetting(position, share, random_state):
    """Some cards of the stock and the buried waste."""

    def pile(cards):
        return tuple(UNKNOWN if random_state.random() < share else card for card in cards)

    waste = pile(position.waste[:-1]) + position.waste[-1:]
    return replace(position, stock=pile(position.stock), waste=waste)


@pytest.mark.parametrize("variant", MAIN)
def test_face_down_cards_never_change_it(variant):
    rules, random_state, seen = VARIANTS[variant], random.Random(variant), set()
    for share in (0, 0.08, 0.5) * 2:
        position = forgetting(stopped_game(rules, random_state).position, share, random_state)
        hidden = [card for column in position.tableau for card in column.face_down]
        piles = hidden, random_state.sample(hidden, len(hidden)), [UNKNOWN] * len(hidden)
        first, *others = (
            advice_at(from_file(with_face_down(position, p), rules), 0) for p in piles
        )
        assert others == [first, first]
        seen.add(tuple(first.moves))
    assert len(seen) > 2


@pytest.mark.parametrize("variant", MAIN)
def test_nor_does_the_stock_of_a_deal_before_it_is_turned(variant):
    deal, rules = api.deal(5), VARIANTS[variant]
    table = replay(deal, rules, moves("draw draw"))
    other = replay(with_unseen_cards_shuffled(deal, table, random.Random(0)), rules, table.moves)
    assert other.stock != table.stock
    assert advice_at(other, 0) == advice_at(table, 0)


@pytest.mark.parametrize(
    "rules",
    [*map(VARIANTS.get, MAIN), rules_of(2, 2, False), rules_of(4, None, False, "vegas")],
    ids=str,
)
def test_each_plan_is_legal_and_ends_at_the_first_unseen_card(rules):
    random_state = random.Random(str(rules))
    for share in (0, 0.3, 1) * 2:
        truth = stopped_game(rules, random_state).position
        table = from_file(forgetting(truth, share, random_state), rules)
        advice, seen = advice_at(table, 0), table_as_seen(table)
        assert asdict(advice.choices[0]).items() <= asdict(advice).items()
        worths = [(plan.dollars or 0) if rules.passes else plan.chance for plan in advice.choices]
        assert worths == sorted(worths, reverse=True)
        if rules.scoring.stake and not advice.moves:
            assert advice.dollars == table.score
        for plan in advice.choices:
            assert 0 <= plan.low <= plan.chance <= plan.high <= 1
            replay(truth, rules, moves(" ".join(plan.moves)))
            before_last = replay(seen.start, rules, moves(" ".join(plan.moves[:-1])))
            assert all(UNKNOWN not in column.face_up for column in before_last.columns)


@pytest.mark.parametrize("variant", ["turn3", "vegas3"])
def test_what_it_calls_certain_holds_however_the_cards_lie(variant):
    rules, random_state, certain = VARIANTS[variant], random.Random(1), []
    solver = Solver(rules, 10**6)
    while len(certain) < 10 or len(set(certain)) < 2:
        table = stopped_game(rules, random_state)
        advice, seen = advice_at(table, 0), table_as_seen(table).start
        if advice.certain and seen.unknown_count:
            cards = seen.unnamed
            shuffles = (random_state.sample(cards, len(cards)) for _ in range(20))
            orders = permutations(cards) if len(cards) < 5 else shuffles
            tables = [RefereeTable(seen.filled_with(list(order)), rules) for order in orders]
            verdicts = {str(solver.solve(each).verdict) for each in tables}
            assert verdicts == {"winnable" if advice.certain == "won" else "unwinnable"}
            assert advice.low == advice.high == (advice.certain == "won")
            certain.append(advice.certain)


def test_its_chances_add_up_to_about_the_planners_wins():
    """benchmarks/advice.py is the real measure. This would catch chances that mean nothing."""
    rules, random_state = VARIANTS["turn1"], random.Random(2)
    tables = [stopped_game(rules, random_state) for _ in range(80)]
    stated = [advice_at(table, 0).chance for table in tables]
    won = [play_from(table, PLANNER.at_effort(0), 0).ending == "won" for table in tables]
    assert 20 < sum(won) < 70
    assert abs(sum(stated) - sum(won)) < 8
    assert sum((chance - result) ** 2 for chance, result in zip(stated, won, strict=True)) < 10


def test_following_it_takes_one_trip_through_the_stock_and_ends_the_game():
    table, plans = api.table(api.deal(3), "turn1"), []
    while (advice := api.advise(table, effort=0)).moves:
        plans.append(advice.moves)
        table = api.replay(table, advice.moves).table()
    assert plans[0] == ["draw"] * 24
    assert all(":" in plan[-1] for plan in plans[1:])
    assert advice.certain == ("won" if table.won else "dead")


def test_one_who_sees_only_the_top_of_each_draw_is_not_sent_round_again():
    def tops_named(seed):
        position = RefereeTable(api.deal(seed), VARIANTS["turn3"]).position
        stock = tuple(card if i % 3 == 2 else UNKNOWN for i, card in enumerate(position.stock))
        return from_file(replace(position, stock=stock), VARIANTS["turn3"])

    assert ":" in advice_at(tops_named(2), 0).moves[-1]
    unplayable = next(seed for seed in count() if opening_of(api.deal(seed)).unplayable_turn3)
    assert advice_at(tops_named(unplayable), 0).certain == "dead"


def test_the_last_cards_are_sent_home_without_a_trip(tmp_path):
    columns = "".join(f"Column {number}:\n" for number in range(2, 8))
    text = f"Column 1: KS\n{columns}Stock: ?? ??\nHome: QS KH QD QC\nPass: 3"
    (tmp_path / "end").write_text(text)
    advice = api.advise(*api.read_tables(tmp_path / "end"))
    assert (advice.moves, advice.certain) == (["KS:F", "draw"], "won")


def test_the_command_in_words_and_in_json(tmp_path):
    told = json.loads(klondike("advise", 2, "--variant", "vegas3", "--effort", 0, "--json"))
    assert told == asdict(api.advise(api.table(api.deal(2), "vegas3"), 0))
    assert {"moves", "chance", "low", "high", "dollars"} == told["choices"][1].keys()
    assert -52 < told["dollars"] < 208

    text = klondike("advise", 2, "--variant", "turn3", "--effort", 0)
    assert text.count("through the stock once") == 1
    assert "Next best:" in text
    (tmp_path / "screen").write_text(text)
    with pytest.raises(api.InputError, match="draws 3 at a time"):
        api.read_tables(tmp_path / "screen", "turn1")
    (table,) = api.read_tables(tmp_path / "screen", "turn3")
    assert api.advise(table, 0).moves == ["draw"] * 8
    with pytest.raises(api.InputError, match=r"top card of the waste is \?\?, but it shows"):
        api.advise(table.play("draw"))
