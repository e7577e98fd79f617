"""A PDF's running text, from the positions of its lines."""

import io
import re

import pytest

from srl_plugins.documents import DocumentError, _pdf, extract_text
from tests.data import shared
from tests.document_files import PARAGRAPHS, column, paged, pdf

FIRST, SECOND = PARAGRAPHS
SCAN = b"q 612 0 0 792 0 0 cm BI/W 1/H 1/BPC 8/CS/G ID \x80 EI Q"


def extracted(*pages, **options):
    return extract_text(io.BytesIO(pdf(pages, **options)), "pdf")


def words(result):
    return " ".join(result.text.split())


@pytest.mark.parametrize("rows", [2, 3, 4, 6])
def test_sentences_run_over_columns_and_pages_without_their_margins(rows):
    result = extracted(*(pages := paged(PARAGRAPHS, rows)))
    assert result.text.split("\n\n") == PARAGRAPHS
    for (offset, number), page in zip(result.places, pages, strict=True):
        assert result.text[offset:].startswith(page[1][2]) and page[-1][2] == str(number)


def test_columns_that_are_drawn_row_by_row_or_backwards():
    lines = [*column(FIRST), *column(SECOND, x=320)]
    for order in sorted(lines, key=lambda line: line[1]), lines[::-1]:
        assert words(extracted(order)) == f"{FIRST} {SECOND}"


def test_line_numbers_are_left_out():
    lines = [(x, 2 * y - 150, text) for x, y, text, _ in column(f"{FIRST} {SECOND}", x=110)]
    numbers = [(72, y, str(number)) for number, (_, y, _) in enumerate(lines, start=1)]
    assert extracted(numbers + lines).text == f"{FIRST} {SECOND}"


def test_a_sentence_passes_a_footnote():
    lines, note = column(FIRST), "See the minutes of that evening."
    first_page = [*lines[:3], (72, 700, note, 7)]
    second_page = [(x, y - 36, text) for x, y, text, _ in lines[3:]]
    assert extracted(first_page, second_page).text == f"{FIRST}\n\n{note}"


def test_a_line_that_repeats_by_chance_is_no_running_head():
    tops = ["He did not.", "She left.", "He did not.", "They came.", "It rained."]
    pages = [[(72, 60, top), *column(f"{FIRST} {'x' * n}.", y=90)] for n, top in enumerate(tops)]
    assert extracted(*pages).text.count("He did not.") == 2


def test_a_number_that_ends_a_sentence_is_no_list_item():
    lines = column("The courier said that she had just turned", width=21)
    assert words(extracted(lines, [(72, 150, "45. Owls hunt mice.")])).endswith(
        "45. Owls hunt mice."
    )


@pytest.mark.parametrize(("rest", "due"), [("fter the", "After the"), ("storm in", "A storm in")])
def test_a_large_initial(rest, due):
    lines = [(92, 150, f"{rest} long night took the"), (92, 162, "roof off the old barn.")]
    assert extracted([(72, 162, "A", 30), *lines]).text.startswith(
        f"{due} long night took the roof"
    )


def test_justified_lines_that_are_stretched_wide():
    stretched = [(72, 186, "three"), (246, 186, "words"), (72, 198, "which"), (246, 198, "stand")]
    full = [(72, 150 + 12 * row, "a line that fills its whole column") for row in range(3)]
    assert extracted(full + stretched).text.endswith("column three words which stand")


def test_a_watermark_is_left_out():
    assert extracted([(80, 190, "DRAFT", 60), *column(FIRST)]).text == FIRST


def test_a_heading_whose_letters_stand_apart():
    letters = [(72 + 10 * n, 100, letter) for n, letter in enumerate("The Board") if letter != " "]
    assert words(extracted([*letters, *column(FIRST)])) == f"The Board {FIRST}"


def test_cells_that_stand_close_together_are_not_mixed():
    left = [(72, 150, "The directors never voted"), (72, 162, "for the merger.")]
    right = [(232, 150, "The buyer withdrew its"), (232, 162, "offer and sued.")]
    assert words(extracted(left + right)) == " ".join(text for *_, text in left + right)


def test_a_sentence_goes_on_with_a_name_in_a_narrow_column():
    first = [(72, 150, "After the meeting"), (72, 162, "the directors met")]
    second = [(72, 150, "Alexandra Johnson"), (72, 162, "and thanked her.")]
    assert "met Alexandra" in extracted(first, second).text


def test_a_wrapped_address_stays_one_word():
    lines = ["It is at https://example.org/the-", "2018/report, as we all know."]
    assert extracted(column(" ".join(lines), width=34)).text == "".join(lines)


def test_a_scan_is_named_and_costs_no_other_page():
    with pytest.raises(DocumentError, match=r"scan.*OCR"):
        extracted(SCAN)
    result = extracted(SCAN, column(FIRST))
    assert (result.text, result.places) == (FIRST, ((0, 2),))
    assert result.warnings[0].startswith("Left out page 1: it is a scan")


def test_an_encrypted_file_is_named():
    key = f"<{'ab' * 32}>"
    with pytest.raises(DocumentError, match="encrypted"):
        extracted(
            [], trailer=f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>"
        )


def test_limits(monkeypatch):
    monkeypatch.setattr(_pdf, "MAX_PAGES", 2)
    with pytest.raises(DocumentError, match="limit of 2 pages"):
        extracted([], [], [])
    monkeypatch.setattr(_pdf, "MAX_FILE_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="unpacks to more than the limit of 1 MB"):
        extracted(b" " * 2_000_000)


def test_a_notice_in_three_columns():
    text = extract_text(shared("data/en/documents/federal-register-2020-17221.pdf")).text
    assert not re.search(r"VerDate|Jkt \d|\d / Proposed Rules", text)
    long = [paragraph for paragraph in text.split("\n\n") if len(paragraph) > 200]
    assert len(long) > 80
    assert [p for p in long if p[0].islower() or not re.search(r"[.:][’)\]]*\u2029?$", p)] == []


def test_a_transcript_with_line_numbers():
    text = extract_text(shared("data/en/documents/scotus-transcript-p1.pdf")).text
    (sentence,) = [paragraph for paragraph in text.split("\n\n") if "oral" in paragraph]
    assert re.fullmatch(r"The \D+ at \d:\d\d p\.m\.", sentence)
    assert not re.search(r"(?<!\S)\d\d?(?!\S)", text)
