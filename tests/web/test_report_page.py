"""The committed report in Chromium: on a desk, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

from helpers import ROOT

pytestmark = pytest.mark.xdist_group("browser")

REPORT = (ROOT / "results/full/report.html").as_uri()
A4_WITHIN_MARGINS = 680  # pixels

OPEN_AND_MEASURE = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const cells = [...document.querySelectorAll("td, figure, pre")];
  return Math.max(...cells.map((cell) => cell.getBoundingClientRect().right));
}"""


@pytest.mark.parametrize(
    ("media", "width"),
    [("screen", 1280), ("screen", 800), ("screen", 360), ("print", A4_WITHIN_MARGINS)],
)
def test_nothing_lies_off_to_the_side(visit, media, width):
    page = visit(REPORT, (width, 900))
    page.emulate_media(media=media)
    assert width / 2 < page.evaluate(OPEN_AND_MEASURE) <= width


def test_the_answers_fill_two_screens_at_most_and_every_link_within_leads_somewhere(visit):
    page = visit(REPORT, (1280, 900))
    assert page.locator("#contents").bounding_box()["y"] < 2 * 900
    targets = page.locator("a[href^='#']").evaluate_all("links => links.map(a => a.hash)")
    assert len(targets) > 10
    assert [target for target in targets if page.locator(target).count() != 1] == []


def test_on_a_phone_figures_can_be_read_and_no_tap_is_lost(visit):
    page = visit(REPORT, (375, 667), has_touch=True)
    picture = page.locator("figure img").first
    assert picture.bounding_box()["width"] * 10 / (9 * 72) > 11  # 10 points, on 9 inches
    page.locator("figure label").first.tap()
    assert picture.bounding_box()["width"] < 375
    page.locator("summary").first.tap()
    expect(page.locator("details").first).to_have_attribute("open", "")
    page.get_by_role("link", name="Contents").tap()
    expect(page.locator("#contents")).to_be_in_viewport()


def test_on_a_phone_each_row_of_a_layout_table_names_its_game(visit):
    page = visit(REPORT, (375, 667))
    page.evaluate(OPEN_AND_MEASURE)
    rows = page.locator("td:first-child", has_text="Aces face up: 1")
    labels = rows.evaluate_all("all => all.map((td) => getComputedStyle(td, '::before').content)")
    assert labels == ['"Turn 1"', '"Turn 3"']
