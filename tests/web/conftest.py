"""One browser and one server for all the tests of the pages."""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from at_the_table import DESKTOP
from serving import Server

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM and not os.environ.get("KLONDIKE_NEEDS_BROWSER"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="package")
def tab_with(browser):
    """One tab with a mouse and one with touch, since opening a window costs more than a test."""
    return cache(lambda has_touch: browser.new_context(has_touch=has_touch).new_page())


@pytest.fixture
def visit(tab_with):
    """Opens an address. The page must raise no error, and ask for nothing from elsewhere."""
    faults = []

    def visit(address, size, has_touch=False, glides=False):  # A glide is slow to draw in software.
        page, parts = tab_with(has_touch), urlsplit(address)
        home = address if parts.scheme == "file" else f"{parts.scheme}://{parts.netloc}/"
        listeners = {
            "pageerror": lambda error: faults.append(error),
            "request": lambda sent: home in sent.url or faults.append(sent.url),
        }
        afterwards.callback(forget, page, home)
        for event, listener in listeners.items():
            page.on(event, listener)
            afterwards.callback(page.remove_listener, event, listener)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(media="screen", reduced_motion="no-preference" if glides else "reduce")
        page.goto(address)
        return page

    with ExitStack() as afterwards:
        yield visit
    assert faults == []


def forget(page, home):
    for other in page.context.pages[1:]:
        other.close()
    page.unroute_all(behavior="ignoreErrors")
    if home.startswith("http"):
        # A page with no script of ours, which could store more. No server need answer for it.
        page.route("**/blank", lambda route: route.fulfill(body="", content_type="text/html"))
        page.goto(f"{home}blank")
        page.evaluate("localStorage.clear()")
        page.unroute_all()
    page.goto("about:blank")


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("table")) as running:
        yield running


@pytest.fixture
def sit(visit, server):
    def sit(size, query, at=server, glides=False):
        page = visit(at.address + query, size, has_touch=size != DESKTOP, glides=glides)
        page.wait_for_selector(".spot")
        return page

    return sit
