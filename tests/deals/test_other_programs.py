"""Other programs' deals. The expected ones were worked out from, or printed by, their source."""

import json
import re

import pytest

import klondike as api
from helpers import VARIANTS, klondike, moves
from klondike._deals.files import parse_positions
from klondike._deals.forms import RANK_WORDS
from klondike._game.outcome import replay

SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

# A numbering, a game and a number; then its last column, and the start of its stock.
KNOWN = [
    ("kpat", "turn1", 24, "AH KD 3C KH 8C 9H 5C", "TC TS AD 4D QS"),
    ("kpat", "yukon", 1, "7C AD 9D 4C 4D 8H 8S 3D 6S 2H 6H", ""),
    ("pysol", "yukon", 973, "6D 9H JS 2S 3S 2H 9S QD 3C JH 8H", ""),
    ("pysol", "double", 123456, "AH 8H 7H JD 7C QD 2C TS 6D", "JS AC 2C 2H 6C"),
    ("ksolve", "turn1", 1, "7D TC JH 4D 4S 4C 7S", "JC 3H 6H QH 2H"),
    ("ksolve", "turn1", 2**31 - 1, "QH 4D JD 9H 2C 6C 2D", "TD 5S AD 5C KS"),
]


def names(cards):
    return " ".join(map(str, cards))


def read(tmp_path, text, *options, command="deal", **more):
    (tmp_path / "file").write_text(text)
    return klondike(command, "--deal", "file", *options, cwd=tmp_path, **more)


@pytest.mark.parametrize(("numbering", "variant", "number", "column", "stock"), KNOWN)
def test_a_number_gives_that_programs_deal(numbering, variant, number, column, stock):
    deal = api.deal(number, numbering, variant=variant)
    assert (names(deal.tableau[-1]), names(deal.stock[:5])) == (column, stock)


def test_ksolves_label_and_a_numbering_that_lacks_the_game(tmp_path):
    assert read(tmp_path, "Ran: 1\n") == klondike("deal", 1, "--numbering", "ksolve")
    refusal = klondike("deal", 1, "--numbering", "kpat", "--variant", "double", status=2)
    assert "These have: solvitaire, pysol, pysol-ms" in refusal


@pytest.mark.parametrize("variant", ["yukon", "double"])
def test_pysols_form_of_a_relative(tmp_path, variant):
    text = klondike("deal", 5, "--variant", variant)
    *columns, stock = (
        re.sub(r"Column \d: ", "", text).replace("[", "<").replace("]", ">").splitlines()
    )
    talon = [stock.replace("Stock", "Talon")] if variant == "double" else []
    assert read(tmp_path, "\n".join([*talon, *columns] * 2)) == f"{text}\n{text}"


def test_klondike_solvers_printout_has_the_waste_and_the_stock_on_one_line():
    table = replay(api.deal(2), VARIANTS["turn3"], moves("8C:4 draw draw"))
    lines = [
        "Foundations: H-0 C-0 D-0 S-0",
        f"Talon: {names(table.waste[::-1])} ==> {names(table.stock[::-1])} <==",
        *(
            ": " + names([*map("<{}>".format, each.face_down), *each.face_up])
            for each in table.columns
        ),
    ]
    assert parse_positions("\n".join(lines)) == [table.position]


def kpatience_save(deal, game, draw="", is_old=False):
    columns = {
        f"{'store' if game == 'yukon' else 'play'}{n}": c for n, c in enumerate(deal.tableau)
    }
    piles, parts = {"talon": deal.stock[::-1]} | columns, []
    for index, (name, pile) in enumerate(piles.items()):
        cards = (
            f'<card suit="{"CDHS".index(c.suit)}" value="{c.rank}" '
            f'faceup="{int(c in deal.face_up)}"/>'
            if is_old
            else f'<card suit="{SUITS[c.suit]}" rank="{RANK_WORDS[c.rank - 1]}" '
            f'turn="face-{"up" if c in deal.face_up else "down"}"/>'
            for c in pile
        )
        tag = (
            f'pile index="{index and index + 4}"' if is_old else f'move pile="{name}" position="0"'
        )
        parts.append(f"<{tag}>{''.join(cards)}</{tag[:4]}>")
    if is_old:
        number = 10 if game == "yukon" else 18
        return f'<!DOCTYPE kpat><dealer id="{number}" options="{draw}">{"".join(parts)}</dealer>'
    options = f'game-type="{game}" game-type-options="{draw}"'
    return f"<kpat-game {options}><state>{''.join(parts)}</state></kpat-game>"


@pytest.mark.parametrize("is_old", [False, True])
def test_a_kpatience_save_is_played_only_under_its_own_rules(tmp_path, is_old):
    yukon = kpatience_save(api.deal(1, "kpat", variant="yukon"), "yukon", is_old=is_old)
    assert read(tmp_path, yukon) == klondike("deal", 1, "--numbering", "kpat", "--variant", "yukon")
    refusal = read(tmp_path, yukon, "--variant", "yukon", command="list", status=2)
    assert "yukon with --no-returns" in refusal
    save = kpatience_save(api.deal(1010, "kpat"), "klondike", 3, is_old)
    for variant in ("turn1", "turn3", "vegas3"):
        refusal = read(tmp_path, save, "--variant", variant, command="list", status=2)
        assert "Choose one that agrees: turn3-no-return" in refusal
    listed = read(tmp_path, save, "--variant", "turn3-no-return", "--where", "any", command="list")
    assert "1,unwinnable" in listed
    assert api.solve(api.deal(1010, "kpat"), "turn3").verdict == "winnable"


@pytest.mark.parametrize(
    "spelled",
    [
        lambda cards: json.dumps(list(map(str, cards))),
        lambda cards: names(cards) + " ",
        lambda cards: "\n".join(f"{SUITS[c.suit]} {RANK_WORDS[c.rank - 1]}".title() for c in cards),
        lambda cards: ", ".join(f"{RANK_WORDS[c.rank - 1]} of {SUITS[c.suit]}" for c in cards),
        lambda cards: json.dumps(
            [f"{str(c)[0].replace('T', '10')}_of_{SUITS[c.suit]}" for c in cards]
        ),
    ],
)
def test_a_bare_shuffle_is_dealt_as_asked_and_else_says_how(tmp_path, spelled):
    deal, text = api.deal(7), klondike("deal", 7)
    shuffle = spelled([*(card for column in deal.tableau for card in column), *deal.stock[::-1]])
    assert read(tmp_path, shuffle, "--dealt", "columns", "--drawn", "last") == text
    assert api.read_deals(tmp_path / "file", dealt="columns", drawn="last") == [deal]
    unasked = read(tmp_path, shuffle)
    assert "is dealt row by row" in unasked
    assert text not in unasked
    assert "no bare shuffle" in read(tmp_path, text, "--dealt", "rows", status=2)


def test_a_message_names_the_cause(tmp_path):
    assert "KSolve" in klondike("deal", 1, "--format", "klondike-solver")
    three = json.loads(klondike("deal", 1, "--format", "json"))
    three["stock"] += [str(card) for card in api.deal(1).stock + sum(api.deal(1).tableau, ())] * 2
    assert "it has 3 whole packs" in read(tmp_path, json.dumps(three), status=2)
    assert "these are seeds, and not cards" in read(tmp_path, "2\n5\n", status=2)
    assert "not 'x'" in read(tmp_path, "2\nx\n", command="list", status=2)
