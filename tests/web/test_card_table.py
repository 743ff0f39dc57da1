"""The card table in real Chromium, against the referee."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from at_the_table import (
    DESKTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    SLOW,
    STEPS,
    both_sizes,
    drag,
    expect_cards,
    make,
    play,
    points,
    press,
    referee,
    skip_ahead,
    tap,
)
from helpers import klondike
from klondike import deal, solve, table
from klondike._game.moves import CardMove, parse_move
from serving import Server

pytestmark = pytest.mark.xdist_group("browser")

NAME = "<img src=x onerror=alert(1)>&amp;.txt"


def kind_of(played, move):
    """From what sort of place to what sort, with columns all alike."""
    if not isinstance(move, CardMove):
        return move
    source = played.source_of(move)
    is_run = source > 0 and played.columns[source - 1].face_up[-1] != move.card
    is_to_space = move.to > 0 and not played.columns[move.to - 1].face_up
    return min(source, 1), min(move.to, 1), is_run, is_to_space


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
    expect(page.locator("#ending")).to_be_visible()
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


@both_sizes
def test_a_long_column_can_be_read_and_tapped(sit, size):
    page = sit(size, "?deal=14&variant=yukon")
    play(page, *["AH:1", "6D:7", "8D:4", "4S:2", "TH:7", "JS:4"])
    cards = page.get_by_role("button", name=re.compile(r"column 4, .* of "))
    tops = sorted(cards.evaluate_all("all => all.map((each) => each.getBoundingClientRect().y)"))
    assert len(tops) > 20
    assert min(later - top for top, later in pairwise(tops)) >= 16
    assert size == DESKTOP or page.locator("aside").bounding_box()["height"] < 60
    page.get_by_role("button", name="column 4, 6 of diamonds").click()
    expect(page.locator("#said")).to_contain_text("6 of diamonds: now choose its place")


@both_sizes
def test_the_clock_outlasts_a_restart_and_counts_once_for_two_windows(sit, size):
    page = sit(size, "?deal=2&variant=turn3")
    play(page, "draw")
    ticks = """async (times) => {
      const { seconds, tick } = await import("./game.js"), before = seconds();
      for (; times; times--) tick();
      return seconds() - before;
    }"""
    assert page.evaluate(ticks, 3) <= 1
    page.evaluate("localStorage.setItem('seconds' + location.search, 754)")
    press(page, "Restart")
    expect(page.locator("#said")).to_contain_text("The deal is as it began")
    expect(page.locator("#time")).to_have_text("0:00")
    page.reload()
    press(page, "Undo")
    expect(page.locator("#time")).to_contain_text("12:3")


def test_each_tab_keeps_the_others_settings(sit):
    page = sit(DESKTOP, "?deal=2")
    other = page.context.new_page()
    other.goto(page.url.replace("deal=2", "deal=3"))
    for tab, label, choice in ((other, "Table colour", "wine"), (page, "Zoom", "1.5")):
        press(tab, "Settings")
        field = tab.get_by_label(label)
        (field.fill if label == "Zoom" else field.select_option)(choice)
    expect(page.locator("#felt")).to_have_class("wine")
    expect(other.get_by_label("Zoom")).to_have_value("1.5")
    assert page.evaluate("JSON.parse(localStorage.settings)") == {"colour": "wine", "zoom": 1.5}


@pytest.mark.parametrize("size", [DESKTOP, PHONE, PHONE_ON_ITS_SIDE])
def test_new_games_errors_are_in_sight_and_in_its_own_words(sit, size):
    page = sit(size, "?kept=abc")
    refusal = page.locator("#refusal")
    expect(refusal).to_contain_text("This address is damaged")
    page.get_by_label("Deal number").fill("x")
    press(page, "Deal")
    expect(refusal).to_contain_text("A number must be a whole number")
    expect(refusal).to_be_in_viewport(ratio=0.99)
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"no cards"}
    page.set_input_files("[name=file]", file)
    press(page, "Deal")
    expect(refusal).to_contain_text("a.txt", **SLOW)


@both_sizes
def test_keys_move_a_run_and_a_hint_names_what_shows(sit, size):
    page, played = sit(size, "?deal=2&variant=turn1"), referee(2, "turn1")
    page.keyboard.type("2443")
    for move in ("8S:4", "9H:3"):
        played.play(parse_move(move))
    expect_cards(page, played)
    for number, label in enumerate(page.locator(".place i").all(), 1):
        expect(label).to_have_text(str(number))
        expect(label).to_be_in_viewport(ratio=0.7)
    page.goto(page.url.replace("turn1&deal=2", "turn3&deal=3"))
    page.wait_for_selector(".spot")
    play(page, *["draw"] * 8)
    press(page, "Hint")
    expect(page.locator("#advice")).to_contain_text(
        re.compile(r"Draw \d times, to \w+[♣♡♠♢]"), **SLOW
    )


@both_sizes
def test_it_plays_where_nothing_can_be_stored_and_says_so(sit, size):
    page = sit(size, "").context.new_page()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw Error('blocked'); } })"
    )
    page.goto(page.context.pages[0].url)
    page.wait_for_selector(".spot")
    page.keyboard.type("ddu")
    page.evaluate(STEPS)
    expect(page.locator("#moves")).to_have_text("1")
    expect(page.get_by_role("alert").first).to_contain_text("a reload loses it")


def test_a_link_on_another_page_opens_it(sit, server):
    page = sit(DESKTOP, "").context.new_page()
    page.goto(f"data:text/html,<a href='{server.address}?deal=9'>Play</a>")
    page.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Deal 9")


@pytest.mark.parametrize(("is_compiling", "excuse"), [(True, "compile"), (False, "searching")])
def test_a_long_wait_gives_its_true_reason(sit, is_compiling, excuse):
    page = sit(PHONE, "").context.new_page()
    page.clock.install()
    page.route("**/api/advice", lambda _: None)
    page.route("**/api/compiling", lambda route: route.fulfill(json={"isCompiling": is_compiling}))
    page.goto(page.context.pages[0].url)
    page.wait_for_selector(".spot")
    press(page, "Hint")
    expect(page.locator("#waiting")).to_contain_text("best plan")
    page.clock.run_for(5001)
    expect(page.locator("#waiting")).to_contain_text(excuse)
