"""The service's page, in headless Chromium."""

import csv
import json
import os
import shlex
import shutil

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
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda own: own.url.startswith((server.address, "blob:")) or faults.append(own)
    )
    page.goto(server.address)
    yield page
    page.close()
    assert faults == []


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
    assert json.loads(shlex.split(page.inner_text("#code"))[-1]) == {"text": text}
    page.click("#copy-python")
    assert repr(text) in repr(compile(page.inner_text("#code"), "", "exec").co_consts)


def test_each_state_is_named_and_keeps_the_text(page):
    status = page.locator("#status")
    for text, said in (
        (" ", "Type or paste"),
        ("Chapter nine.", "No predicates"),
        ("a " * 1001, "limit"),
    ):
        label(page, text)
        expect(status).to_contain_text(said)
    waiting = []
    page.route("**/predict*", lambda route: waiting.append(route))
    with page.expect_request("**/predict*"):
        label(page, SALE)
    expect(status).to_have_text("Labelling…")
    while not waiting:
        page.wait_for_timeout(10)
    waiting[0].abort()
    expect(status).to_contain_text("does not answer")
    page.unroute("**/predict*")
    page.reload()
    page.get_by_role("button", name="News").click()
    page.get_by_role("button", name="Back to my text").click()
    expect(page.locator("#text")).to_have_value(SALE)


def test_doubt_shows_without_colour(page):
    def doubting(route):
        answer = route.fetch().json()
        answer["sentences"][0]["verbs"][0]["arguments"][0]["score"] = 0.4
        route.fulfill(json=answer)

    page.route("**/predict*", doubting)
    label(page, SALE)
    expect(page.locator("#sentences .doubtful")).to_have_text("The bakerARG0 ?")
    expect(page.locator("#frame")).to_contain_text("only 40% sure")
