"""Entering a real game at the card table. Nothing that was entered may be lost or changed."""

import pytest
from playwright.sync_api import expect

from at_the_table import (
    DESKTOP,
    PHONE,
    SLOW,
    STEPS,
    both_sizes,
    expect_cards,
    play,
    press,
    referee,
)
from helpers import RELATIVES
from klondike import deal, solve, table
from klondike._game.moves import parse_move

pytestmark = pytest.mark.xdist_group("browser")


def test_a_game_is_entered_and_its_advice_is_followed_to_the_end(sit):
    """The real game, which the page never gets, is a late position with four cards face down."""
    played = referee(2, "turn3")
    for move in map(parse_move, solve(table(deal(2), "turn3")).moves):
        played.play(move)
        if sum(len(column.face_down) for column in played.columns) == 4:
            break
    page = sit(PHONE, "?deal=1&variant=turn3")
    press(page, "Enter my game")

    def enter(pile, cards):
        page.get_by_role("button", name=pile).last.click()
        for card in cards:
            page.click(f"#pack [value='{card}']")

    for number, column in enumerate(played.columns, 1):
        enter(f"column {number},", column.face_up)
        for _ in range(number - 1 - len(column.face_down)):
            page.click("#fewer")
    enter("a foundation", [pile[-1] for pile in played.foundations.values() if pile])
    enter("the waste", played.waste)
    press(page, "Get advice")
    expect_cards(page, played)

    made = 0
    while not played.won:
        page.locator("#follow:visible, #naming:visible").wait_for(**SLOW)
        before = page.evaluate(STEPS)
        if page.locator("#naming").is_visible():
            question = page.inner_text("#question")
            depth = 1 + ("second" in question) + 2 * ("third" in question)
            pile = (
                played.waste
                if "waste" in question
                else played.columns[int(question[-2]) - 1].face_up
            )
            page.click(f"#pack [value='{pile[-depth]}']")
        else:
            press(page, "Play this plan")
        page.wait_for_function(
            f"async count => (await ({STEPS})()).length > count", arg=len(before)
        )
        moves = [step for step in page.evaluate(STEPS) if "=" not in step]
        for move in moves[made:]:
            played.play(parse_move(move))
        made = len(moves)
    press(page, "Review the game")
    expect(page.frame_locator("iframe").locator("#now")).to_contain_text("to 100%", **SLOW)


def test_an_impossible_entry_is_explained_and_kept(sit):
    page = sit(PHONE, "?deal=1")
    press(page, "Enter my game")
    page.click("#pack [value='7H']")
    press(page, "Get advice")
    expect(page.locator("#said")).to_contain_text("Column 2 has face-down cards, and none face up")
    page.reload()
    expect(page.locator(".card[data-card='7H']")).to_be_visible()


def test_cards_are_typed_and_one_that_does_not_show_is_skipped_until_undone(sit):
    page = sit(DESKTOP, "?deal=1&variant=turn3")
    page.route("**/api/advice", lambda _: None)
    press(page, "Enter my game")
    page.keyboard.type("7h8skd10c5dasjh")
    press(page, "Get advice")
    expect(page.locator("h1")).to_have_text("Your game")
    page.keyboard.press("d")
    expect(page.locator("#question")).to_contain_text("on top of the waste")
    page.keyboard.type("2c")
    press(page, "It does not show")
    assert page.evaluate(STEPS) == ["draw", "2C=W1", "?=W"]
    expect(page.locator("#naming")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator("#question")).to_contain_text("second in the waste")


def test_with_undo_an_entered_game_asks_what_a_try_turned_up(sit):
    page = sit(PHONE, "?deal=1&variant=turn1-undo")
    press(page, "Enter my game")
    page.keyboard.type("8s7hkdkc2d2h2s")
    page.keyboard.press("d")
    page.evaluate(STEPS)
    for card in (rank + suit for rank in "3459TJ" for suit in "CHSD"):
        page.keyboard.type(card)
    press(page, "Get advice")
    expect(page.locator("#question")).to_have_text("Which card would turn up in column 2?", **SLOW)
    expect(page.locator("#follow")).to_be_hidden()
    page.click("#pack [value='AS']")
    expect(page.locator("#assumed")).to_contain_text("1 of 21 face down", **SLOW)
    assert page.evaluate(STEPS) == ["AS=D2"]


