"""The reasons for a loss."""

import json
import random
import re
from dataclasses import replace
from itertools import combinations, count, islice

import pytest

import family_positions
import late_positions
from helpers import RELATIVES, VARIANTS, cards, deal_with, klondike
from klondike._best_play import deadlock
from klondike._best_play.goals import solver_under
from klondike._best_play.losses import (
    explain_block,
    out_of_reach,
    reach_in_words,
    verdicts_if_freer,
)
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.rules import Spaces
from klondike._game.table import RefereeTable
from klondike._general.solver.solver import ColumnSolver
from plain_search import never_reached
from sizes import sizes

BLOCKED_DEALS = [
    (VARIANTS["turn1"], 50),
    (VARIANTS["turn3"], 50),
    (VARIANTS["vegas1"], 50),
    (VARIANTS["vegas3-one-pass"], 40),
    (replace(RELATIVES["yukon"], spaces=Spaces.NONE), 12),
    (replace(RELATIVES["double"], spaces=Spaces.NONE, draw=3, passes=1), 4),
]


def blocked_tables(rules):
    solver = solver_under(rules, 1)
    tables = (RefereeTable(deal_from_seed(seed, rules.patience), rules) for seed in count())
    return (table for table in tables if solver.solve(table).proof == "blocked")


def cards_moved_at_random(table, random_state, moves):
    """With any that are carried along."""
    table, moved = table.copy(), set()
    while len(table.moves) < moves and (legal := table.legal_moves()):
        move = random_state.choice(legal)
        if card := getattr(move, "card", None):
            place = table.source_of(move)
            pile = table.columns[place - 1].face_up if 0 < place <= len(table.columns) else [card]
            moved.update(pile[pile.index(card) :])
        table.play(move)
    return moved


@pytest.mark.parametrize(("rules", "deals"), BLOCKED_DEALS, ids=str)
def test_random_play_never_moves_a_stuck_card(rules, deals):
    random_state, explained = random.Random(0), 0
    for table in islice(blocked_tables(rules), deals):
        block = explain_block(table)
        if block is None:
            assert not rules.is_classic
            continue
        explained += 1
        assert block.stuck or not rules.patience.moves_only_runs
        assert "None" not in " ".join(block.sentences)
        assert not set(block.stuck) & cards_moved_at_random(table, random_state, 100)
    assert explained > deals / 2


def test_no_lost_late_position_is_explained_wrongly_and_no_winnable_one_at_all():
    classic = ((table, row["winnable"] == "1") for table, row in late_positions.stored())
    others = (
        (table, verdict == "winnable")
        for group in family_positions.GROUPS
        for table, verdict in family_positions.stored(group, 14)
    )
    random_state, explained = random.Random(0), 0
    for table, is_winnable in [*islice(classic, 0, None, 12), *others]:
        if block := explain_block(table):
            explained += 1
            assert not is_winnable
            assert "None" not in " ".join(block.sentences), table.position
            moved = cards_moved_at_random(table, random_state, len(table.moves) + 30)
            assert not set(block.stuck) & moved
    assert explained > 60


def test_a_card_on_its_parents_and_its_own_suit_explains_a_deal_alone():
    deal = deal_with("AS AC AD KS KC KD 5H", under=["", "", "", "", "", "6C 6S 2H"])
    assert explain_block(RefereeTable(deal, VARIANTS["turn1"])) == (
        cards("5H"),
        [
            "5H can go onto 6C or 6S, but both lie under 5H itself. "
            "It can go home after 2H, but that lies under 5H itself."
        ],
    )


def test_no_fewer_cards_explain_a_block(monkeypatch):
    def by_trying_every_set(stuck, core_of):
        each = [1 << card for card in range(52) if stuck >> card & 1]
        sets = (sum(some) for size in count(1) for some in combinations(each, size))
        return next(filter(core_of, sets))

    tables = list(islice(blocked_tables(VARIANTS["vegas1"]), 30))
    small = [(t, size) for t in tables if (size := len(explain_block(t).stuck)) <= 3]
    monkeypatch.setattr(deadlock, "_smallest", by_trying_every_set)
    assert len(small) > 2
    assert all(len(explain_block(table).stuck) == size for table, size in small)


def test_the_freer_rules_are_each_tried_alone():
    rules = replace(VARIANTS["vegas3"], returns=False)
    table = next(t for t in blocked_tables(rules) if len(explain_block(t).stuck) == 1)
    verdicts = verdicts_if_freer(table.start, rules, 16)
    stock_rules = ["returns", "one more pass", "unlimited passes", "draw 1"]
    assert list(verdicts) == [*stock_rules, "any card into a space", "building in any suit"]
    assert {verdicts[rule] for rule in stock_rules} == {"unwinnable"}


