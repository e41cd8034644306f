"""The report in headless Chromium, with the network off."""

import re
import shutil
from collections import Counter
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)
A4_LESS_MARGINS = 718
expect.set_options(timeout=60_000)

pytestmark = [
    pytest.mark.skipif(not BROWSER, reason="no Chromium on the PATH"),
    pytest.mark.xdist_group("report"),
]

OVERFLOWING = """all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => ({
    place: box.closest('[id]').id,
    kind: box.classList[0],
    says: getComputedStyle(box, '::before').content,
    focusable: box.tabIndex == 0,
}))"""
PROTRUDING = """all => all.filter(formula => !formula.closest('.display, .wide')
    && formula.getBoundingClientRect().right
       > formula.closest('p, dd, li, figcaption, h3').getBoundingClientRect().right + 1
).map(formula => formula.closest('[id]').id)"""


@pytest.fixture(scope="module")
def opened(report, tmp_path_factory):
    # Away from its figures, to show that it needs none of them.
    alone = shutil.copy(report / "index.html", tmp_path_factory.mktemp("alone"))
    address = f"file://{alone}"

    @contextmanager
    def open_page(**options):
        with browser.new_context(offline=True, **options) as context:
            context.set_default_timeout(120_000)  # a busy machine is slow to lay out the page
            page, requests, errors = context.new_page(), [], []
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(address)
            assert [url for url in requests if not url.startswith("data:")] == [address]
            yield page
            assert errors == []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        yield open_page


@pytest.fixture(scope="module")
def loaded(opened):
    with opened() as page:
        yield page


@pytest.fixture
def page(loaded):
    """Laying out the page takes seconds, so the tests share it."""
    loaded.emulate_media(media="screen", color_scheme="light")
    resize(loaded, 1366, 900)
    loaded.fill("#search", "")
    loaded.select_option("#filter", "")
    loaded.click("a[href='#top']")
    return loaded


def resize(page, width, height=800):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def shown(page):
    return page.eval_on_selector_all(
        "article", "all => all.filter(a => a.checkVisibility()).map(a => a.id)"
    )


@pytest.mark.parametrize(
    ("width", "height", "more"),
    [(1366, 900, [".ranking li >> nth=-1", ".counts", ".summary img"]), (390, 844, [])],
)
def test_the_first_screen_ranks(page, recorded, width, height, more):
    resize(page, width, height)
    for selector in ["#text", "#count", ".conclusion", ".ranking li >> nth=0", *more]:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert "stands" in page.inner_text(".conclusion")
    assert "(23)" in page.locator(".ranking li").first.inner_text()
    assert all(re.search(r"\d", size) for size in page.locator(".ranking .size").all_inner_texts())
    counted = sum(claim["in_paper"] for claim in recorded.values())
    numbers = [*map(int, re.findall(r"\d+", page.inner_text("#count")))]
    assert numbers == [len(recorded), counted, len(recorded) - counted]


def test_the_errata_are_grouped_by_cause(page, recorded):
    ids = "all => all.map(cause => [...cause.querySelectorAll('h4 > a')].map(a => a.text))"
    groups = page.eval_on_selector_all(".cause", ids)
    causes = {id: claim["cause"] for id, claim in recorded.items() if claim["cause"]}
    assert {id: group[0] for group in groups for id in group} == causes


