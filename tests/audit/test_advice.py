"""Advice never peeks, is legal, is certain only when right, and is about as good as it says."""

import json
import random
from dataclasses import asdict, replace
from itertools import count, permutations

import pytest

import klondike as api
from helpers import (
    GAMES,
    VARIANTS,
    klondike,
    moves,
    rules_of,
    stopped_game,
    with_unseen_cards_shuffled,
)
from klondike._classic.solver.solver import Solver
from klondike._deals.files import WRITERS, parse_positions
from klondike._game.cards import UNKNOWN
from klondike._game.opening import opening_of
from klondike._game.outcome import replay
from klondike._game.position import ColumnCards
from klondike._game.sight import USUAL_SIGHT
from klondike._game.table import RefereeTable
from klondike._players.advice import weighing
from klondike._players.advice.knowledge import as_seen

MAIN = ["turn1", "turn3", "vegas1", "vegas3"]


def advice_at(table, effort):
    return weighing.advice_at(table, effort, stream=0, memory_mb=64)


def from_file(position, rules, sight=USUAL_SIGHT):
    (read,) = parse_positions(WRITERS["json"](position), rules=rules)
    return RefereeTable(read, rules, sight)


def advise_on(folder, text, *options):
    (folder / "game").write_text(text)
    return json.loads(klondike("advise", "--deal", folder / "game", "--json", *options))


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
def test_the_face_down_cards_of_a_whole_list_never_change_it(variant):
    rules, random_state, seen = VARIANTS[variant], random.Random(variant), set()
    for _ in range(5):
        position = stopped_game(rules, random_state).position
        hidden = [card for column in position.tableau for card in column.face_down]
        piles = hidden, random_state.sample(hidden, len(hidden)), [UNKNOWN] * len(hidden)
        first, *others = (
            advice_at(from_file(with_face_down(position, p), rules), 0) for p in piles
        )
        assert others == [first, first]
        seen.add(tuple(first.moves))
    assert len(seen) > 2


@pytest.mark.parametrize("variant", [*MAIN, "turn3-top", "vegas3-top", "turn3-undo"])
def test_nor_does_any_card_of_a_deal_that_has_not_been_seen(variant):
    (rules, sight), random_state = GAMES[variant], random.Random(variant)
    for _ in range(3):
        table = stopped_game(rules, random_state, sight)
        shuffled = with_unseen_cards_shuffled(table.start.deal, table, random_state)
        assert advice_at(replay(shuffled, rules, table.moves, sight), 0) == advice_at(table, 0)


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
        advice, seen = advice_at(table, 0), as_seen(table)
        assert advice.moves or advice.chance in (0, table.won)
        assert asdict(advice.choices[0]).items() <= asdict(advice).items()
        worths = [plan.chance if plan.dollars is None else plan.dollars for plan in advice.choices]
        assert worths == sorted(worths, reverse=True) or (rules.passes and advice.dollars is None)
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
        advice, seen = advice_at(table, 0), as_seen(table).start
        if advice.certain and seen.unknown_count:
            cards = seen.unnamed
            shuffles = (random_state.sample(cards, len(cards)) for _ in range(20))
            orders = permutations(cards) if len(cards) < 5 else shuffles
            tables = [RefereeTable(seen.filled_with(list(order)), rules) for order in orders]
            verdicts = {str(solver.solve(each).verdict) for each in tables}
            assert verdicts == {"winnable" if advice.certain == "won" else "unwinnable"}
            assert advice.low == advice.high == (advice.certain == "won")
            certain.append(advice.certain)


def followed(table):
    while not table.won and (plan := weighing.adviser_at(table, 0, 0, 64).plan):
        for move in plan:
            table.play(move)
    return table


