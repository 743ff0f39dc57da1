"""The audit page in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from helpers import RELATIVES, VARIANTS, klondike, moves
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.outcome import replay

PHONE = (360, 740)
NAME = "<img src=x onerror=alert(1)>&amp;.txt"

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / NAME).write_text(klondike("deal", 2))
    choice = ("--deal", NAME, "--variant", "turn3", "--player", "simple")
    told = json.loads(klondike("audit", *choice, "--json", "--html", "a.html", cwd=folder))
    return folder / "a.html", told


@pytest.fixture
def page(visit, audited):
    return visit(audited[0].as_uri(), PHONE)


def test_a_title_with_markup_stays_text(page):
    expect(page.locator("h1")).to_have_text(f"The deal in {NAME}")
    expect(page.locator("img")).to_have_count(0)


def test_keys_buttons_and_the_scrubber_show_the_referees_table(page, audited):
    page.keyboard.press("ArrowRight")
    page.click("#next")
    expect(page.locator("#tally")).to_contain_text("Move 2 of")
    page.locator("#scrub").fill("14")
    page.keyboard.press("ArrowLeft")
    table = replay(deal_from_seed(2), VARIANTS["turn3"], moves(" ".join(audited[1]["moves"][:13])))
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
    expect(page.get_by_label("Ace of diamonds")).to_be_visible()


def test_the_fatal_move_is_marked_in_words_and_the_solver_wins_from_there(page, audited):
    page.keyboard.press("x")
    expect(page.locator("#tally")).to_contain_text(f"Move {audited[1]['fatal_move']} of")
    expect(page.locator("#now")).to_contain_text("The fatal move, in hindsight: the player")
    for button in ("See the solver save it", "solver · won"):
        page.get_by_role("button", name=button, exact=True).click()
        page.keyboard.press("End")
        assert page.evaluate(
            "[...document.querySelectorAll('.card')].every(c => c.dataset.pile < 6)"
        )


def test_the_rescue_is_named_and_marked_and_space_then_plays_it(page):
    page.get_by_role("button", name="See the solver save it").click()
    expect(page.locator("[aria-pressed=true]")).to_have_text("simple, then the solver · won")
    expect(page.locator("#now")).to_contain_text("The solver takes over")
    page.wait_for_function("() => document.activeElement === document.body")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("[aria-pressed=true]")).to_contain_text("then the solver")


def test_a_move_can_be_linked_to_and_buried_waste_cards_shown(page, audited):
    page.locator("#scrub").fill("9")
    assert page.url.endswith("#simple/9")
    page.reload()
    expect(page.locator("#tally")).to_contain_text("Move 9 of")
    page.keyboard.press("f")
    table = replay(deal_from_seed(2), VARIANTS["turn3"], moves(" ".join(audited[1]["moves"][:9])))
    assert len(page.inner_text("#order").partition("top first:")[2].split()) == len(table.waste) > 3


@pytest.mark.parametrize(("width", "height"), [(360, 740), (740, 360), (1280, 720)])
def test_the_cards_and_their_controls_share_a_screen(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("main").scroll_into_view_if_needed()
    for part in ("#felt", "#scrub", "#play", "#to-fatal", "#to-rescue"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#scrub").bounding_box()["height"] >= 44


@pytest.mark.parametrize(("width", "height"), [(375, 553), (390, 664), (1280, 720)])
def test_the_table_stays_put_at_every_move_and_the_players_show(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    assert page.locator("#lines").bounding_box()["height"] >= 40
    sizes = """() => Array.from({ length: 27 }, (_, move) => {
      Object.assign(document.getElementById("scrub"), { value: move }).oninput({
        target: { value: move },
      });
      return document.getElementById("felt").offsetHeight;
    })"""
    assert len(set(page.evaluate(sizes))) == 1
    assert not re.search(r"\b\w\w:[1-7F]", page.inner_text("body"))


def test_a_loss_with_no_stuck_card_shows_what_is_out_of_reach_and_its_best_line(visit, tmp_path):
    asked = "audit", 19, "--variant", "turn3", "--player", "simple", "--json"
    told = json.loads(klondike(*asked, "--html", "lost.html", cwd=tmp_path))
    page = visit((tmp_path / "lost.html").as_uri(), (390, 664))
    marked = page.locator(".card.stuck").evaluate_all("all => all.map(c => c.dataset.card)")
    assert sorted(marked) == sorted(told["never_turned_up"]) != []
    expect(page.locator("#now")).to_contain_text("can never be turned up")
    page.get_by_role("button", name="the best line").click()
    page.keyboard.press("End")
    expect(page.locator("#summary")).to_contain_text("the most cards home")
    homeward = page.locator("#moves li", has_text="foundation").all_text_contents()
    assert len(homeward) >= told["most_home"]["cards_home"] > 0
    page.get_by_role("button", name="Why?").click()
    expect(page.get_by_text("no line ever moves").first).to_be_in_viewport()


def test_a_lost_deal_marks_its_stuck_cards_and_says_how_to_play_it(visit, tmp_path):
    choice = ("audit", 1, "--player", "solver", "--no-returns")
    told = json.loads(klondike(*choice, "--json", "--html", "a.html", cwd=tmp_path))
    page = visit((tmp_path / "a.html").as_uri(), (1280, 720))
    marked = page.locator(".card.stuck").evaluate_all("all => all.map(c => c.dataset.card)")
    assert sorted(marked) == sorted(told["stuck"]) != []
    assert "Move 0 of 0" not in page.inner_text("body")
    command = page.locator("#about code").first.inner_text().split()
    assert "Deal 1" in klondike(*command[1:], typed="q\n")
    assert "--no-returns" in command


def test_two_packs_lie_where_the_referee_has_them(visit, tmp_path):
    choice = ("audit", 2, "--variant", "double", "--player", "simple", "--max-nodes", 1)
    told = json.loads(klondike(*choice, "--json", "--html", "a.html", cwd=tmp_path))
    page = visit((tmp_path / "a.html").as_uri(), PHONE)
    page.locator("#scrub").fill("90")
    rules = RELATIVES["double"]
    table = replay(deal_from_seed(2, rules.patience), rules, moves(" ".join(told["moves"][:90])))
    piles = [table.stock, table.waste, *table.foundations.values()]
    piles += [column.face_down + column.face_up for column in table.columns]
    shown = page.locator(".card").evaluate_all(
        "cards => cards.map(c => [+c.dataset.pile, +c.dataset.place, c.dataset.card, "
        "c.getBoundingClientRect().right])"
    )
    assert sorted(card[:3] for card in shown) == [
        [index, place, str(card)]
        for index, pile in enumerate(piles)
        for place, card in enumerate(pile)
    ]
    assert max(card[3] for card in shown) < 360
