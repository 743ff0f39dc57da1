"""Positions: our own forms, other programs', and what is refused."""

import json
import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest

from helpers import RELATIVES, VARIANTS, deal_with, moves, stopped_game
from klondike._audit.drawing import table_as_text
from klondike._classic.solver.solver import Solver
from klondike._deals.choice import numbered_deal
from klondike._deals.files import WRITERS, parse_positions, written
from klondike._deals.forms.json import position_as_data
from klondike._deals.forms.kpatience import MOST_CHARACTERS
from klondike._deals.numberings import pack_of
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.cards import UNKNOWN, parse_card
from klondike._game.errors import InputError
from klondike._game.outcome import replay
from klondike._game.position import ColumnCards, Position
from klondike._game.table import RefereeTable

DEAL, TURN1 = deal_from_seed(3), VARIANTS["turn1"]
FRESH = Position.of(DEAL)
TABLE = next(
    table
    for table in (stopped_game(TURN1, random.Random(seed)) for seed in range(1000))
    if len(table.position.foundations) > 1
    and min(len(table.waste), len(table.stock), table.passes) > 1
    and not all(column.face_up for column in table.columns)
)
BEGUN = TABLE.position


def one(text):
    (position,) = parse_positions(text)
    return position


def agrees(partial, whole):
    """But for the cards that it leaves unknown."""
    pairs = list(zip(piles_of(partial), piles_of(whole), strict=True))
    cards = (pair for one, other in pairs for pair in zip(one, other, strict=True))
    return partial.passes == whole.passes and all(a in (b, UNKNOWN) for a, b in cards)


def piles_of(position):
    return [*sum(position.tableau, ()), position.stock, position.waste, position.foundations]


@pytest.mark.parametrize("variant", ["turn1", "turn3", "vegas1", "vegas3"])
def test_a_stopped_game_reads_back_with_its_moves_and_verdict(variant):
    rules, random_state = VARIANTS[variant], random.Random(variant)
    tables, solver = [stopped_game(rules, random_state) for _ in range(40)], Solver(rules, 300)
    verdicts = solver.solve_tables(tables)["verdict"].tolist()
    assert len(set(verdicts)) > 1
    for form in ("json", "text"):
        text = "\n".join(WRITERS[form](table.position) for table in tables)
        read = [RefereeTable(position, rules) for position in parse_positions(text)]
        assert [each.position for each in read] == [each.position for each in tables]
        assert [each.legal_moves() for each in read] == [each.legal_moves() for each in tables]
        assert solver.solve_tables(read)["verdict"].tolist() == verdicts
    for table in tables:
        drawn = RefereeTable(one(table_as_text(table)), rules)
        assert agrees(drawn.position, table.position)
        assert drawn.legal_moves() == table.legal_moves()
        first_pass = replace(table.position, passes=1)
        assert one(WRITERS["solvitaire"](first_pass)) == first_pass


def names(cards, between=" "):
    return between.join(map(str, cards))


def as_sigoden(position):
    lines = [f"Stock: {names(position.stock[::-1], '')}", f"Waste: {names(position.waste, '')}"]
    lines += [f"Foundation{n}: {top}" for n, top in enumerate(position.foundations[::-1], 1)]
    lines += [
        f"Tableau{n}: {names(down, '')}|{names(up, '')}"
        for n, (down, up) in enumerate(position.tableau, 1)
        if up
    ]
    text = "\n".join([line for line in lines if not line.endswith(" ")] + ["DrawCount: 3"])
    return re.sub(r"(?<=[\dATJQK])[CHSD]", lambda suit: "♣♥♠♦"["CHSD".index(suit[0])], text)


def as_reversed(deal, label):
    piles = [deal.stock, *(column[::-1] for column in deal.tableau)]
    return label + "\n".join(" ".join(str(card)[::-1].lower() for card in pile) for pile in piles)


def as_kpatience(deal, made, undone=0):
    """Each state lists the cards whose places have changed."""
    ranks = re.findall(r"\S+", "- ace two three four five six seven eight nine ten jack queen king")
    suits = {"C": "clubs", "H": "hearts", "S": "spades", "D": "diamonds"}
    states, before = [], {}
    for count in range(len(made) + 1):
        table = replay(deal, TURN1, made[:count])
        piles = {"talon": (table.stock, []), "pile": ([], table.waste)}
        piles |= {f"target{n}": ([], p) for n, p in enumerate([*table.foundations.values()][::-1])}
        piles |= {f"play{n}": (c.face_down, c.face_up) for n, c in enumerate(table.columns)}
        now = {
            card: (name, depth, "face-up" if card in up else "face-down")
            for name, (down, up) in piles.items()
            for depth, card in enumerate(down + up)
        }
        changes = "".join(
            f'<move pile="{name}" position="{depth}">\n<card id="1" suit="{suits[card.suit]}" '
            f'rank="{ranks[card.rank]}"'
            + (f' turn="{turn}"' if before.get(card, [0] * 3)[2] != turn else "")
            + "/></move>"
            for card, (name, depth, turn) in now.items()
            if before.get(card) != now[card]
        )
        current = ' current="true"' if count == len(made) - undone else ""
        states, before = [*states, f"<state{current}>{changes}</state>"], now
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<kpat-game game-type="klondike" game-type-options="1">{"".join(states)}</kpat-game>'
    )