def test_its_chances_add_up_to_about_the_wins_of_following_it():
    """benchmarks/advice.py is the real measure. This would catch chances that mean nothing."""
    rules, random_state = VARIANTS["turn1"], random.Random(2)
    tables = [stopped_game(rules, random_state) for _ in range(16)]
    stated = [advice_at(table, 0).chance for table in tables]
    won = [followed(table).won for table in tables]
    assert 3 < sum(won) < 15
    assert abs(sum(stated) - sum(won)) < 3
    assert sum((chance - result) ** 2 for chance, result in zip(stated, won, strict=True)) < 2.5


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

    advice = advice_at(tops_named(2), 0)
    assert (":" in advice.moves[-1], advice.assumes.shows) == (True, "top")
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
    assert {"moves", "chance", "low", "high", "dollars", "why"} == told["choices"][1].keys()
    assert -52 < told["dollars"] < 208

    text = klondike("advise", 2, "--variant", "turn3", "--effort", 0)
    assert text.count("through the stock once") == 1
    assert "Taken as known: 0 of 24 cards in the stock and the waste, and 0 of 21 face" in text
    (tmp_path / "screen").write_text(text)
    with pytest.raises(api.InputError, match="draws 3 at a time"):
        api.read_tables(tmp_path / "screen", "turn1")
    (table,) = api.read_tables(tmp_path / "screen", "turn3")
    assert api.advise(table, 0).moves == ["draw"] * 8
    with pytest.raises(api.InputError, match=r"top card of the waste is \?\?, but it shows"):
        api.advise(table.play("draw"))


def test_the_chance_is_that_of_a_table_which_shows_only_top_cards():
    def chances(variant):
        return sum(api.advise(api.table(api.deal(n), variant), 1).chance for n in range(1, 9))

    assert chances("turn3-top") < chances("turn3") - 0.3


BLOCKED = (
    """
Column 1: KH
Column 2: [??] 7C
Column 3: [?? ??] 4H
Column 4: [?? ?? ??] 6S
Column 5: [KS 4C 8S 8C] 7H
Column 6: [?? ?? ?? ?? ??] QH
Column 7: [?? ?? ?? ?? ?? ??] 3C
Stock: """
    + "?? " * 24
)


def test_a_named_face_down_card_is_known_in_a_file_with_unknown_ones(tmp_path):
    """The red seven lies on both black eights. It is stuck only if a lower heart is there too."""
    alive = advise_on(tmp_path, BLOCKED, "--effort", 0)
    dead = advise_on(tmp_path, BLOCKED.replace("4C", "5H"), "--effort", 0)
    assert (alive["certain"], alive["chance"] > 0) == (None, True)
    assert (dead["certain"], dead["chance"], dead["high"], dead["moves"]) == ("dead", 0, 0, [])
    assert dead["assumes"] == {"shows": "all", "face_down_known": 4, "stock_known": 0, "undo": 0}


def test_a_whole_list_is_known_only_as_far_as_the_user_says(tmp_path):
    whole, options = klondike("deal", 2), ("--variant", "turn3", "--effort", 0)
    blind, known = (advise_on(tmp_path, whole, *options, *more) for more in ([], ["--known"]))
    assert (blind["assumes"]["stock_known"], blind["assumes"]["face_down_known"]) == (24, 0)
    assert (known["assumes"]["face_down_known"], known["certain"]) == (21, "won")
    assert api.replay(api.deal(2), known["moves"], "turn3").won
    assert known == asdict(api.advise(api.table(api.deal(2), "turn3"), known=True))
    assert "add --known" in klondike("advise", "--deal", tmp_path / "game", *options)


def test_a_card_that_is_named_twice_is_refused(tmp_path):
    (tmp_path / "game").write_text(BLOCKED.replace("4C", "QH"))
    assert "QH" in klondike("advise", "--deal", tmp_path / "game", status=2)


def test_a_last_draw_is_worth_its_exact_chance(tmp_path):
    """The game is won in 6 of the 24 orders of the four unknown cards."""
    columns = "".join(f"Column {n}: {'QD' if n == 5 else ''}\n" for n in range(1, 8))
    text = f"{columns}Stock: ?? ?? ?? ??\nWaste: KH JH JS TD QS\nFoundations: KC TH TS 9D"
    advice = advise_on(tmp_path, text, "--variant", "vegas3-one-pass")
    assert (advice["chance"], advice["low"], advice["high"]) == (0.25, 0.25, 0.25)
    assert advice["dollars"] > 5 * 42 - 52


def test_with_undo_it_makes_the_tries_that_it_can_and_asks_for_the_rest(tmp_path):
    table = api.replay(api.deal(2), ["draw"] * 24, "turn1-undo").table()
    dealt = api.advise(table, 0)
    assert (dealt.tries, dealt.assumes.face_down_known > 0) == ([], True)

    notes = WRITERS["json"](as_seen(table._table).start)
    asked = advise_on(tmp_path, notes, "--variant", "turn1-undo", "--effort", 0)
    assert len(asked["tries"]) == dealt.assumes.face_down_known
    assert all(table.view.try_out(plan) for plan in asked["tries"])
