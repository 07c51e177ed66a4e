"""The real page, in a headless browser."""

import re
import shutil
from pathlib import Path

import polars as pl
import pytest

import seedlex
from seedlex.lexicon.regrowing import as_proposed

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"
pytestmark = [pytest.mark.extras("playwright"), pytest.mark.skipif(BROWSER is None, reason="no Chromium on PATH")]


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

        def open_page(server, width=1280):
            page, origin = context.new_page(), server.url.split("#")[0]
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
            page.set_viewport_size({"width": width, "height": 720})
            page.goto(server.url)
            expect(page.locator("#saved")).to_have_text("Saved")
            return page

        yield open_page
    assert not faults


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_text("Saved")


both_widths = pytest.mark.parametrize("width", [1280, 640])


def start_coding(page, name):
    page.keyboard.press("t")
    page.get_by_label("Who is coding?").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#queues")).to_contain_text(f"Coding as {name}")
    expect(page.locator("#choices label").first).to_be_visible()


def terms(page):
    return page.locator("#rows bdi")


def test_a_queue_is_judged_from_the_keyboard(serve, visit, path, saved):
    page = visit(serve(path))
    expect(terms(page)).to_have_text(["noisy", "great food", "delight", "delights", "clean"])
    expect(page.locator("#summary")).to_contain_text("Evidence: like great")
    expect(page.locator(".sentence mark")).to_have_text(["noisy"] * 3)
    expect(page.locator("#uses")).to_contain_text("<script>ran = 1</script>")
    assert page.evaluate("window.ran") is None

    press(page, "m", "Enter")
    expect(page.locator(".caution")).to_contain_text("Rejecting also hides “great”")
    press(page, "d", "Shift+A", "r", "u")
    expect(page.locator("#summary h2")).to_have_text("clean")
    expected = {"noisy": "rejected", "great food": "dropped", "delight": "accepted", "delights": "accepted"}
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
    expect(page.locator("#uses .line button")).to_have_text(["ordered 67%", "order 33%"])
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
    press(page, "u", "u", "s", "a", "a")
    expect(page.locator("#estimate b")).to_have_text(["100%", "100%"])
    press(page, "r", "a", "a", "a")
    expect(page.locator("#estimate")).to_contain_text("83%of terms")
    expect(page.locator("#estimate")).to_contain_text("of matches")


@both_widths
def test_what_a_spreadsheets_save_removed_is_offered_back(serve, visit, path, saved, width):
    in_spreadsheet = path.read_text().replace("mine", "theirs").replace("dirty", "dusty")
    server = serve(path)
    page = visit(server, width)
    press(page, "r", "d", "a")
    path.write_text(in_spreadsheet)
    expect(page.locator("#lost")).to_contain_text("without 3 verdicts")
    server.close()
    page = visit(serve(path), width)
    expect(page.locator("#lost summary")).to_be_in_viewport()
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("#lost")).to_be_empty()
    assert [saved(path)["good", term] for term in ("noisy", "great food", "delight")] == [
        "rejected",
        "dropped",
        "accepted",
    ]
    assert ("bad", "dusty") in saved(path)
    assert "theirs" in path.read_text()


@both_widths
def test_a_save_that_cannot_be_read_is_explained_and_left_for_mending(serve, visit, path, saved, width):
    server, whole = serve(path), path.read_text()
    page = visit(server, width)
    press(page, "a")
    path.write_text(whole.replace("0.7", "high"))
    page.keyboard.press("r")
    expect(page.locator("#banner")).to_contain_text("line 9: the confidence 'high'")
    expect(page.locator("#banner")).not_to_contain_text("reloaded")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.keyboard.press("r")
    expect(page.locator("#toast")).to_contain_text("Nothing can be saved now")
    expect(page.locator("#rows .rejected")).to_have_count(0)
    page.locator(".sentence").last.scroll_into_view_if_needed()
    expect(page.locator("#saved")).to_be_in_viewport()

    path.write_text(whole)
    expect(page.locator("#banner")).to_be_hidden()
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("#lost")).to_be_empty()
    assert saved(path)["good", "noisy"] == "accepted"

    server.close()
    page.keyboard.press("r")
    expect(page.locator("#banner")).to_contain_text("The server does not answer")
    expect(page.locator("#saved")).to_have_text("Not saved")


