"""Open a report in Chromium, from disk and with no network."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
DRAWN = """() => document.querySelector('main[aria-busy=false]')?.dataset.shown === location.hash"""


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


class Reader:
    """A tab on a report. `problems` collects console errors, and requests beyond the file."""

    def __init__(self, browser, report, width=1400, touch=False):
        size = {"width": width, "height": 900}
        context = browser.new_context(offline=True, viewport=size, has_touch=touch)
        self.page, self.url, self.problems = context.new_page(), report.as_uri(), []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", self._logged)
        self.page.on("request", self._requested)

    def _logged(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def _requested(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.problems.append(f"requested {request.url}")

    def open(self, **state):
        return self.visit(f"#{urlencode(state)}")

    def visit(self, fragment):
        self.page.goto(self.url + fragment)
        return self.settled()

    def settled(self):
        self.page.wait_for_function(DRAWN, polling=20)
        return self.page

    def tooltip(self):
        rows = self.page.locator("#vg-tooltip-element.visible tr").all_inner_texts()
        return dict(map(str.strip, row.split("\t", 1)) for row in rows)

    def saved(self, figure, button):
        with self.page.expect_download() as download:
            self.page.click(f"#figure-{figure} button:text('{button}')")
        return download.value.path()

    def choose(self, within, selector, **option):
        self.page.select_option(f"{within} select[name={selector}]", **option)
        return self.settled()


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def demo_tab(browser, demo):
    return Reader(browser, demo.path / "report.html")


@pytest.fixture
def reader(demo_tab):
    demo_tab.problems.clear()
    yield demo_tab
    assert demo_tab.problems == []
