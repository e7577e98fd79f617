"""Where a mended text's sentences end: at line ends, and at stops that no abbreviation explains."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from srl_plugins.text.edits import Span
from srl_plugins.text.rules import Rules
from srl_plugins.text.word_shapes import EMOJI

_WORD_BEFORE = re.compile(r"(?:([^\s(\[]+)\s+)?[(\[\"'“‘]*((?:\w[\w.]*)?\w|°)?$")
_ITEM_NUMBER = re.compile(r"[(§]?\s?(\d{1,3}(\.\d{1,3})*|[A-Za-z]|[ivx]{1,4}|[IVX]{1,4})")
_NUMBER = re.compile(r"[A-Z]?\d\w*|[IVX]{2,}|[§#$]")
_ACRONYM = re.compile(r"([^\W\d]{1,2}\.)+[^\W\d]")
_ADDRESS = re.compile(r" (https?://|www\.)")
_NEARBY = 40


@cache
def _ending(dashes: str) -> re.Pattern[str]:
    """An ending takes along its closing marks, citations and smileys."""
    closing_dash = rf"|[{re.escape(dashes)}]+(?![\w¿¡«])" if dashes else ""
    return re.compile(
        r"(?P<mark>[.!?…。！？]+)"
        rf"""(?P<closing>(?:["'”’»)\]}}」』）]| (?:''|”)(?=\s|$){closing_dash})*)"""
        r"(?P<citation>(?: ?\[(?:\d[\d,;–\- ]{0,20}|[a-z]|\w{1,20} needed)\]|[⁰¹²³⁴-⁹]+)*)"
        rf"(?: ?(?:{EMOJI.pattern}|[:;]-?[()DP](?!\w)))*"
    )


@cache
def _word_after(dashes: str) -> re.Pattern[str]:
    opening = rf"""[\s"'“‘`«(\[¿¡*_{re.escape(dashes)}]"""
    return re.compile(rf"\s*(?P<opening>{opening}{{0,6}})(?P<word>\w+|\S)(?P<dot>\.)?")


def split_sentences(text: str, spans: list[Span], rules: Rules) -> Iterator[list[Span]]:
    """Groups the spans of a text's words into sentences. No word is cut."""
    if not spans:
        return
    index_of_end = {end: index for index, (_, end) in enumerate(spans, start=1)}
    lines = ((match.start(), None) for match in re.finditer("\n", text))
    endings = ((match.end(), match) for match in _ending(rules.dashes).finditer(text))
    first = 0
    for place, ending in sorted(chain(lines, endings), key=lambda pair: pair[0]):
        index = index_of_end.get(place, first)
        if not first < index < len(spans):
            continue
        if not ending or _ends(text, spans[first][0], ending, rules):
            yield spans[first:index]
            first = index
    yield spans[first:]


def _ends(text: str, start: int, ending: re.Match[str], rules: Rules) -> bool:
    """Whether the sentence that began at `start` stops here."""
    mark, after = ending["mark"], _word_after(rules.dashes).match(text, ending.end())
    if not after or after["word"] in ",;:.)!?" or _in_brackets(text, start, ending):
        return False
    if after.end() == len(text) and after["word"] in "\"'“”":
        return False
    if not mark.isascii() and mark != "…":
        return True
    following = after["word"]
    opens = following.lower() in rules.first_words and not after["dot"]
    opens = opens or _ADDRESS.match(text, ending.end()) is not None
    openers = "\"'“(" + rules.opening_marks + rules.dashes
    in_lower_case = text[start : start + _NEARBY].lstrip(openers)[:1].islower()
    if mark == "." and ending["closing"] in ("", "]") and not ending["citation"]:
        return _full_stop_ends(text, start, ending.start(), after, opens, in_lower_case, rules)
    if following.islower():
        if not in_lower_case and _goes_on_after_question(
            text[start : ending.start()], after, rules
        ):
            return False
        plain = not ending["closing"] and mark[-1] in "?!"
        return (plain and (in_lower_case or opens)) or (in_lower_case and mark == "." and opens)
    if mark[-1] in "?!" and ending["closing"]:
        return not _names_speaker(text, after, rules) and following not in "-–—"
    return (
        mark == "."
        or mark[-1] in "?!"
        or (following not in rules.always_capitalised and following[0].isupper())
    )


def _goes_on_after_question(before: str, after: re.Match[str], rules: Rules) -> bool:
    """As in "¿Vienes? le dijo" and "Ven ya! —le dijo", where a word in lower case follows."""
    has_dash = any(dash in after["opening"] for dash in rules.dashes)
    return has_dash or any(mark in before for mark in rules.opening_marks)


def _full_stop_ends(
    text: str,
    start: int,
    stop: int,
    after: re.Match[str],
    opens: bool,
    in_lower_case: bool,
    rules: Rules,
) -> bool:
    before = _WORD_BEFORE.search(text, max(start, stop - _NEARBY), stop)
    earlier, word = (before[1] or "", before[2] or "") if before else ("", "")
    key, following = word.lower(), after["word"]
    at_start = stop - start < _NEARBY and _ITEM_NUMBER.fullmatch(text, start, stop)
    if at_start or (earlier[-1:], word) == (":", "1") or (earlier[-1:] == ";" and word.isdigit()):
        return False
    if is_leading_abbreviation(word, rules) and not (key in rules.also_words and opens):
        return False
    if (
        key in rules.numbered
        and _NUMBER.fullmatch(following)
        and word not in rules.never_abbreviations
    ):
        return False
    if (
        key in rules.labels
        and word[0].isupper()
        and rules.letter_label.match(text, after.start("word"))
    ):
        return False
    starts = opens and (in_lower_case or not following.islower())
    if len(word) == 1 and word.isalpha():
        is_label = earlier.lower() in rules.lettered or earlier[-1:].isdigit()
        return starts or (is_label and (in_lower_case or not following.islower()))
    if key in rules.trailing or _ACRONYM.fullmatch(word):
        return starts and (following not in rules.always_capitalised or key not in rules.citing)
    if following.islower() and following.isalpha():
        return key not in rules.list_endings and (in_lower_case or opens)
    return key not in rules.list_endings or (following[0].isupper() and "(" not in after["opening"])


def is_leading_abbreviation(word: str, rules: Rules) -> bool:
    key = word.lower()
    is_word = (key == word and key in rules.also_words) or word in rules.never_abbreviations
    return key in rules.leading and not is_word


def _in_brackets(text: str, start: int, ending: re.Match[str]) -> bool:
    """Whether the mark belongs to a short aside, which began within the sentence."""
    opened = text.rfind("(", max(start + 1, ending.start() - 2 * _NEARBY), ending.start())
    if opened < 0 or ")" in text[opened : ending.start()]:
        return False
    if ")" in ending["closing"]:
        return ending["mark"] != "." and ending.start() - opened < len("(really?")
    return ")" in text[ending.end() : ending.end() + _NEARBY].partition("(")[0]


def _names_speaker(text: str, after: re.Match[str], rules: Rules) -> bool:
    """As in `"Who rang?" Ines asked.`"""
    word = after["word"]
    if after["opening"] or (
        word.lower() in rules.first_words and word not in rules.always_capitalised
    ):
        return False
    clause = re.split(r"[,;:!?\"“]", text[after.start("word") : after.end() + _NEARBY])[0]
    return not rules.speech_verbs.isdisjoint(re.findall(r"\w+", clause.lower())[1:4])
