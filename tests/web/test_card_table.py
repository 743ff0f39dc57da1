"""The card table in real Chromium, against the referee."""

import pytest
from playwright.sync_api import expect

from helpers import RELATIVES, VARIANTS, klondike
from klondike import deal, solve, table
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.moves import FOUNDATION, WASTE, CardMove, parse_move
from klondike._game.table import RefereeTable
from serving import Server

pytestmark = pytest.mark.xdist_group("browser")

DESKTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 720), (360, 640), (740, 360)
SLOW = {"timeout": 200_000}  # it may have to compile
NAME = "<img src=x onerror=alert(1)>&amp;.txt"


@pytest.fixture
def sit(visit, server):
    def sit(size, query, at=server, glides=False):
        page = visit(at.address + query, size, has_touch=size != DESKTOP, glides=glides)
        page.wait_for_selector(".spot")
        return page

    return sit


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


def kind_of(played, move):
    """From what sort of place to what sort, with columns all alike."""
    if not isinstance(move, CardMove):
        return move
    source = played.source_of(move)
    is_run = source > 0 and played.columns[source - 1].face_up[-1] != move.card
    is_to_space = move.to > 0 and not played.columns[move.to - 1].face_up
    return min(source, 1), min(move.to, 1), is_run, is_to_space


def skip_ahead(page, played, moves):
    """Put moves into the page's game, which is far quicker than making them by hand."""
    page.evaluate(PLAY, list(map(str, moves)))
    expect_cards(page, played)


PLAY = """async (more) => {
  const { game, inTurn, refresh } = await import("./game.js");
  await inTurn(() => (game.saved.turns.push(more), refresh()));
}"""


@pytest.mark.parametrize(("size", "how"), [(DESKTOP, drag), (PHONE, tap)])
def test_each_kind_of_move_is_made_by_hand_and_auto_play_finishes(sit, size, how):
    page, played = sit(size, "?deal=2&variant=turn1"), referee(2, "turn1")
    press(page, "Auto Play")
    expect(page.locator("#said")).to_contain_text("once no column has a face-down card")
    line, kinds, skipped = solve(table(deal(2), "turn1")).moves, set(), []
    for move in map(parse_move, line[:-3]):
        if (kind := kind_of(played, move)) in kinds:
            played.play(move)
            skipped.append(move)
        else:
            skip_ahead(page, played, skipped)
            make(page, played, move, how)
            kinds, skipped = kinds | {kind}, []
    assert len(kinds) > 5
    skip_ahead(page, played, skipped)
    expect(page.locator("#time")).not_to_have_text("0:00")
    press(page, "Auto Play")
    expect(page.get_by_role("heading", name="You won")).to_be_visible(timeout=30_000)
    page.reload()
    expect(page.locator("#wins")).to_have_text("1/1")
    expect(page.locator("#victory")).to_be_visible()
    expect(page.locator("#time")).not_to_have_text("0:00")


def test_fast_taps_are_all_played_in_order_however_slow_the_answers(sit):
    page, played = sit(PHONE, "?deal=2&variant=turn3", glides=True), referee(2, "turn3")
    waiting = []
    page.route("**/api/turn", lambda route: waiting.append(route), times=1)
    (stock,) = points(page, played, parse_move("draw"))
    with page.expect_request("**/api/turn"):
        tap(page, stock)
    tap(page, *[stock] * 11)
    waiting[0].continue_()
    for move in ["draw"] * 8 + ["redeal"] + ["draw"] * 3:
        played.play(parse_move(move))
    expect_cards(page, played)
    expect(page.locator("#moves")).to_have_text("12")

    move = played.legal_moves()[0]
    start, _ = points(page, played, move)
    tap(page, start, start, stock)  # twice on a card finds its place
    played.play(move)
    played.play(parse_move("draw"))
    expect_cards(page, played)


def test_undo_restart_a_reload_and_a_new_server_lose_nothing(sit, tmp_path):
    with Server(tmp_path) as first:
        page, played = sit(DESKTOP, "?deal=3&variant=double", first), referee(3, "double")
        tables = []
        for _ in range(6):
            tables.append(played.copy())
            make(page, played, played.legal_moves()[0], drag)
        press(page, "Restart")
        expect_cards(page, tables[0])
        page.reload()
        press(page, "Undo")
        expect_cards(page, played)
    page.keyboard.press("d")
    expect(page.locator("#said")).to_contain_text("Your game is safe")
    with Server(tmp_path, port=first.port) as second:
        tables.append(played.copy())
        played.play(parse_move("draw"))
        expect_cards(page, played)
        page.goto(second.address)
        for earlier in reversed(tables):
            press(page, "Undo")
            expect_cards(page, earlier)
        assert page.url.endswith("?variant=double&deal=3")


def test_keys_alone_play_and_an_illegal_move_is_explained(sit):
    page, played = sit(DESKTOP, "?deal=2&variant=turn3"), referee(2, "turn3")
    page.keyboard.type("12")
    expect(page.locator("#said")).to_contain_text("does not fit on 8♠")
    expect(page.locator("#said")).to_contain_text("in alternate colours")
    page.keyboard.type("2")
    for key in ("ArrowRight", "ArrowRight", "Enter", "d"):
        page.keyboard.press(key)
    for move in ("8S:4", "draw"):
        played.play(parse_move(move))
    expect_cards(page, played)
    expect(page.get_by_role("button", name="column 4, 8 of spades")).to_be_visible()