def test_pictures_load_mathematics_is_typeset_and_links_lead_somewhere(page, recorded):
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    above, below = (page.locator("mfrac > *").nth(i).bounding_box() for i in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert re.findall(r".{0,20}(?:[$\\]|\bm_B).{0,20}", page.inner_text("body")) == []
    assert shown(page) == list(recorded)
    dead = "all => all.map(a => a.hash.slice(1)).filter(id => !document.getElementById(id))"
    assert page.eval_on_selector_all("a[href^='#']", dead) == []


def test_the_index_and_mentions_lead_to_the_equation(page):
    assert page.locator(".index a").count() == 42  # the paper has no (40) or (41)
    page.click(".index a:text-is('(12)')")
    expect(page.locator("#eq-12 h3")).to_be_in_viewport()
    expect(page.locator("#eq-12 h3 a").first).to_have_css("text-decoration-line", "underline")
    page.locator("#eq-12 a:text-is('(17)')").first.click()
    expect(page.locator("#eq-17 h3")).to_be_in_viewport()
    page.click("a[href='#top']")
    expect(page.locator("h1")).to_be_in_viewport()


@pytest.mark.parametrize("query", ["17", "(17)", "Eq. 17", "eq-17"])
def test_search_by_equation(page, query):
    page.fill("#search", query)
    assert {"eq-12", "eq-17"} <= set(shown(page))
    assert "eq-1" not in shown(page)
    expect(page.locator("#eq-17 h3")).to_be_in_viewport()


def test_search_by_word(page, recorded):
    page.fill("#search", "CONCAVE sensitivity")
    assert "concavity" in shown(page)
    assert len(shown(page)) < 10
    page.fill("#search", "zebra")
    assert (shown(page), page.inner_text("#shown")) == ([], f"0 of {len(recorded)} claims")


def test_the_filter_shows_one_verdict_or_our_own_results(page, recorded):
    kinds = Counter(c["verdict"] if c["in_paper"] else "ours" for c in recorded.values())
    for kind, count in kinds.items():
        page.select_option("#filter", kind)
        assert len(shown(page)) == count


def test_the_filter_hides_a_linked_claim_and_leaves_no_link_dead(page):
    page.click("#errata a[href='#eq-12'] >> nth=0")
    page.select_option("#filter", "holds")
    assert "eq-12" not in shown(page)
    page.click("#errata a[href='#eq-12'] >> nth=0")
    expect(page.locator("#eq-12 h3")).to_be_in_viewport()
    for section in ("#section-1", "#section-7"):  # one with no misprint, and one with some
        page.select_option("#filter", "misprint")
        page.click(f"a[href='{section}']")
        expect(page.locator(f"{section} h2")).to_be_in_viewport()


def test_every_figure_offers_its_pdf_and_its_data(page, report):
    offered = page.eval_on_selector_all("a[download]", "all => all.map(a => a.download)")
    stored = {path.name for path in (report / "figures").iterdir() if path.suffix != ".png"}
    assert set(offered) == stored
    for name in ("figure-1.pdf", "figure-1.csv"):
        with page.expect_download() as download:
            page.click(f"a[download='{name}']")
        assert download.value.path().read_bytes() == (report / "figures" / name).read_bytes()


@pytest.mark.parametrize("width", [360, 390, 1000])
def test_nothing_is_cut_off_and_what_scrolls_says_so(page, width):
    resize(page, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.eval_on_selector_all("math", PROTRUDING) == []
    scrolling = page.eval_on_selector_all(".display, .wide", OVERFLOWING)
    assert [box for box in scrolling if not ("Scroll" in box["says"] and box["focusable"])] == []
    formulas = [box["place"] for box in scrolling if box["kind"] == "display"]
    assert len(formulas) <= (0.02 * page.locator(".display").count() if width < 1000 else 0)


def test_nothing_is_cut_off_in_print(page):
    page.emulate_media(media="print", color_scheme="dark")
    resize(page, A4_LESS_MARGINS)
    assert page.eval_on_selector_all(".display, .wide", OVERFLOWING) == []
    assert page.eval_on_selector_all("math", PROTRUDING) == []
    assert not page.is_visible(".bar")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_themes_have_the_contrast_that_wcag_asks_for(page, scheme):
    def luminance(colour):
        channels = (int(value) / 255 for value in re.findall(r"\d+", colour))
        linear = (((value + 0.055) / 1.055) ** 2.4 for value in channels)
        return 0.05 + sum(w * v for w, v in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    page.emulate_media(color_scheme=scheme)
    paper = luminance(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (paper < 0.5) == (scheme == "dark")
    inks = "all => all.map(element => getComputedStyle(element).color)"
    for ink in map(luminance, page.eval_on_selector_all("h1, .lede, header a, .counts li", inks)):
        assert max(ink / paper, paper / ink) >= 4.5


def test_the_keyboard_reaches_the_search_the_filter_and_a_claim(page):
    page.focus(".skip")
    page.keyboard.press("Tab")
    page.keyboard.type("12")
    page.keyboard.press("Tab")
    page.keyboard.type("mis")
    assert "eq-12" in shown(page)
    assert "eq-14" not in shown(page)
    page.focus(".skip")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('article').id") == shown(page)[0]


def test_it_is_whole_without_javascript(opened, recorded):
    with opened(java_script_enabled=False, viewport={"width": 360, "height": 800}) as page:
        assert shown(page) == list(recorded)
        assert not page.is_visible("#search")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
