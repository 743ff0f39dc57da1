"""What the card table says of a game: the coach, the end, the review and the statistics."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import klondike as api
from at_the_table import (
    PLAY,
    SLOW,
    STEPS,
    both_sizes,
    play,
    press,
)
from helpers import ROOT, read_csv

pytestmark = pytest.mark.xdist_group("browser")

# Deal 2 at turn3. Move 13 is fatal in hindsight, and moves 14 and 15 are a blunder.
LOST = [
    "8C:4",
    "9C:5",
    "9H:3",
    "draw",
    "7H:2",
    "draw",
    "draw",
    "draw",
    "draw",
    "draw",
    "6C:2",
    "5H:2",
    "KD:1",
    "6H:6",
    "5S:6",
    "4H:6",
    "draw",
    "draw",
]


def skip(page, steps):
    """All at once, and then the last as the player's own move."""
    page.evaluate(PLAY, list(steps[:-1]))
    play(page, steps[-1])


@both_sizes
def test_the_coach_tells_a_bad_move_from_a_bad_card(sit, size):
    page = sit(size, "?deal=2&variant=turn3")
    skip(page, LOST[:13])
    press(page, "Coach")
    coaching = page.locator("#coaching")
    expect(coaching).to_have_text(re.compile("as good as any. What then showed cost"), **SLOW)
    expect(page.locator("#rivals li").first).to_contain_text("% to win", **SLOW)
    expect(page.locator("#note")).to_contain_text("It ")
    play(page, *LOST[13:15])
    expect(coaching).to_have_text(
        re.compile(r"cost \d+ points: a .*Better: draw\. It .*\.$"), **SLOW
    )
    expect(coaching).not_to_contain_text("showed")
    expect(coaching).to_be_in_viewport(ratio=0.99)
    press(page, "Undo")
    expect(coaching).to_be_hidden()


@both_sizes
def test_a_lost_game_offers_its_review_and_the_better_plan_can_be_watched(sit, size):
    page = sit(size, "?deal=2&variant=turn3")
    skip(page, LOST)
    expect(page.get_by_role("heading", name="Game over")).to_be_visible()
    press(page, "Review the game")
    replay = page.frame_locator("iframe")
    expect(replay.locator("#now")).to_contain_text("to 0%. The moves cost", **SLOW)
    expect(replay.locator("#graph span.fault")).to_have_text(["?!", "??"])
    expect(replay.locator("#graph .luck").last).to_have_text("▼")
    for _ in range(2):
        replay.get_by_role("button", name="Next mistake").click()
    expect(replay.locator("#now")).to_contain_text("Moves 14 to 17 cost")
    replay.get_by_role("button", name="Better plan", exact=True).click()
    expect(replay.locator("#tally")).to_contain_text("Move 14 of 14")
    expect(replay.locator("#now")).to_contain_text("Draw")
    replay.get_by_role("button", name="Fatal move").click()
    expect(replay.locator("#now")).to_contain_text("in hindsight: the player could not have known")


@both_sizes
def test_the_replay_opens_ten_times_and_closes_in_every_way(sit, server, size):
    page = sit(size, "?deal=2&variant=turn3")
    answer = server.ask("/api/replay", {"address": {"deal": "2", "variant": "turn3"}})
    page.route("**/api/replay", lambda route: route.fulfill(json=answer))
    play(page, "draw")
    press(page, "Restart")
    ways = [lambda: page.keyboard.press("Escape"), lambda: press(page, "Back to the table")]
    ways.append(lambda: page.evaluate("history.back()"))

    def is_painted():
        edge = page.screenshot(clip={"x": 1, "y": size[1] / 2, "width": 2, "height": 2})
        return min(Image.open(io.BytesIO(edge)).getpixel((0, 0))) > 200

    for opening in range(10):
        press(page, "Replay")
        tally = page.frame_locator("iframe").locator("#tally")
        expect(tally).to_contain_text("Move 0 of")  # and not at another player's fatal move
        page.keyboard.press("ArrowRight")
        expect(tally).to_contain_text("Move 1 of")
        assert any(is_painted() for _ in range(50))  # its text is there a few frames sooner
        ways[opening % 3]()
        expect(page.locator("iframe")).to_have_count(0)
        page.wait_for_function("() => !history.state")
    assert page.url.endswith("?variant=turn3&deal=2")


def deal_number(page, number):
    page.keyboard.press("n")
    page.get_by_label("Deal number").fill(str(number))
    press(page, "Deal")
    expect(page.locator("#new-game")).to_be_hidden()
    expect(page.locator("h1")).to_have_text(f"Deal {number}")


@both_sizes
def test_a_vegas_game_ends_and_its_total_runs_on(sit, size):
    page, total = sit(size, "?deal=1&variant=vegas3"), 0
    for seed in (3, 4):
        game = api.play(api.deal(seed), "vegas3", "planner", effort=0)
        deal_number(page, seed)
        skip(page, game.moves)
        total += game.score
        in_dollars = f"{total:+}".replace("+", "+$").replace("-", "-$")
        expect(page.locator("#ending")).to_contain_text(f"Your total is {in_dollars}")
    page.reload()
    expect(page.locator("#wins")).to_have_text(in_dollars)


@both_sizes
def test_statistics_go_by_variant_and_keep_what_an_earlier_page_stored(sit, size):
    page = sit(size, "?deal=1&variant=turn1")
    won = "{turns: [], isBegun: true, isWon: true}"
    page.evaluate(f"""() => Object.entries({{
      tally: {{begun: 10, won: 4}}, games: ["?variant=turn1&deal=7", "?variant=turn3&deal=8"],
      "?variant=turn1&deal=7": {won}, "?variant=turn3&deal=8": {won},
    }}).forEach(([key, value]) => localStorage.setItem(key, JSON.stringify(value)))""")
    line = api.solve(api.deal(2), "turn1").moves
    for _ in range(2):
        deal_number(page, 2)
        expect(page.locator("#ending")).to_be_hidden()  # a deal that was won starts afresh
        skip(page, line)
    expect(page.locator("#ending")).to_contain_text("3 wins in a row")
    deal_number(page, 2)
    page.keyboard.type("uu")  # back into the game that was won, which counts once
    page.evaluate(STEPS)
    play(page, line[-1])
    deal_number(page, 5)
    play(page, "draw")
    page.click("#wins")
    expect(page.locator("#figures dd")).to_have_text(["3 of 4", "3", "3"])
    rates = read_csv(ROOT / "results/full/tables/win_rates.csv")
    rate = next(r["rate"] for r in rates if (r["variant"], r["player"]) == ("turn1", "planner"))
    rows = page.locator("#rates tr")
    expect(rows.first).to_have_text(f"The planner{float(rate):.1%}", **SLOW)
    expect(rows.nth(1)).to_have_text("You75.0%")
    expect(page.locator("#rates-note")).to_contain_text("won 6 of 13")
    page.locator("#statistics select").select_option("turn3")
    expect(page.locator("#figures dd").first).to_have_text("1 of 1")
