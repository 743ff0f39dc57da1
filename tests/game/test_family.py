"""The referee under the family's other rules."""

from dataclasses import replace

import pytest

from helpers import RELATIVES, cards, moves, rules_of
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import InputError
from klondike._game.moves import parse_move
from klondike._game.table import Column, RefereeTable


def table_with(rules, *columns, waste=""):
    """These face-up cards, whatever else is where."""
    table = RefereeTable(deal_from_seed(1, rules.patience), rules)
    table.columns = [Column([], cards(text)) for text in (*columns, *[""] * 9)]
    table.columns, table.waste = table.columns[: rules.patience.columns], cards(waste)
    return table


def objection(table, move):
    return table.objection(parse_move(move))


@pytest.mark.parametrize(
    ("build", "parents"), [("alternate-colours", [2]), ("same-suit", [3]), ("any-suit", [2, 3, 4])]
)
def test_each_way_to_build(build, parents):
    table = table_with(replace(rules_of(), build=build), "7H", "8S", "8H", "8D", "9S", "7S")
    assert [to for to in range(1, 8) if not objection(table, f"7H:{to}")] == parents


@pytest.mark.parametrize(
    ("spaces", "takers"), [("kings", ["KS"]), ("any", ["KS", "7H"]), ("none", [])]
)
def test_what_enters_a_space(spaces, takers):
    table = table_with(replace(rules_of(), spaces=spaces), "KS", "8S 7H")
    assert [card for card in ("KS", "7H") if not objection(table, f"{card}:7")] == takers


def test_only_yukon_moves_a_pile_that_is_no_run():
    yukon, easthaven = (table_with(RELATIVES[n], "7H 2C 8S", "8C") for n in ("yukon", "easthaven"))
    assert "only a run may move" in objection(easthaven, "7H:2")
    assert "already in column 1" in objection(yukon, "7H:1")
    yukon.play(parse_move("7H:2"))
    assert yukon.columns[1].face_up == cards("8C 7H 2C 8S")
    assert "no stock" in objection(yukon, "draw")


def test_easthaven_deals_on_every_column_from_the_left_while_cards_last():
    table = table_with(RELATIVES["easthaven"], "KS")
    stock = table.stock[::-1]
    for move in moves("draw " * 5):
        table.play(move)
    assert [c.face_up for c in table.columns] == [
        cards("KS" * (column == 0)) + stock[column::7] for column in range(7)
    ]
    assert objection(table, "draw")
    assert "no waste" in objection(table, "redeal")


def test_with_two_packs_a_move_names_its_source_only_where_it_must():
    table = table_with(RELATIVES["double"], "7H", "8S", "AS", "AS", waste="7H")
    assert "Write 7H@1:2 or 7H@W:2" in objection(table, "7H:2")
    assert "does not show there" in objection(table, "7H@3:2")
    for move in moves("7H@W:2 AS@4:F AS@3:F"):
        table.play(move)
    assert list(map(str, table.moves)) == ["7H@W:2", "AS@4:F", "AS:F"]
    assert (table.waste, table.cards_home) == ([], 2)


@pytest.mark.parametrize("game", ["yukon", "easthaven"])
@pytest.mark.parametrize("rule", ["draw", "passes"])
def test_a_rule_of_the_waste_is_refused_where_there_is_none(game, rule):
    with pytest.raises(InputError, match=f"{rule} makes no sense in {game}"):
        replace(RELATIVES[game], **{rule: 3})


def test_a_deal_is_refused_by_another_game():
    with pytest.raises(InputError, match="a deal of Klondike, but the variant's game is yukon"):
        RefereeTable(deal_from_seed(1), RELATIVES["yukon"])
