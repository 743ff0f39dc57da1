"""The referee against the rule book, on tables set up by hand."""

import pytest

from helpers import cards, deal_with, moves, rules_of
from klondike._game.deal import Deal
from klondike._game.errors import IllegalMoveError, InputError, MalformedMoveError
from klondike._game.moves import ALL_MOVES, parse_move, trace_of
from klondike._game.opening import opening_of
from klondike._game.outcome import replay

DEAL = deal_with("AS 7H 8C 6S 2H KD 9D", stock="5D AH 2S 3C", under=["4C"])


def after(text, **rules):
    return replay(DEAL, rules_of(**rules), moves(text))


def test_the_opening_moves():
    assert set(after("").legal_moves()) == set(moves("AS:F AS:5 7H:3 6S:2 8C:7 draw"))


def test_a_card_moves_with_all_on_it_and_the_card_beneath_turns_up():
    table = after("6S:2 7H:3")
    assert table.columns[2].face_up == cards("8C 7H 6S")
    assert table.columns[1].face_up == cards("4C")


def test_a_draw_of_three_leaves_the_third_card_on_top():
    assert after("draw", draw=3).waste == cards("5D AH 2S")


def test_the_last_draw_turns_what_is_left_and_a_redeal_keeps_the_order():
    table = after("draw " * 5 + "redeal draw", draw=5)
    assert table.waste == list(DEAL.stock[:5])


@pytest.mark.parametrize(
    ("played", "rules", "objection"),
    [
        ("AS:F 9D:1", {}, "only a King"),
        ("7H:7", {}, "7H does not fit on 9D"),
        ("2H:F", {}, "needs AH next"),
        ("4C:F", {}, "not face up"),
        ("draw AH:F", {"draw": 3}, "not face up"),
        ("6S:2 7H:F", {}, "other cards lie on 7H"),
        ("AS:F AS:5", {"returns": False}, "may not return"),
        ("redeal", {}, "not empty yet"),
        ("draw " * 9, {"draw": 3}, "the stock is empty"),
        ("draw " * 8 + "redeal", {"draw": 3, "passes": 1}, "no pass is left"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(played, rules, objection):
    with pytest.raises(IllegalMoveError, match=objection):
        after(played, **rules)


@pytest.mark.parametrize(
    ("played", "rules", "score"),
    [
        ("AS:F 7H:3", {}, 15),
        ("draw 5D:4", {}, 5),
        ("AS:F AS:5 7H:3", {}, 5),  # the floor applies after each move
        ("AS:F 7H:3 " + "draw " * 24 + "redeal", {}, 0),
        ("AS:F 7H:3 6S:3 KD:1 " + ("draw " * 8 + "redeal ") * 3, {"draw": 3}, 25),
        ("AS:F 7H:3 6S:3 KD:1 " + ("draw " * 8 + "redeal ") * 4, {"draw": 3}, 5),
        ("draw draw AH:F 2H:F", {}, 25),
        ("AS:F 7H:3", {"scoring": "vegas"}, -47),
        ("AS:F AS:5", {"scoring": "vegas"}, -52),
        ("draw draw AH:F 2H:F", {"scoring": "basic"}, 20),
        ("AS:F 7H:3 AS:5 " + "draw " * 24 + "redeal", {"scoring": "basic"}, 3),
    ],
)
def test_scoring(played, rules, score):
    assert after(played, **rules).score == score


def test_every_move_reads_back_from_its_notation():
    assert [parse_move(str(move)) for move in ALL_MOVES] == list(ALL_MOVES)


@pytest.mark.parametrize("text", ["", "7H", "7H:10", "7H:W", "7H@:3", "1H:3", "7H:3:4", "undo"])
def test_a_malformed_move_is_its_own_error(text):
    with pytest.raises(MalformedMoveError):
        parse_move(text)


def test_a_trace_is_fnv_1a_of_the_move_numbers():
    # Move 97 is 4C:1, and the published FNV-1a test vector for that one byte, "a", is this.
    assert trace_of(moves("4C:1")) == 0xAF63DC4C8601EC8C


def test_a_bad_pack_is_refused_by_name():
    with pytest.raises(InputError, match="1 card is repeated: AS; 1 card is missing: 5D"):
        Deal(DEAL.tableau, (*cards("AS"), *DEAL.stock[1:]))


def test_opening_facts():
    assert opening_of(DEAL)[3:] == (1, 1, 5, False, False, False)
    hiding = deal_with("2C 2S 2H 2D 5C 5S 9H", stock="AC AH KC KH", under=["KS", "AS"])
    assert opening_of(hiding)[:3] == (1, 1, 2)  # AD is in the stock, and KD is dealt next
    stuck = deal_with("KC KS KH KD 5C 5S 9H", stock="AC")
    assert opening_of(stuck).no_opening_move
    assert not opening_of(stuck).unplayable_turn1