def test_an_entered_ending_with_every_card_known_gets_its_winning_line(sit):
    page = sit(DESKTOP, "?deal=1&variant=turn3")
    press(page, "Enter my game")
    for column in range(2, 8):
        page.get_by_role("button", name=f"column {column},").last.click()
        for _ in range(column - 1):
            page.click("#fewer")
    for pile, cards in (("f", "qcqhqsqd"), ("d", "kckhkskd")):
        page.keyboard.press(pile)
        page.evaluate(STEPS)
        page.keyboard.type(cards)
    press(page, "Get advice")
    page.click("#follow", **SLOW)
    expect(page.locator("#ending")).to_be_visible()


@pytest.mark.parametrize("variant", RELATIVES)
def test_a_relative_is_entered_from_its_deal_and_gets_advice(sit, variant):
    played, page = referee(3, variant), sit(PHONE, f"?deal=1&variant={variant}")
    press(page, "Enter my game")
    for card in (card for column in played.columns for card in column.face_up):
        page.click(f"#pack [value='{card}']")
    press(page, "Get advice")
    expect_cards(page, played)
    expect(page.locator("#adviser")).to_contain_text("The lookahead player", **SLOW)
    expect(page.locator("#odds")).to_contain_text("to win")
    if variant == "easthaven":
        page.keyboard.press("d")
        played.play(parse_move("draw"))
        for number, column in enumerate(played.columns, 1):
            expect(page.locator("#question")).to_contain_text(f"column {number}")
            page.click(f"#pack [value='{column.face_up[-1]}']")
        expect_cards(page, played)
        expect(page.locator("#follow")).to_be_visible(**SLOW)


DEAL_2 = "5h8sts9hth8c2d"


def expect_columns(page, *columns):
    """Their face-up cards, from the left."""
    page.wait_for_function(COLUMNS, arg=list(columns))


COLUMNS = """(columns) => columns.every((names, index) => names === [
  ...document.querySelectorAll(`.card[data-pile="${index + 6}"]:not(.down)`)
].sort((a, b) => a.dataset.place - b.dataset.place).map((card) => card.dataset.card).join(" "))"""


def reload(page):
    page.reload()
    page.wait_for_selector(".spot")
    page.evaluate(STEPS)


@both_sizes
def test_a_reload_at_any_stage_changes_nothing(sit, size):
    page = sit(size, "?deal=1&variant=turn1")
    page.route("**/api/advice", lambda _: None)
    stages = [
        lambda: press(page, "Enter my game"),
        lambda: page.locator("#entry-variant").select_option("vegas3"),
        lambda: page.locator("#entry-pass").select_option("3"),
        lambda: page.keyboard.type(DEAL_2[:6]),
        lambda: page.keyboard.type(DEAL_2[6:]),
        lambda: page.get_by_role("button", name="the waste").click(),
        lambda: page.click("#more"),
        lambda: page.keyboard.type("kd"),
        lambda: press(page, "Clear"),
        lambda: press(page, "Undo"),
        lambda: (press(page, "Get advice"), expect(page.locator("h1")).to_have_text("Your game")),
        lambda: play(page, "8C:4"),
        lambda: page.keyboard.type("7s"),
        lambda: (press(page, "Mend my game"), press(page, "Change the start")),
        lambda: page.locator("#entry-pass").select_option("2"),
        lambda: (press(page, "Mend"), expect(page.locator("#rules")).to_contain_text("pass 2")),
        lambda: (press(page, "Mend my game"), press(page, "Enter another game")),
    ]
    for stage in stages:
        stage()
        page.evaluate(STEPS)
        before = page.evaluate(EVERYTHING)
        reload(page)
        assert page.evaluate(EVERYTHING) == before
    assert before["entry"] == ["vegas3", "3", True]
    assert before["steps"] == ["8C:4", "7S=6"]
    assert "1 1 KD" in before["cards"]


EVERYTHING = """async () => {
  const of = (id) => document.getElementById(id), { question } = await import("./game.js");
  const cards = [...document.querySelectorAll(".card:not([hidden])")].map((card) => card.dataset);
  return {
    cards: cards.map(({ pile, place, card }) => `${pile} ${place} ${card}`).sort(),
    entry: !of("entry").hidden && [
      of("entry-variant").value, of("entry-pass").value, of("entry-under-way").checked,
    ],
    chosen: document.querySelector(".spot.chosen")?.ariaLabel,
    asks: of("naming").hidden || of("question").textContent,
    steps: question().steps,
    address: location.search,
  };
}"""