def as_solvitaire(position, **changes):
    data = json.loads(WRITERS["solvitaire"](replace(position, passes=1))) | changes
    return json.dumps({key: value for key, value in data.items() if value is not None})


SUITS_HOME = [names(pile).split() for pile in TABLE.foundations.values()]
FIRST_PASS = replace(BEGUN, passes=1)
KPATIENCE = as_kpatience(TABLE.start.deal, TABLE.moves)
NUMBERED = {"A": "1", "J": "11", "Q": "12", "K": "13"}
PEERS = {
    "no marks": (as_solvitaire(FRESH).upper(), FRESH),
    "ranks as numbers": (
        re.sub("[AJQK]", lambda r: NUMBERED[r[0]], as_solvitaire(BEGUN)),
        FIRST_PASS,
    ),
    "four foundations": (as_solvitaire(BEGUN, foundations=SUITS_HOME), FIRST_PASS),
    "lonelybot": (as_solvitaire(BEGUN, foundations=None, foundation=SUITS_HOME), FIRST_PASS),
    "naloT": (as_reversed(DEAL, "naloT: "), FRESH),
    "nolaT": (as_reversed(DEAL, "nolaT:").upper(), FRESH),
    "sigoden, fresh": (as_sigoden(FRESH), FRESH),
    "sigoden, begun": (as_sigoden(BEGUN), FIRST_PASS),
    "KPatience": (KPATIENCE, BEGUN),
    "a flat list": (json.dumps(names(pack_of(DEAL)).split()), FRESH),
    "a flat line": (names(pack_of(DEAL), ","), FRESH),
    "a card a line": (names(pack_of(DEAL), "\n"), FRESH),
    "four rows": ("\n".join(names(pack_of(DEAL)[i : i + 13]) for i in range(0, 52, 13)), FRESH),
    "our text": (WRITERS["text"](BEGUN), BEGUN),
    "a wrapped stock": (re.sub(r"(Stock: .. ..) ", "\\1\n", WRITERS["text"](FRESH)), FRESH),
    "our JSON": (WRITERS["json"](BEGUN), BEGUN),
}


@pytest.mark.parametrize("form", PEERS)
def test_each_form_gives_its_position(form):
    assert one(PEERS[form][0]) == PEERS[form][1]


def as_if_dealt():
    """A begun game whose piles have a fresh deal's sizes, though column 2 is all face up."""
    fresh = Position.of(deal_with("AS 8H AC AD AH KS KC", under=["9S"]))
    first, second, *rest = fresh.tableau
    return replace(fresh, tableau=(first, ColumnCards((), sum(second, ())), *rest))


@pytest.mark.parametrize(
    ("position", "forms"),
    [
        (FRESH, "text json solvitaire pysol klondike-solver"),
        (FIRST_PASS, "text json solvitaire"),
        (as_if_dealt(), "text json solvitaire"),
        (BEGUN, "text json"),
        (replace(FRESH, passes=4), "text json"),
        (replace(FRESH, stock=(UNKNOWN,) * 24), "text json"),
        (Position.of(deal_from_seed(1, RELATIVES["yukon"].patience)), "text json solvitaire"),
    ],
)
def test_a_form_holds_the_whole_position_or_refuses_it(position, forms):
    held = []
    for form in WRITERS:
        with suppress(InputError):
            held.append((form, written(position, form, TURN1)))
    assert [(form, one(text)) for form, text in held] == [(f, position) for f in forms.split()]


def test_forms_may_follow_each_other():
    forms = [
        "sigoden, begun",
        "naloT",
        "a flat line",
        "our text",
        "sigoden, fresh",
        "sigoden, begun",
    ]
    texts = [PEERS[form][0] for form in forms]
    texts += ["Game: 49", "game: 58", WRITERS["pysol"](FRESH), WRITERS["klondike-solver"](FRESH)]
    numbered = [numbered_deal(seed, "klondike-solver").position for seed in (49, 58)]
    expected = [*(PEERS[form][1] for form in forms), *numbered, FRESH, FRESH]
    assert parse_positions("\n\n".join(texts)) == expected


def test_a_printout_hides_no_deal_that_follows_it():
    printout = f"Deal 3, at turn1: draw 1, returns\n\n{table_as_text(TABLE)}\n\nVerdict: winnable."
    for form in ("our text", "our JSON", "a flat line", "naloT"):
        assert parse_positions(f"{printout}\n{PEERS[form][0]}")[1:] == [PEERS[form][1]]


def test_undone_moves_in_a_kpatience_save_are_left_out():
    text = as_kpatience(DEAL, moves("draw draw draw"), undone=2)
    assert one(text) == replay(DEAL, TURN1, moves("draw")).position


