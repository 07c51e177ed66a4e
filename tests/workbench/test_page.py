"""The real page, in a headless browser."""

import shutil
from pathlib import Path

import pytest

import seedlex

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
pytestmark = pytest.mark.skipif(BROWSER is None, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def visit(browser):
    """Open a server's page. A script error or a request to anywhere else fails the test."""
    faults = []
    with browser.new_context() as context:

        def open_page(server):
            page, origin = context.new_page(), server.url.split("#")[0]
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
            page.goto(server.url)
            expect(page.locator("#saved")).to_have_text("Saved")
            return page

        yield open_page
    assert not faults


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_text("Saved")


def terms(page):
    return page.locator("#rows bdi")


def test_a_queue_is_judged_from_the_keyboard(serve, visit, path, saved):
    page = visit(serve(path))
    expect(terms(page)).to_have_text(["noisy", "great food", "delight", "delights", "clean"])
    expect(page.locator("#summary")).to_contain_text("Evidence: like great")
    expect(page.locator(".sentence mark")).to_have_text(["noisy"] * 3)
    expect(page.locator("#uses")).to_contain_text("<script>window.ran = 1</script>")
    assert page.evaluate("window.ran") is None

    press(page, "m", "Enter")
    expect(page.locator(".caution")).to_contain_text("Rejecting also hides “great”")
    press(page, "d", "Shift+A", "r", "u")
    expect(page.locator("#summary h2")).to_have_text("clean")
    expected = {"noisy": "rejected", "great food": "pruned", "delight": "accepted", "delights": "accepted"}
    assert {term: saved(path)["good", term] for term in expected} == expected
    assert (saved(path)["bad", "noisy"], saved(path)["good", "clean"]) == ("accepted", "learned")

    page.reload()
    expect(terms(page)).to_have_text(["clean"])


def test_searching_trying_adding_and_judging_in_bulk(serve, visit, path, saved):
    page = visit(serve(path))
    press(page, "/", *"del*", "Enter", "Control+a", "r", "Escape")
    assert saved(path)["good", "delight"] == saved(path)["good", "delights"] == "rejected"
    expect(terms(page)).to_have_text(["noisy", "great food", "clean"])

    press(page, "n", *"order*")
    expect(page.locator("#uses button")).to_have_text(["ordered 67%", "order 33%"])
    press(page, "Enter", *"service", "Enter")
    expect(page.locator("#categories")).to_contain_text("service")
    assert saved(path)["service", "order*"] == "accepted"


def test_the_mouse_does_as_well(serve, visit, path, saved):
    page = visit(serve(path))
    terms(page).nth(2).click()
    terms(page).nth(4).click(modifiers=["Shift"])
    page.get_by_role("button", name="Accept A").click()
    press(page)
    assert list(saved(path).values()).count("accepted") == 3


def test_the_spot_check_gives_an_estimate_and_the_queue_does_not(serve, visit, path):
    page = visit(serve(path))
    press(page, "a", "a")
    expect(page.locator("#estimate")).to_contain_text("Judge a random sample")
    press(page, "u", "u", "s", "a", "a", "a", "r")
    expect(page.locator("#estimate b")).to_have_text("75%")
    expect(page.locator("#estimate")).to_contain_text("4 drawn at random out of 6")


def test_a_verdict_that_cannot_be_saved_is_taken_back_and_reported(serve, visit, path):
    server = serve(path)
    page = visit(server)
    edited = path.read_text().replace("clean", "tidy")
    path.write_text(edited)
    press(page, "r")
    expect(page.locator("#banner")).to_contain_text("changed by another program")
    expect(page.locator("#rows")).to_contain_text("tidy")
    assert path.read_text() == edited

    server.close()
    page.keyboard.press("r")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#rows .rejected")).to_have_count(0)


def test_grow_refills_the_queue(serve, visit, tmp_path, saved):
    path = tmp_path / "grown.csv"
    seedlex.learn(REVIEWS, {"room": ["bed", "shower", "bathroom"]}, size=4, vectors="corpus").save(path)
    page = visit(serve(path, REVIEWS))
    press(page, *"aaar", "g")
    expect(page.locator("#toast")).to_contain_text("Grown: 4 new terms")
    expect(page.locator("#rows .open")).to_have_count(4)
    assert list(saved(path).values()).count("accepted") == 3


def test_only_the_rows_in_sight_are_drawn(serve, visit, tmp_path):
    path = tmp_path / "long.csv"
    seedlex.Lexicon.from_terms([f"w{number}" for number in range(10_000)]).save(path)
    page = visit(serve(path))
    page.locator("#list").evaluate("list => list.scrollTop = list.scrollHeight")
    expect(terms(page).last).to_have_text("w9999")
    assert terms(page).count() < 50
