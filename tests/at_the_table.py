"""Playing at the card table in a browser, beside a referee of the test's own."""

import pytest

from helpers import RELATIVES, VARIANTS
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import FOUNDATION, WASTE, CardMove
from klondike._game.table import RefereeTable

DESKTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 720), (360, 640), (740, 360)
SLOW = {"timeout": 200_000}  # it may have to compile

both_sizes = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])


def referee(seed, variant):
    rules = (VARIANTS | RELATIVES)[variant]
    return RefereeTable(deal_from_seed(seed, rules.patience), rules)


def piles_of(played):
    piles = [["??"] * len(played.stock), played.waste, *played.foundations.values()]
    piles += [["??"] * len(column.face_down) + column.face_up for column in played.columns]
    return [list(map(str, pile)) for pile in piles]


def expect_cards(page, played):
    cards = [
        f"{index} {place} {card}"
        for index, pile in enumerate(piles_of(played))
        for place, card in enumerate(pile)
    ]
    page.wait_for_function(
        "cards => `${[...document.querySelectorAll('.card')].map(({dataset: c}) => "
        "`${c.pile} ${c.place} ${c.card}`).sort()}` === `${cards}`",
        arg=sorted(cards),
    )


def points(page, played, move):
    """Where on the screen the move starts and ends: near a card's top, which always shows."""
    first = len(played.foundations) + 1
    if not isinstance(move, CardMove):
        return page.evaluate(POINTS, [[0, None]])
    source = played.source_of(move)
    home = 2 + "CHSD".index(move.card.suit)
    start = [{WASTE: 1, FOUNDATION: home}.get(source, first + source), str(move.card)]
    return page.evaluate(POINTS, [start, [first + move.to if move.to else home, None]])


POINTS = """async (wanted) => {
  const { board } = await import("./board.js");
  return wanted.map(([pile, name]) => {
    const spots = board.spots.filter((spot) => spot.pile === pile);
    const { button } = spots.find((spot) => spot.name === name) ?? spots.at(-1);
    const box = button.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + 4];
  });
}"""


def drag(page, start, end=None):
    page.mouse.move(*start)
    page.mouse.down()
    if end:
        page.mouse.move(*end, steps=2)
    page.mouse.up()


def tap(page, *places):
    for place in places:
        page.touchscreen.tap(*place)


def make(page, played, move, how):
    how(page, *points(page, played, move))
    played.play(move)
    expect_cards(page, played)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def skip_ahead(page, played, moves):
    """Put moves into the page's game, which is far quicker than making them by hand."""
    page.evaluate(PLAY, list(map(str, moves)))
    expect_cards(page, played)


PLAY = """async (more) => {
  const { game, inTurn, refresh } = await import("./game.js");
  await inTurn(() => (game.saved.turns.push(more), refresh()));
}"""


STEPS = """async () => {
  const { inTurn, question } = await import("./game.js");
  await inTurn(() => null);
  return question().steps;
}"""


def play(page, *steps):
    """As one turn of the player's."""
    page.evaluate(TURN, list(map(str, steps)))


TURN = """async (more) => {
  const { inTurn, play } = await import("./game.js");
  await inTurn(() => play({ more }));
}"""