def test_a_files_draw_must_be_the_variants():
    position = one(PEERS["sigoden, fresh"][0])
    with pytest.raises(InputError, match=f"draws {position.draw} at a time"):
        RefereeTable(position, VARIANTS["turn3" if position.draw == 1 else "turn1"])


def test_unknown_cards_stay_unknown_but_a_lone_one_is_worked_out():
    hidden = one(re.sub("<..>", "?", WRITERS["pysol"](FRESH)))
    assert (hidden.unknown_count, hidden.is_fresh, agrees(hidden, FRESH)) == (21, True, True)
    assert one(WRITERS["json"](hidden)) == one(WRITERS["text"](hidden)) == hidden
    assert one(WRITERS["json"](BEGUN).replace(str(BEGUN.stock[0]), "??")) == BEGUN
    tableau_alone = one(json.dumps({"tableau": position_as_data(hidden)["tableau"]}))
    assert tableau_alone.stock == (UNKNOWN,) * 24


def changed(column=None, **keys):
    data = position_as_data(replace(FRESH, passes=2)) | keys
    if column:
        data["tableau"][2] = dict(zip(("face_down", "face_up"), column, strict=True))
    return json.dumps(data)


A, B, C = map(str, DEAL.tableau[2])
STOCK = names(DEAL.stock).split()
BOMB = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><kpat-game>&b;</kpat-game>'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (changed(waste=[A]), f"1 card is repeated: {A}"),
        (changed(stock=["??"] * 23), "with its 23 ?? it has 51 cards"),
        (changed(([A], [B, C])), f"column 3 has a broken run: {C} does not fit on {B}"),
        (changed(([A, B, STOCK[0]], [C]), stock=STOCK[1:]), "3 cards face down, but was dealt 2"),
        (changed(([A, B], []), stock=STOCK[1:], waste=[C, STOCK[0]]), "none face up"),
        (changed(([A], [C]), waste=[B]), "hold 25 cards"),
        (changed(foundations=["2S", "5S"]), "2S 5S is no foundation"),
        (changed().replace('"stock"', '"talon"'), "unknown key 'talon'"),
        (changed(passes=0), "passes must be a whole number"),
        (changed().replace("passes", "pases"), "Did you mean passes?"),
        (table_as_text(TABLE).replace("  2  ", "2"), "Keep the table's spaces"),
        (as_sigoden(FRESH).replace("|", "", 1), "Tableau1 needs a |"),
        (BOMB, "another DOCTYPE"),
        ('<?xml version="1.0"?><!DOCTYPE a SYSTEM "absent.dtd"><a/>', "another DOCTYPE"),
        (KPATIENCE + " " * MOST_CHARACTERS + ".", "XML is limited to"),
        (KPATIENCE.replace("klondike", "spider"), "not a KPatience save of Klondike"),
    ],
    ids=lambda text: text[-25:],
)
def test_what_cannot_be_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_positions(text)


def test_a_pass_beyond_the_variants_is_refused():
    with pytest.raises(InputError, match="in pass 2, but this variant allows 1"):
        RefereeTable(one(changed()), VARIANTS["vegas1"])


@pytest.mark.parametrize("form", PEERS)
def test_a_slip_never_moves_a_card(form):
    """It may hide one, or change the count of passes."""
    (text, position), chance = PEERS[form], random.Random(form)
    for _ in range(30 if form == "KPatience" else 100):
        at, lost = chance.randrange(len(text)), chance.randint(0, 3)
        typed = "".join(chance.choices('012TAKSdh?|"[]{}<>:,#- \n\\é', k=chance.randint(0, 2)))
        with suppress(InputError):
            (read,) = parse_positions(text[:at] + typed + text[at + lost :])
            assert agrees(replace(read, passes=position.passes), position)


def test_an_unknown_card_cannot_be_played_or_built_on():
    table = RefereeTable(
        one(re.sub("<..>", "?", WRITERS["pysol"](Position.of(deal_from_seed(2))))), TURN1
    )
    table.play(*moves("8C:4"))
    assert table.columns[5].face_up == [UNKNOWN]
    assert all(getattr(move, "to", 0) != 6 for move in table.legal_moves())
    assert parse_card("9H") in table.columns[3].face_up


def test_a_misspelt_count_of_passes_is_not_taken_for_the_first():
    deal = deal_from_seed(1)
    tableau, stock = [list(map(str, pile)) for pile in deal.tableau], list(map(str, deal.stock))
    given = {"tableau": tableau, "waste": stock[:3], "stock": stock[3:], "pases": 3}
    with pytest.raises(InputError, match="Did you mean passes"):
        parse_positions(json.dumps(given))


def test_a_deal_without_brackets_may_state_its_first_pass():
    fresh = Position.of(deal_from_seed(1))
    assert one(re.sub(r"[][]", "", WRITERS["text"](fresh)) + "\nPasses: 1") == fresh


def test_a_deal_refuses_a_card_of_no_pack():
    deal = deal_from_seed(1)
    with pytest.raises(InputError, match="no card has the rank and suit"):
        replace(deal, stock=(deal.stock[0]._replace(rank=14), *deal.stock[1:]))