def test_the_coach_the_solver_and_the_replay(sit):
    page = sit(DESKTOP, "?deal=2&variant=turn3")
    press(page, "Coach")
    expect(page.locator("#odds")).to_contain_text("% to win", **SLOW)
    expect(page.locator("#plan")).to_have_text("Draw 8 times")
    press(page, "Play this plan")
    expect(page.locator("#plan")).to_contain_text("column", **SLOW)
    press(page, "Can this still be won?")
    expect(page.locator("#verdict")).to_contain_text("sees every card Yes", **SLOW)
    press(page, "Replay")
    replay = page.frame_locator("iframe")
    expect(replay.locator("#lines button").first).to_have_text("your game · not won", **SLOW)
    expect(replay.locator("#lines")).to_contain_text("planner")
    replay.get_by_role("button", name="solver · won", exact=True).click()
    expect(replay.locator("#tally")).to_contain_text("Move 0 of")


def test_slow_work_says_so_and_can_be_cancelled(sit):
    page = sit(PHONE, "?deal=2")
    page.route("**/api/advice", lambda _: None)
    press(page, "Hint")
    expect(page.locator("#waiting")).to_contain_text("Working out the best plan")
    page.keyboard.press("d")
    expect(page.locator("#moves")).to_have_text("1")
    with page.expect_event("requestfailed"):
        press(page, "Cancel")
    expect(page.locator("#waiting")).to_be_empty()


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
    press(page, "See the replay")
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("every card was", **SLOW)


STEPS = """async () => {
  const { inTurn, question } = await import("./game.js");
  await inTurn(() => null);
  return question().steps;
}"""


def test_an_impossible_entry_is_explained_and_kept(sit):
    page = sit(PHONE, "?deal=1")
    press(page, "Enter my game")
    page.click("#pack [value='7H']")
    press(page, "Get advice")
    expect(page.locator("#said")).to_contain_text("Column 2 has face-down cards, and none face up")
    page.reload()
    press(page, "Enter my game")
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


def test_the_top_card_setting_hides_the_rest_of_a_draw_and_changes_the_advice(sit):
    page = sit(DESKTOP, "?deal=2&variant=turn3")
    press(page, "Settings")
    page.get_by_role("checkbox", name="Only the top card of a draw shows").check()
    press(page, "Done")
    expect(page.locator("#rules")).to_contain_text("only the top card of a draw shows")
    page.keyboard.press("d")
    waste = page.locator(".card[data-pile='1']")
    expect(waste).to_have_count(3)
    shown = waste.evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert sorted(shown) == sorted(["??", "??", str(deal(2).stock[2])])
    press(page, "Hint")
    expect(page.locator("#assumed")).to_contain_text("1 of 24 cards", **SLOW)
    expect(page.locator("#assumed")).to_contain_text("Only the top card of a draw shows")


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
    expect(page.locator("#victory")).to_be_visible()


def test_a_second_tab_follows_the_game_and_never_puts_back_an_older_one(sit):
    page = sit(DESKTOP, "?deal=6")
    other, waiting = page.context.new_page(), []
    other.goto(page.url)
    other.wait_for_selector(".spot")
    other.route("**/api/turn", lambda route: waiting.append(route), times=1)
    with other.expect_request("**/api/turn"):
        page.keyboard.type("d")
    page.keyboard.type("dd")
    expect(page.locator("#moves")).to_have_text("3")
    waiting[0].continue_()
    expect(other.locator("#moves")).to_have_text("3")
    assert page.evaluate(STEPS) == ["draw"] * 3


def test_a_file_is_opened_and_its_name_stays_text(sit):
    page = sit(DESKTOP, "?deal=nonsense")
    expect(page.locator("#refusal")).to_contain_text("nonsense")
    file = {"name": NAME, "mimeType": "text/plain", "buffer": klondike("deal", 9).encode()}
    page.set_input_files("[name=file]", file)
    press(page, "Deal")
    expect(page.locator("h1")).to_have_text(f"The deal in {NAME}", **SLOW)
    page.reload()
    expect_cards(page, referee(9, "turn1"))
    expect(page.locator("img")).to_have_count(0)


def test_settings_change_the_table_and_only_they_show_face_down_cards(sit):
    page = sit(DESKTOP, "?deal=2")
    width = page.locator(".card").first.bounding_box()["width"]
    press(page, "Settings")
    page.get_by_label("Zoom").fill("1.5")
    page.get_by_label("Table colour").select_option("blue")
    page.get_by_label("Show the face-down cards").check()
    expect(page.locator(".card.peeked")).to_have_count(45)
    press(page, "Full screen")
    page.wait_for_function("() => document.fullscreenElement")
    page.reload()
    expect(page.locator(".card[data-card='??']")).to_have_count(45)
    expect(page.locator("#felt")).to_have_class("blue")
    assert page.locator(".card").first.bounding_box()["width"] == pytest.approx(1.5 * width, 0.01)


@pytest.mark.parametrize("size", [DESKTOP, PHONE, PHONE_ON_ITS_SIDE])
def test_the_cards_and_the_controls_fit_one_screen(sit, server, size):
    page = sit(size, "")
    for variant in ("turn3", "double", "yukon"):
        page.goto(f"{server.address}?deal=2&variant={variant}")
        page.wait_for_selector(".spot")
        for command in ("d", "e"):
            page.keyboard.press(command)
            page.evaluate(STEPS)
            boxes = page.locator("button:visible, .place:visible").evaluate_all(
                "all => all.map(each => each.getBoundingClientRect().toJSON())"
            )
            assert min(min(box["left"], box["top"]) for box in boxes) >= 0
            assert max(box["right"] for box in boxes) <= size[0]
            assert max(box["bottom"] for box in boxes) <= size[1]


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