@pytest.mark.parametrize("group", ["classic", *family_positions.GROUPS])
@sizes("every", 60, 6)
def test_what_is_out_of_reach_is_what_exhaustive_search_never_reaches(group, every):
    if group == "classic":
        tables = [
            t for t, row in list(late_positions.stored())[:: every // 3] if row["winnable"] == "0"
        ]
    else:
        tables = [
            t for t, verdict in family_positions.stored(group, every) if verdict != "winnable"
        ]
    truths = [(table, truth) for table in tables if (truth := never_reached(table, 400))]
    assert len(truths) > 3
    for table, (face_down, not_home) in truths:
        found = out_of_reach(table, solver_under(table.rules, 10**5, 16))
        hidden = [card for column in table.columns for card in column.face_down]
        assert set(found.face_down) == {card for card in face_down if hidden.count(card) == 1}
        assert set(found.not_home) == not_home
        if group == "double":
            assert not any(each.startswith("Each") for each in reach_in_words(table, found))


@pytest.mark.parametrize("variant", ["turn3", "vegas3-one-redeal"])
def test_both_solvers_find_the_same_cards_out_of_reach_in_whole_deals(variant):
    rules = VARIANTS[variant]
    classic, general = solver_under(rules, 10**6), ColumnSolver(rules, 20_000)
    tables = (RefereeTable(deal_from_seed(seed), rules) for seed in count())
    lost, compared = (table for table in tables if classic.solve(table).proof == "search"), 0
    for table in islice(lost, 6):
        ours, theirs = out_of_reach(table, classic), out_of_reach(table, general)
        assert ours.not_home
        assert all(other in (None, one) for one, other in zip(ours[:2], theirs[:2], strict=True))
        compared += None not in theirs
    assert compared >= 3


def test_a_loss_with_no_stuck_card_is_explained_and_gets_a_second_opinion(tmp_path):
    asked = "audit", 19, "--variant", "turn3", "--player", "solver"
    told, text = (
        json.loads(klondike(*asked, "--json", cwd=tmp_path)),
        klondike(*asked, cwd=tmp_path),
    )
    assert (told["stuck"], told["second_opinion"]) == ([], "unwinnable")
    assert told["most_home"]["cards_home"] <= 52 - len(told["never_home"])
    assert set(told["never_turned_up"]) <= set(told["never_home"])
    named = re.findall(r"so none turns up (.*)\.", text)
    assert sorted(", ".join(named).split(", ")) == sorted(told["never_turned_up"])
    assert "A second solver, which shares none of that code, agrees." in text
    starved = klondike(*asked, "--max-nodes", told["nodes"], "--json", cwd=tmp_path)
    assert json.loads(starved)["never_home"] in (None, told["never_home"])


def test_audit_names_the_stuck_cards_or_else_tells_how_far_a_deal_gets(tmp_path):
    told = json.loads(klondike("audit", 1, "--player", "solver", "--json", cwd=tmp_path))
    assert (told["proof"], told["nodes"], told["moves"]) == ("blocked", 0, [])
    assert sorted(told["stuck"]) == ["JD", "QC", "QS"]

    page = tmp_path / "page.html"
    text = klondike(
        "audit", 6, "--variant", "vegas1", "--player", "guide", "--html", page, cwd=tmp_path
    )
    assert re.search(r"guide .* with a score of -\$\d+", text)
    for words in (text, page.read_text()):
        assert re.search(r"Positions searched: [\d,]+\.", words)
        assert "The best line brings 19 of 52 cards home, for $43. None brings more." in words
        assert "It could be won with one more pass" in words
    assert "most-home (thoughtful) stopped with 19 of 52" in page.read_text()


@pytest.mark.parametrize(("seed", "bound"), [(2, 52), (74, 51)])
def test_the_best_payoff_never_contradicts_a_verdict_that_took_the_whole_budget(
    tmp_path, seed, bound
):
    rules = replace(VARIANTS["turn3"], scoring=VARIANTS["vegas3"].scoring)
    nodes = solver_under(rules, 10**6).solve(RefereeTable(deal_from_seed(seed), rules)).nodes
    options = [
        "--variant",
        "turn3",
        "--scoring",
        "vegas",
        "--player",
        "solver",
        "--json",
        "--max-nodes",
    ]
    told = json.loads(klondike("audit", seed, *options, nodes, cwd=tmp_path))
    assert told["most_home"]["cards_home_bound"] <= bound
    assert (told["most_home"]["dollars"] == 208) == (told["verdict"] == "winnable") == (bound == 52)