@both_sizes
def test_a_run_stays_in_its_column_and_a_used_card_says_where_it_is(sit, size):
    page = sit(size, "?deal=1&variant=turn3")
    press(page, "Enter my game")
    expect(page.locator("#said")).to_contain_text("the one face-up card of column 1")
    page.get_by_label("Under way").check()
    rules = page.locator("#entry-variant")
    expect(rules).to_contain_text("vegas3: draw 3, 3 passes")
    rules.focus()
    page.keyboard.type("kdqsjhdy")
    expect_columns(page, "KD QS JH", "??")
    expect(rules).to_have_value("turn3")
    page.click("#pack [value='QS']")
    expect(page.locator("#said")).to_contain_text("is already in column 1")
    page.get_by_role("button", name="a foundation").first.click()
    page.click("#pack [value='KH']")
    expect(page.locator("#said")).to_contain_text("J♡︎, which lies under K♡︎, is already in column 1")


def entered_and_played(sit, size, variant="turn3"):
    """Deal 2, with the 9 of clubs misnamed as its twin when it turns up."""
    page = sit(size, f"?deal=1&variant={variant}")
    for slow in ("advice", "coaching"):
        page.route(f"**/api/{slow}", lambda _: None)
    press(page, "Enter my game")
    page.keyboard.type(DEAL_2)
    press(page, "Get advice")
    expect(page.locator("h1")).to_have_text("Your game")
    for step in ("8C:4", "9S=6", "9S:5", "7C=6", "draw", "7H=W1", "?=W", "7H:2", "2C=W1"):
        play(page, step)
    return page


def mend(page, wrong, right):
    press(page, "Mend my game")
    options = page.locator("[name=wrong] option").filter(has_text=wrong)
    page.select_option("[name=wrong]", options.get_attribute("value"))
    page.select_option("[name=right]", right)
    press(page, "Mend")


@both_sizes
def test_any_card_is_mended_later_and_the_moves_are_kept(sit, size):
    page = entered_and_played(sit, size)
    mend(page, "in column 6 after move 1", "9C")
    expect_columns(page, "5H", "8S 7H", "TS", "9H 8C", "TH 9C", "7C")
    mend(page, "in column 2 at the start", "8C")
    expect_columns(page, "5H", "8C 7H", "TS", "9H 8S", "TH 9C", "7C")
    expect(page.locator("#said")).to_contain_text("in column 6 at the start is now 8♠")
    expect(page.locator("#moves")).to_have_text("4")
    expect(page.locator("#wins")).to_have_text("0/1")
    press(page, "Undo")
    expect(page.locator("#question")).to_contain_text("on top of the waste")
    for _ in range(2):
        page.go_back()
    expect_columns(page, "5H", "8S 7H", "TS", "9H 8C", "TH 9S", "7C")


def test_a_mend_that_would_lose_moves_asks_first(sit):
    page = entered_and_played(sit, PHONE)
    mend(page, "in the waste after move 3", "4H")
    expect(page.locator("#mend-refusal")).to_contain_text("move 4 no longer fits")
    expect(page.locator("#moves")).to_have_text("4")
    press(page, "Mend anyway")
    expect(page.locator("#moves")).to_have_text("3")


def test_a_game_with_unknown_cards_is_coached_and_reviewed(sit):
    page = entered_and_played(sit, PHONE)
    page.unroute_all(behavior="ignoreErrors")
    reload(page)
    play(page, "9H:3")
    page.click("#pack [value='7C']")
    expect(page.locator("#said")).to_contain_text("is already in column 6")
    page.click("#pack [value='KD']")
    expect(page.locator("#coaching")).to_contain_text("What then showed", **SLOW)
    page.get_by_role("button", name="Can this still be won?").click(force=True)
    expect(page.locator("#said")).to_contain_text("The solver needs every card")
    press(page, "Replay")
    expect(page.frame_locator("iframe").locator("#tally")).to_contain_text("of 5 · chance", **SLOW)


def test_a_mend_that_is_made_twice_replaces_no_game_and_stakes_no_more(sit):
    page = entered_and_played(sit, DESKTOP, "vegas3")
    mend(page, "in column 6 after move 1", "9C")
    expect(page.locator("#said")).to_contain_text("is now 9♣")
    play(page, "9H:3", "KD=4")
    address, steps = page.url, page.evaluate(STEPS)
    page.go_back()
    expect(page.locator("#moves")).to_have_text("4")
    play(page, "draw")
    mend(page, "in column 6 after move 1", "9C")
    expect(page.locator("#said")).to_contain_text("is now 9♣")
    expect(page.locator("#wins")).to_have_text("-$52")
    page.goto(address)
    page.wait_for_selector(".spot")
    assert page.evaluate(STEPS) == steps
