"""The service's page, in headless Chromium."""

import csv
import json
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from srl_plugins.tables.rows import COLUMNS

SALE = "The baker sold warm bread to a sailor."
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@pytest.fixture
def page(browser, server):
    """At a phone's width. It fails on a script's error, and on a request to another site."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", faults.append)
    ours = server.address, "blob:"
    page.on("request", lambda request: request.url.startswith(ours) or faults.append(request))
    page.goto(server.address)
    yield page
    page.close()
    assert faults == []


def change_answers(page, change):
    """`change` edits the first sentence of each answer, and its first frame."""

    def changed(route):
        answer = route.fetch().json()
        change(answer["sentences"][0], answer["sentences"][0]["verbs"][0])
        route.fulfill(json=answer)

    page.route("**/predict*", changed)


def hold_request(page, text):
    """Labels a text, and returns its request, which has no answer yet."""
    held = []
    page.route("**/predict*", lambda route: held.append(route), times=1)
    label(page, text)
    while not held:
        page.wait_for_timeout(10)
    expect(page.locator("#status")).to_have_text("Labelling…")
    return held[0]


def label(page, text):
    page.fill("#text", text)
    page.press("#text", "Control+Enter")


def test_frames_by_keyboard_at_a_phones_width(page):
    label(page, f"{SALE} Owls hunt mice.")
    expect(page.locator("#frame")).to_contain_text("hand over for money")
    expect(page.locator("#sentences mark.arg2")).to_have_text("to a sailorARG2")
    expect(page.locator("#frame")).to_contain_text("buyer")
    page.focus("#next")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#sentences mark")).to_have_text(["OwlsARG0", "hunt", "miceARG1"])
    expect(page.locator(":focus")).to_have_text("hunt")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_table_is_filtered_and_downloaded(page):
    label(page, f"{SALE}\n\n= Owls hunt mice.")
    page.fill("#filter", "hunt arg1")
    expect(page.locator("#table tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.click("#download")
    with download.value.path().open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (list(row), row["text"], row["sentence"]) == (
        list(COLUMNS),
        "mice",
        "'= Owls hunt mice.",
    )


def test_markup_stays_text_on_the_page_and_in_the_copied_code(page):
    text = f"{SALE} <img src=x onerror=alert(1)> it's $(id) \\ 🎉"
    label(page, text)
    expect(page.locator("#sentences")).to_contain_text("<img")
    assert page.locator("img").count() == 0
    assert json.loads(page.inner_text("#code").split("\n")[1]) == {"text": text}
    page.click("#copy-python")
    assert repr(text) in repr(compile(page.inner_text("#code"), "", "exec").co_consts)


def test_a_downloaded_cell_starts_no_formula_after_a_semicolon(page):
    label(page, "Owls hunt mice;=1+1")
    with page.expect_download() as download:
        page.click("#download")
    assert ";'=1+1" in download.value.path().read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_copied_curl_runs_for_a_long_text_and_copied_is_in_view(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    label(page, f"{SALE}{' ' * 140_000}\nEND\nIt's $HOME `id` \\ !! 🎉")
    page.click("#copy-curl")
    expect(page.get_by_text("Copied.")).to_be_in_viewport()
    script = page.evaluate("navigator.clipboard.readText()").encode()
    environment = os.environ | {"no_proxy": "*"}
    run = subprocess.run(["sh"], input=script, env=environment, capture_output=True, check=True)
    assert json.loads(run.stdout)["sentences"][-1]["text"].endswith("$HOME `id` \\ !! 🎉")


def test_a_text_without_frames_says_why_and_leaves_no_old_results(page):
    long_word = "a" * 20_001
    for text, said in (
        (" ", "Type or paste"),
        ("Chapter nine.", "No predicates"),
        (long_word, "limit"),
    ):
        label(page, SALE)
        expect(page.locator("#results")).to_be_visible()
        label(page, text)
        expect(page.locator("#status")).to_contain_text(said)
        expect(page.locator("#results")).to_be_hidden()


def test_results_of_an_earlier_text_say_so(page):
    status, results = page.locator("#status"), page.locator("#results")
    request = hold_request(page, SALE)
    page.fill("#text", "Owls hunt mice.")
    request.continue_()
    expect(status).to_contain_text("The text has changed")
    expect(results).to_have_attribute("inert", "")
    page.fill("#text", SALE)
    expect(status).to_have_text("1 predicate in 1 sentence.")
    expect(results).not_to_have_attribute("inert", "")
    page.press("#text", "x")
    expect(results).to_have_class("stale")


def test_no_text_of_the_users_is_lost_to_an_example(page):
    def choose(name):
        page.get_by_role("button", name=name).click()
        return page.input_value("#text")

    page.fill("#text", SALE)
    edited = choose("News") + " It rained."
    page.fill("#text", edited)
    choose("Science")
    page.reload()
    assert choose("Back to my text") == SALE
    assert choose("Back to “The council") == edited
    assert choose("Back to my text") == SALE


def test_a_server_that_is_gone_or_hangs(page):
    status = page.locator("#status")
    page.clock.install()
    hold_request(page, SALE).abort()
    expect(status).to_contain_text("does not answer")
    hold_request(page, SALE)
    page.click("#stop")
    expect(status).to_contain_text("Stopped")
    hold_request(page, SALE)
    page.clock.fast_forward(31_000)
    expect(status).to_contain_text("has not answered in 30 seconds")
    expect(page.locator("#text")).to_have_value(SALE)


def test_a_proxys_errors_are_named(page):
    causes = {
        200: "sign-in",
        401: "refused",
        413: "too long",
        502: "proxy",
        503: "busy",
        500: "500",
    }
    for status, cause in causes.items():
        hold_request(page, SALE).fulfill(
            status=status, content_type="text/html", body="<h1>No</h1>"
        )
        expect(page.locator("#status.fault")).to_contain_text(cause)


def test_doubt_shows_without_colour(page):
    change_answers(page, lambda _, frame: frame["arguments"][0].update(score=0.4))
    label(page, SALE)
    expect(page.locator("#sentences .doubtful")).to_have_text("The bakerARG0 ?")
    expect(page.locator("#frame")).to_contain_text("only 40% sure")
    expect(page.locator("#key")).to_contain_text("in doubt")


@pytest.mark.parametrize(
    "doubt", [{"score": 0.6}, {"roleset_score": 0.5}, {"roleset_known": False}]
)
def test_sure_ones_leaves_out_a_doubtful_predicate_or_sense(doubt, page):
    change_answers(page, lambda _, frame: frame.update(doubt))
    label(page, f"{SALE} Owls hunt mice.")
    expect(page.locator("#sentences .doubtful")).to_have_text("sold?")
    page.check("#sure-only")
    expect(page.locator("td.predicate")).to_have_text(["hunt", "hunt"])


def test_text_in_another_language_gets_a_notice_and_no_sure_frame(page):
    label(page, "Der Hund hat die Katze und das Kind gesehen.")
    expect(page.locator("#status")).to_contain_text("does not know the language of 1 sentence")
    change_answers(page, lambda sentence, _: sentence.update(foreign=True))
    label(page, f"{SALE} Owls hunt mice.")
    expect(page.locator("#sentences .notice")).to_contain_text("Not in the model’s language")
    page.check("#sure-only")
    expect(page.locator("td.predicate")).to_have_text(["hunt", "hunt"])


def test_a_sentence_that_failed_is_shown_among_the_others(page):
    label(page, f"{SALE}\n\n{'a' * 20_001}")
    expect(page.locator("#status.warning")).to_contain_text("1 sentence could not be labelled")
    expect(page.locator("#sentences .notice")).to_contain_text("the limit is 20,000")


def test_a_particle_is_marked_with_its_verb(page):
    def phrasal(_, frame):
        frame.update(tags=["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O"])

    change_answers(page, phrasal)
    label(page, "Owls hunt mice down.")
    expect(page.locator("#sentences mark.v")).to_have_text(["hunt", "down"])
    expect(page.locator("#frame h3")).to_have_text("hunt down")
    expect(page.locator("td.predicate").first).to_have_text("hunt down")


def test_a_row_leads_to_its_frame_and_the_focus_stays_in_view(page):
    label(page, f"{'Owls hunt mice. ' * 30}{SALE}")
    page.locator("td.text", has_text="warm bread").click()
    expect(page.locator("#frame h3")).to_have_text("sold")
    expect(page.locator(":focus")).to_have_text("sold")
    expect(page.locator(":focus")).to_be_in_viewport()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.press("Home")
    expect(page.locator(":focus")).to_be_in_viewport()


def test_the_table_fits_a_phone(page):
    label(page, SALE)
    expect(page.locator("td.text").last).to_have_text("to a sailor")
    assert page.locator(".scroller").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_what_did_not_happen_and_who_is_quoted(page):
    def judged(route):
        answer = route.fetch().json()
        frames = [frame for sentence in answer["sentences"] for frame in sentence["verbs"]]
        for item in *frames, *answer["rows"]:
            item["factual"] = item["lemma"] == "hunt"
            item["said_by"] = None if item["factual"] else "<b>Ann</b>"
        route.fulfill(json=answer)

    page.route("**/predict*", judged)
    label(page, f"{SALE} Owls hunt mice.")
    expect(page.locator("#sentences button.unreal")).to_have_text("sold")
    standing = ["Not stated to have happened.", "Said by “<b>Ann</b>”."]
    expect(page.locator("#frame .standing")).to_have_text(standing)
    expect(page.locator("td.said_by").first).to_have_text("<b>Ann</b>")
    page.check("#factual-only")
    expect(page.locator("td.predicate")).to_have_text(["hunt", "hunt"])


def test_the_examples_are_in_the_models_language(browser, serving, predictor, monkeypatch):
    for language, opening in ("es", "El ayuntamiento"), ("fi", "The council"):
        monkeypatch.setattr(predictor.pipeline.glossary, "language", language)
        with serving() as server, browser.new_page() as page:
            page.goto(server.address)
            page.get_by_role("button", name="News").click()
            assert page.input_value("#text").startswith(opening)
