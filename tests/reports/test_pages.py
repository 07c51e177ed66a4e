"""Charts, and the pages that hold them, in a headless browser."""

import shutil
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

from seedlex import Chart, InputError, Lexicon, Matcher, audit, evaluate_texts, group_chart

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)
TONE = Lexicon.from_terms({"positive": ["great", "clean", "friend*"], "negative": ["rude", "dirty", "slow", "*less"]})
TOPICS = Lexicon.from_terms({"hotel": ["room*", "bed", "staff"], "a_category_with_a_very_long_name.repair": ["car"]})


def words_of(chart):
    return [text.text for text in ElementTree.fromstring(chart.pictures("svg")[0]).iter() if text.tag.endswith("text")]


@pytest.mark.parametrize("kind", ["bars", "stacked bars", "points"])
def test_any_label_stays_text(kind):
    table = pl.DataFrame({"label": ["<b>$x$", "a\x00b", None], "value": [1, -2, None], "side": ["_l", "r", "r"]})
    assert {"<b>$x$", "a b", "(blank)", "_l"} <= set(words_of(Chart(kind, table, x="value", y="label", series="side")))


def test_groups_are_points_and_times_are_lines(tmp_path):
    texts = pl.DataFrame({"text": ["great", "rude"] * 3, "month": ["2024-10", "2024-02", "2023-12"] * 2, "shop": "a"})
    assert group_chart(Matcher(TONE).score(texts, by="shop")).kind == "points"
    chart = group_chart(Matcher(TONE).score(texts, by=["shop", "month"]), "sentiment")
    assert chart.kind == "lines"
    assert chart.table["group"].to_list() == [date(2023, 12, 1), date(2024, 2, 1), date(2024, 10, 1)]
    assert {"sentiment", "Mean weight of matches", "month"} <= set(words_of(chart))
    with pytest.raises(InputError, match="no measure"):
        group_chart(Matcher(TONE).score(texts, by="shop"), "tone")


def test_score_draws_its_groups(cli, tmp_path):
    TONE.save(tmp_path / "tone.csv")
    command = "score", tmp_path / "tone.csv", REVIEWS, "--chart", tmp_path / "stars.png"
    assert "--by COLUMN" in cli(*command).err
    assert cli(*command, "--by", "stars", "--rate").out.startswith("stars,texts")
    assert (tmp_path / "stars.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if BROWSER is None:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER, args=["--disable-background-networking", "--disable-gpu"])


REPORTS = {
    "audit": lambda: audit(TOPICS, REVIEWS, by="stars", against=TONE, skip=["missing"]),
    "validation": lambda: evaluate_texts(
        TOPICS, REVIEWS, labels="domain", against={TOPICS.categories[1]: "repair"}, rule="match"
    ),
}


@pytest.fixture(params=REPORTS, scope="module")
def page(request, browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "page.html"
    REPORTS[request.param]().save(path)
    with browser.new_context(viewport={"width": 360, "height": 800}, offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        yield page


@pytest.mark.extras("playwright")
def test_a_page_names_its_corpus_and_fits_a_phone(page):
    assert "reviews.csv, 295 texts" in page.inner_text("header")
    too_wide = (
        "[document.documentElement, ...document.querySelectorAll('section')].filter(e => e.scrollWidth > e.clientWidth)"
    )
    assert page.evaluate(f"{too_wide}.map(e => e.id)") == []


@pytest.mark.extras("playwright")
def test_every_chart_shows_and_can_be_saved_with_its_data(page):
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("figure a[download]").count() == 3 * page.locator("img").count() > 0
    for name, start in ("SVG", b"<?xml"), ("PNG", b"\x89PNG"), ("Data", b""):
        with page.expect_download() as saved:
            page.locator("figure").first.get_by_text(name, exact=True).click()
        assert saved.value.path().read_bytes().startswith(start)
    assert pl.read_csv(saved.value.path()).height > 0


@pytest.mark.extras("playwright")
def test_closed_sections_print_and_headings_repeat(page):
    hidden = page.locator("details:not([open]) .quote").first
    assert not hidden.is_visible()
    page.emulate_media(media="print")
    assert hidden.evaluate("quote => quote.checkVisibility()")
    assert page.evaluate(
        "[...document.querySelectorAll('table')].every(t => getComputedStyle(t.tHead).display == 'table-header-group')"
    )
    page.emulate_media(media="screen")