def test_verdicts_wait_while_another_program_holds_the_file(serve, visit, path, saved, held_open):
    page = visit(serve(path))
    in_spreadsheet = path.read_text().replace("mine", "theirs")
    with held_open():
        page.keyboard.press("r")
        page.keyboard.press("a")
        expect(page.locator("#saved")).to_have_text("Not saved")
        expect(page.locator("#waiting")).to_contain_text("If a spreadsheet has it open")
        path.write_text(in_spreadsheet)
    expect(page.locator("#waiting")).to_be_hidden()
    assert (saved(path)["good", "noisy"], saved(path)["good", "great food"]) == ("rejected", "accepted")
    assert "theirs" in path.read_text()


@pytest.mark.parametrize("selection", [["Control+a"], ["k", "k", *["Shift+ArrowDown"] * 4]])
def test_accepting_the_rest_leaves_the_rejections(serve, visit, path, saved, selection):
    press(visit(serve(path)), "r", "r", *selection, "a")
    assert [list(saved(path).values()).count(status) for status in ("rejected", "accepted")] == [2, 3]


def test_grow_marks_what_came_and_went_and_keeps_the_earlier_estimate(serve, visit, tmp_path, saved):
    path = tmp_path / "grown.csv"
    lexicon = seedlex.learn(REVIEWS, {"room": ["bed", "shower", "bathroom"]}, size=4, vectors="corpus")
    table = lexicon.table
    cells = {
        "category": "room",
        "weight": 1,
        "confidence": 0.9,
        "status": "learned",
        "count": 1,
        "evidence": "like bed",
    }
    junk = [{"term": term, **cells} for term in ("the", "and", "was", "we")]
    as_proposed(seedlex.Lexicon([*table.to_dicts(), *junk], run=lexicon.run)).save(path)
    page = visit(serve(path, REVIEWS))
    press(page, "s", "a", "r", "s", "j")
    read = page.locator("#summary h2").inner_text()
    press(page, "g")
    expect(page.locator("#toast")).to_contain_text("Grown:")
    expect(page.locator("#summary h2")).to_have_text(read)
    page.get_by_role("button", name=re.compile("^New")).click()
    learned = {term for (_, term), status in saved(path).items() if status == "learned"}
    new = learned - set(table.filter(status="learned")["term"])
    assert set(terms(page).all_inner_texts()) == new != set()
    expect(page.locator("#rows .chip")).to_have_text(["new"] * len(new))

    expect(page.locator("#estimate")).to_contain_text("Judge a random sample")
    expect(page.locator("#earlier")).to_contain_text("List 1: ")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator("#earlier").get_by_role("button", name="Copy").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    assert "of the 8 proposed terms that occur in the corpus" in page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("button", name="Withdrawn").click()
    term = terms(page).first.inner_text()
    assert term not in learned
    page.get_by_role("button", name="Keep").click()
    press(page)
    assert saved(path)["room", term] == "accepted"


def test_a_double_click_judges_one_term_and_the_mouse_can_clear_and_cancel(serve, visit, path, saved):
    page = visit(serve(path))
    expect(page.locator(".verdicts")).to_contain_text("Grow steers away")
    page.get_by_role("button", name="Reject R").dblclick()
    press(page)
    assert list(saved(path).values()).count("rejected") == 1
    terms(page).first.click()
    page.get_by_role("button", name="Clear").click()
    for opener, closer in ("Move", "Cancel"), ("Keys", "Close"):
        page.get_by_role("button", name=opener).click()
        page.get_by_role("button", name=closer).click()
        expect(page.locator("dialog[open]")).to_have_count(0)
    press(page)
    assert set(saved(path).values()) == {"seed", "learned"}


