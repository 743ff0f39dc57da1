"""The audit page in real Chromium."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import RELATIVES, VARIANTS, klondike, moves
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import replay

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
NAME = "<img src=x onerror=alert(1)>&amp;.txt"

pytestmark = [
    pytest.mark.xdist_group("browser"),
    pytest.mark.skipif(
        not CHROMIUM and not os.environ.get("KLONDIKE_NEEDS_BROWSER"),
        reason="Chromium is not installed",
    ),
]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / NAME).write_text(klondike("deal", 2))
    choice = ("--deal", NAME, "--variant", "turn3", "--player", "simple")
    told = json.loads(klondike("audit", *choice, "--json", "--html", "a.html", cwd=folder))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM), folder / "a.html", told


@pytest.fixture
def page(audited):
    browser, path, _ = audited
    page = browser.new_page(
        viewport={"width": 360, "height": 740}, offline=True, reduced_motion="reduce"
    )
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
    page.goto(path.as_uri())
    yield page
    assert faults == []


def test_a_title_with_markup_stays_text(page):
    expect(page.locator("h1")).to_have_text(f"The deal in {NAME}")
    expect(page.locator("img")).to_have_count(0)


def test_keys_buttons_and_the_scrubber_show_the_referees_table(page, audited):
    page.keyboard.press("ArrowRight")
    page.click("#next")
    expect(page.locator("#tally")).to_contain_text("Move 2 of")
    page.locator("#scrub").fill("14")
    page.keyboard.press("ArrowLeft")
    table = replay(deal_from_seed(2), VARIANTS["turn3"], moves(" ".join(audited[2]["moves"][:13])))
    for pile, column in enumerate(table.columns, 6):
        shown = page.locator(f'.card[data-pile="{pile}"]:not(.down)').all()
        shown.sort(key=lambda card: card.bounding_box()["y"])
        assert [card.get_attribute("data-card") for card in shown] == list(map(str, column.face_up))


def test_play_runs_to_the_end_and_stops(page):
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Space")
    expect(page.locator("#tally")).to_contain_text("Move 26 of 26")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_switch_shows_face_down_cards(page):
    expect(page.locator(".card.down")).to_have_count(45)
    page.get_by_role("switch").check()
    expect(page.locator(".card.down")).to_have_count(0)
    expect(page.get_by_label("A of diamonds")).to_be_visible()


def test_the_fatal_move_is_marked_in_words_and_the_solver_wins_from_there(page, audited):
    page.keyboard.press("x")
    expect(page.locator("#tally")).to_contain_text(f"Move {audited[2]['fatal_move']} of")
    expect(page.locator("#now")).to_contain_text("The fatal move")
    for button in ("See the solver save it", "solver · won"):
        page.get_by_role("button", name=button).click()
        page.keyboard.press("End")
        assert page.evaluate(
            "[...document.querySelectorAll('.card')].every(c => c.dataset.pile < 6)"
        )


def test_it_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_two_packs_lie_where_the_referee_has_them(audited, tmp_path):
    choice = ("audit", 2, "--variant", "double", "--player", "simple", "--max-nodes", 1)
    told = json.loads(klondike(*choice, "--json", "--html", "a.html", cwd=tmp_path))
    page = audited[0].new_page(viewport={"width": 360, "height": 740}, reduced_motion="reduce")
    page.goto((tmp_path / "a.html").as_uri())
    page.locator("#scrub").fill("90")
    rules = RELATIVES["double"]
    table = replay(deal_from_seed(2, rules.patience), rules, moves(" ".join(told["moves"][:90])))
    piles = [table.stock, table.waste, *table.foundations.values()]
    piles += [column.face_down + column.face_up for column in table.columns]
    shown = page.locator(".card").evaluate_all(
        "cards => cards.map(c => [+c.dataset.pile, +c.style.zIndex, c.dataset.card, "
        "c.getBoundingClientRect().right])"
    )
    assert sorted(card[:3] for card in shown) == [
        [index, place, str(card)]
        for index, pile in enumerate(piles)
        for place, card in enumerate(pile, 1)
    ]
    assert max(card[3] for card in shown) < 360
