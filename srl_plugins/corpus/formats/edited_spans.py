"""Which words an argument of `allennlp predict`'s output has, after a person has edited it.

An argument gives its words three times: by `start` and `end`, by `text`, and by its character
offsets. Any of them may be the edited one. The frame's `description` shows which are outdated.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.sentence import Argument
from srl_plugins.corpus.word_search import WordSearch, WordSpan, typing_key

_OPENING = re.compile(r"\[(\S+): ")


def described_spans(description: Any, words: Sequence[str]) -> list[Argument] | None:
    """The spans of `[ARG0: Owls] [V: hunt]`; None unless it has these very words."""
    if not isinstance(description, str):
        return None
    spans, place, opened = [], 0, None
    for position, word in enumerate(words):
        opening = _OPENING.match(description, place)
        if opening and description.startswith(word, opening.end()):
            opened, place = (position, long_role(opening[1])), opening.end()
        if not description.startswith(word, place):
            return None
        place += len(word)
        if opened and description.startswith("]", place):
            spans.append(Argument(opened[0], position + 1, opened[1]))
            opened, place = None, place + 1
        place += 1
    return spans if place == len(description) + 1 else None


class SpanFinder:
    """Takes a sentence's record. Its methods raise ValueError on an unclear edit."""

    def __init__(self, sentence: Mapping[str, Any]) -> None:
        self.words: list[str] = sentence["words"]
        self._text, self._start = sentence.get("text"), sentence.get("char_start")

    def span(self, argument: Mapping[str, Any], described: Sequence[Argument] | None) -> WordSpan:
        positions = argument.get("start"), argument.get("end")
        readings: dict[str, list[WordSpan]] = {}
        if positions != (None, None) or "text" not in argument:
            readings["'start' and 'end'"] = [self._checked(argument)]
        if (by_offsets := self.by_offsets(argument)) is not None:
            readings["'char_start' and 'char_end'"] = by_offsets
        if (text := self._edited_text(argument)) is not None:
            first = next(iter(readings.values()), [])
            is_same = first and typing_key(text) == typing_key(self._wording(first[0], ""))
            is_agreed = is_same and all(spans == first for spans in readings.values())
            readings["'text'"] = first if is_agreed else self._search.find(text)
        if unread := [keys for keys, spans in readings.items() if not spans]:
            raise ValueError(
                f"the {unread[0]} of {argument['role']} {text!r} cannot be matched to whole words "
                "of the sentence"
            )
        for fresh in self._ways_to_read(list(readings.values()), argument["role"], described):
            if len(common := set.intersection(*map(set, fresh))) == 1:
                return common.pop()
        said = "; ".join(
            f"{keys}: {self._wording(spans[0])!r}" + f", {len(spans)} times" * (len(spans) > 1)
            for keys, spans in readings.items()
        )
        raise ValueError(
            f"the words of {argument['role']} are unclear ({said}). Give 'start' and 'end', and "
            "delete the outdated keys"
        )

    def by_offsets(self, record: Mapping[str, Any]) -> list[WordSpan] | None:
        """The whole words that its offsets enclose, if any; None if they cannot be read."""
        start, end = record.get("char_start"), record.get("char_end")
        if (start is None and end is None) or not self._characters:
            return None
        firsts = [word for word, (at, _) in enumerate(self._characters) if at == start]
        lasts = [word for word, (_, at) in enumerate(self._characters) if at == end]
        return [(firsts[0], lasts[0] + 1)] if firsts and lasts and firsts[0] <= lasts[0] else []

    def _edited_text(self, argument: Mapping[str, Any]) -> str | None:
        """Its `clean_text`, unless `text` is no longer what the offsets enclose."""
        text = argument.get("text")
        clean = argument.get("clean_text", text)
        if not all(isinstance(value, str | None) for value in (text, clean)):
            raise ValueError(f"the 'text' of {argument['role']} is not a string")
        start, end = argument.get("char_start"), argument.get("char_end")
        has_offsets = all(isinstance(value, int) for value in (start, end, self._start))
        if not (text and has_offsets and isinstance(self._text, str)):
            return clean
        if self._text[start - self._start : end - self._start] == text:  # type: ignore[operator]
            return clean
        if self._characters:
            return text
        if self._search.find(text) not in ([], [(argument.get("start"), argument.get("end"))]):
            return text
        raise ValueError(
            f"the offsets of {argument['role']} {text!r} do not enclose its text, and cannot be "
            "matched to words, since the sentence's layout was mended. Delete them, and edit 'text'"
        )

    def _ways_to_read(
        self, readings: list[list[WordSpan]], role: str, described: Sequence[Argument] | None
    ) -> list[list[list[WordSpan]]]:
        """All the readings, or else those that differ from what the model wrote."""
        ways = [readings]
        same_role = {(a.start, a.end) for a in described or () if a.role == long_role(role)}
        for before in (same_role, {(a.start, a.end) for a in described or ()}):
            fresh = [spans for spans in readings if before.isdisjoint(spans)]
            if fresh and len(fresh) < len(readings):
                return [*ways, fresh]
        return ways

    def _checked(self, argument: Mapping[str, Any]) -> WordSpan:
        match argument:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(self.words):
                return start, end
        raise ValueError(f"{argument} needs a 'start' and 'end' within {len(self.words)} words")

    def _wording(self, span: WordSpan, space: str = " ") -> str:
        return space.join(self.words[slice(*span)])

    @cached_property
    def _search(self) -> WordSearch:
        return WordSearch(self.words)

    @cached_property
    def _characters(self) -> list[tuple[int, int]]:
        """Each word's offsets; none if the words are not the text's own, as after mending."""
        if not (isinstance(self._text, str) and isinstance(self._start, int)):
            return []
        offsets, place = [], 0
        for word in self.words:
            start = self._text.find(word, place)
            if start < 0 or self._text[place:start].strip():
                return []
            offsets.append((self._start + start, self._start + (place := start + len(word))))
        return offsets