@both_widths
def test_part_of_a_name_means_that_category_and_a_new_one_is_chosen(serve, visit, path, saved, width):
    page = visit(serve(path), width)
    press(page, "m", *"ba", "Enter", "n", *"deli", "Enter", *"goo", "ArrowDown", "Enter")
    assert saved(path)["bad", "noisy"] == saved(path)["goo", "deli"] == "accepted"
    press(page, "u")
    expect(page.locator("#toast")).to_have_text("Undone: “deli”")


def test_search_knows_an_entry_as_the_tokeniser_does(serve, visit, path):
    path.write_text("term\nStraße\n❤️\n", encoding="utf-8")
    page = visit(serve(path))
    for typed, term in ("Straße", "Straße"), ("❤️", "❤️"), ("STRASSE", "Straße"):
        page.locator("#search").fill(typed)
        expect(page.locator("#summary h2")).to_have_text(typed)
        expect(page.locator("#summary")).to_contain_text("In the lexicon")
        expect(terms(page)).to_have_text([term])


def test_a_wildcard_loses_what_is_excluded_from_it(serve, visit, path):
    path.write_text("term\norder*\n")
    page = visit(serve(path))
    page.get_by_role("button", name="ordered").click()
    page.get_by_role("button", name="Exclude").click()
    press(page, "Enter")
    expect(page.locator("#uses")).to_contain_text("Excluded: “ordered”")
    expect(page.locator(".sentence mark")).to_have_text(["order"])
    expect(page.locator(".facts")).to_contain_text("Count 1")


def test_a_term_shows_the_texts_that_only_it_brings_in(serve, visit, path):
    page = visit(serve(path))
    expect(page.locator("#rows .adds")).to_have_text(["1", "0", "0", "0", "0"])
    page.get_by_role("button", name="Only the texts it adds").click()
    expect(page.locator(".sentence")).to_have_text(["Awful, dirty and noisy."])
    press(page, "r")
    expect(page.locator("#rows .adds").last).to_have_text("1")


def test_a_narrow_window_shows_terms_and_every_category(serve, visit, path):
    seedlex.Lexicon.from_terms({f"foundation.number{n}": ["a rather long term"] for n in range(10)}).save(
        path, overwrite=True
    )
    page = visit(serve(path))
    page.set_viewport_size({"width": 640, "height": 800})
    for element in [*page.locator(".category").all(), terms(page).first]:
        expect(element).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 640


def test_arabic_keys_and_sentences(serve, visit, path, saved):
    path.write_text("term,category\nجميل,a\nسيئ,b\n", encoding="utf-8")
    page = visit(serve(path, ["@user هذا يوم جميل جدا"]))
    expect(page.locator(".sentence")).to_have_attribute("dir", "rtl")
    for key, code, shift in ("ش", "KeyA", False), ("د", "BracketRight", False), ("]", "KeyD", True):
        page.dispatch_event("body", "keydown", {"key": key, "code": code, "shiftKey": shift})
    press(page)
    assert list(saved(path).values()) == ["accepted", "dropped"]


def test_a_button_keeps_the_focus(serve, visit, path, saved):
    page = visit(serve(path))
    for name in re.compile("^Accept A"), "Rejected", "bad 1":
        page.get_by_role("button", name=name).focus()
        press(page, "Enter", "Enter")
        expect(page.get_by_role("button", name=name)).to_be_focused()
    assert list(saved(path).values()).count("accepted") == 2


