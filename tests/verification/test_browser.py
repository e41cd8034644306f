"""The report in headless Chromium, with the network off."""

import shutil
from collections import Counter

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)

pytestmark = [
    pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH"),
    pytest.mark.xdist_group("report"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, report, tmp_path):
    alone = tmp_path / "index.html"  # away from its figures, to show that it needs none of them
    shutil.copy(report / "index.html", alone)
    context = browser.new_context(offline=True, viewport={"width": 1366, "height": 900})
    page, requests = context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(alone.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    yield page
    context.close()


def test_the_first_screen_holds_the_counts_the_findings_and_the_key_figure(page):
    for selector in (".counts", ".summary li", ".summary img"):
        box = page.locator(selector).last.bounding_box()
        assert box["y"] + box["height"] <= 900, selector


def test_pictures_load_mathematics_is_typeset_and_links_lead_somewhere(page, recorded):
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == (
        page.locator("img").count()
    )
    above, below = (page.locator("mfrac > *").nth(i).bounding_box() for i in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert not set("$\\") & set(page.inner_text("body"))
    assert page.eval_on_selector_all("article", "all => all.map(a => a.id)") == list(recorded)
    dead = "all => all.map(a => a.hash.slice(1)).filter(id => !document.getElementById(id))"
    assert page.eval_on_selector_all("a[href^='#']", dead) == []


def test_the_filter_shows_one_verdict_and_a_link_still_reaches_any_claim(page, recorded):
    counts = Counter(claim["verdict"] for claim in recorded.values() if claim["in_paper"])
    for verdict, count in counts.items():
        page.check(f"#show-{verdict}")
        assert page.locator("article:visible").count() == count
    page.check("#show-holds")
    page.click(".errata a[href='#eq-12']")
    assert page.is_visible("#eq-12")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_no_formula_or_table_is_cut_off_in_print(page):
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less margins of 1 cm
    page.emulate_media(media="print")
    cut = """all => all.filter(box => box.scrollWidth > box.clientWidth + 1)
                       .map(box => box.closest('article, tr').innerText.slice(0, 30))"""
    assert page.eval_on_selector_all(".display, .wide", cut) == []
    assert not page.is_visible(".filter")