@both_widths
def test_texts_are_coded_by_key_and_mouse_and_can_be_opened_again(serve, visit, path, width):
    server = serve(path, REVIEWS)
    page = visit(server, width)
    start_coding(page, "first")
    expect(page.locator("#text mark").first).to_be_visible()
    first = page.locator("#text").inner_text()
    press(page, "1", "2", "Enter", "s", "0", "u", "u", "u")
    expect(page.locator("#text")).to_have_text(first, use_inner_text=True)
    assert pl.read_csv(server.codes_path)["train"].to_list() == ["good;bad", None, "[]"]
    press(page, "1", "Enter")

    page.get_by_role("button", name="Random sample").click()
    expect(page.locator("#needed")).to_contain_text("1 text skipped")
    page.get_by_label("good").check()
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator("#queues")).to_contain_text("Random sample 1")
    page.get_by_role("button", name="None of them").click()
    press(page, "Enter", "Space")
    expect(page.locator("#queues")).to_contain_text("Random sample 2")
    expect(page.locator("#text mark, #agreement tr")).to_have_count(0)
    page.get_by_role("button", name="Show the lexicon").click()
    expect(page.locator("#agreement tr")).to_have_count(3)
    with page.expect_popup() as report:
        page.get_by_role("link", name="Open the report").click()
    expect(report.value.locator("#verdicts")).to_contain_text("good")

    page.reload()
    expect(page.get_by_role("button", name="Random sample")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="My codes").click()
    page.locator(".listed").first.click()
    expect(page.locator("#given")).to_contain_text("none of them")
    press(page, "2", "Enter")
    expect(page.locator(".listed .chip")).to_have_text(["bad", "good", "none of them", "skipped", "bad"])
    assert pl.read_csv(server.codes_path)["test"].to_list() == [None, None, None, "good", "bad"]


@both_widths
def test_twelve_categories_a_long_text_and_two_coders(serve, visit, path, width):
    seedlex.Lexicon.from_terms({f"topic {letter}": [letter * 3] for letter in "abcdefghijkl"}).save(
        path, overwrite=True
    )
    server = serve(path, [f"Text {number}." + " It goes on and on." * 500 for number in range(30)])
    for name, keys in ("first", "10"), ("second", "0112"):
        page = visit(server, width)
        start_coding(page, name)
        press(page, "f")
        expect(page.locator("#needed")).to_be_attached()
        press(page, "Space")
        assert page.locator("#text").evaluate("box => box.scrollTop > 0 && box.clientHeight > 300")
        expect(page.get_by_role("button", name="Save")).to_be_in_viewport()
        press(page, "1", "Enter")
        expect(page.locator("#toast")).to_contain_text("Type all 2 digits")
        press(page, *keys, "Enter")
        expect(page.locator("#queues")).to_contain_text("Random sample 1")
    page.get_by_role("button", name="Disagreements").click()
    page.locator(".listed").click()
    expect(page.locator("#given dd")).to_have_text(["topic j", "topic a, topic l"])
    press(page, "0", "1", "0", "0", "Enter")
    expect(page.locator(".listed .chip")).to_have_text("settled")
    assert pl.read_csv(server.codes_path).select("coder", "test").rows() == [
        ("first", "topic j"),
        ("second", "topic a;topic l"),
        ("settled", "topic l"),
    ]


def test_ctrl_z_after_grow_undoes_that_and_no_code(serve, visit, tmp_path):
    path = tmp_path / "grown.csv"
    seedlex.learn(REVIEWS, {"room": ["bed", "shower"]}, vectors="corpus").save(path)
    server = serve(path, REVIEWS)
    page = visit(server)
    start_coding(page, "first")
    press(page, "1", "Enter", "0", "g")
    expect(page.locator("#toast")).to_contain_text("Grown:")
    press(page, "Control+z")
    expect(page.locator("#toast")).to_have_text("Undone: Grow")
    assert pl.read_csv(server.codes_path)["train"].to_list() == ["room", "[]"]


def test_only_the_rows_in_sight_are_drawn(serve, visit, tmp_path):
    path = tmp_path / "long.csv"
    seedlex.Lexicon.from_terms([f"w{number}" for number in range(10_000)]).save(path)
    page = visit(serve(path))
    page.locator("#list").evaluate("list => list.scrollTop = list.scrollHeight")
    expect(terms(page).last).to_have_text("w9999")
    assert terms(page).count() < 50
