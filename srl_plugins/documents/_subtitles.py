"""What is said in a SubRip or WebVTT file, as prose with a paragraph for each speaker's turn."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pysubs2

from srl_plugins.documents.extraction import (
    DocumentError,
    ExtractedText,
    TextBuilder,
)
from srl_plugins.text.mending import TERMINAL_CODE

# pysubs2 reads WebVTT as SubRip. It would take these for speech: comments, style sheets, a cue's
# name, and the times of single words.
_VTT_EXTRAS = re.compile(
    r"(?<=\n\n)((NOTE|STYLE|REGION)\b.*(\n(?!.*-->).+)*|(?!.*-->).+\n(?=.*-->))|<[\d:.]+>"
)
_VOICE = re.compile(r"<v[\s.][^<>]*>")
_TAG = re.compile(r"<rt>[^<>]*|</?[a-zA-Z][^<>]*>")
_TIMES = re.compile(r"^[ \t]*\d+:\S+[ \t]*-+>", re.MULTILINE)
_TURN = re.compile(r"(>>+|[-–—](?![\d-]))\s*")
_TURN_IN_LINE = re.compile(r" (?=>>)|(?<=[.!?]) ++(?=[-–—] ?[A-Z]|[A-Z]{2,}: )")
_NAME = re.compile(r"([A-Z][\w.'’-]*(?: [A-Z\d(][\w.'’()/-]*){0,3}):(?:\s+|$)")
# A meeting's transcript starts each cue with whatever its speaker typed as a name.
_ANY_NAME = re.compile(r"([^:<>]{1,80}):\s+")
# Capitals in brackets within a sentence, such as (NASA), are no sound.
_SOUND = re.compile(
    r"\[[^\[\]]*\]|(?<![a-z] )\((?=[^()]*[A-Z]{3})[^a-z()]*\)|^\([^()]*\)|[♪♫]|^# | #$"
)
_STOP = re.compile(r"[.!?](?!\w)")
_TRAILING_OFF = re.compile(r"(\.\.\.|…|--)$")
_GOING_ON = re.compile(r"^(\.\.\.|…|--)\s*")


class _Cue(NamedTuple):
    milliseconds: int
    lines: list[str]


def read(content: str) -> ExtractedText:
    events, warnings = _events(TERMINAL_CODE.sub("", content))
    cues = _without_repeats(list(_cues(events)))
    find_name = _name_finder(cues)
    lines = [(cue.milliseconds, line) for cue in cues for line in cue.lines]
    text, speaker = TextBuilder(), None
    lacks_stops = 20 * sum(bool(_STOP.search(line)) for _, line in lines) < len(lines)
    for (start, line), (_, following) in pairwise([*lines, (0, "")]):
        if turn := _TURN.match(line):
            line = line[turn.end() :]
            text.end_paragraph()
        if label := _VOICE.match(line) or find_name(line):
            line = line[label.end() :]
            if label[0] != speaker:
                text.end_block()
            speaker = label[0]
        if _GOING_ON.match(_VOICE.sub("", following)):
            line = _TRAILING_OFF.sub("", line)
        speech = _SOUND.sub(" ", _GOING_ON.sub("", _VOICE.sub("", line)))
        if lacks_stops and speech.lstrip()[:1].isupper():
            text.end_line()  # the splitter judges whether that is a name or a new sentence
        text.add(f" {speech}", _clock(start))
        if line.endswith(("♪", "♫", " #")):
            text.end_block()
    return text.result(*warnings)


def _name_finder(cues: list[_Cue]) -> Callable[[str], re.Match[str] | None]:
    """What finds a speaker's name at the start of a line, and passes over "Remember: we left"."""
    starts = [cue.lines[0] for cue in cues if cue.lines]
    labels = [label[1] for line in starts if (label := _ANY_NAME.match(line))]
    is_meeting = len(labels) >= max(3, 0.9 * len(starts)) and len(set(labels)) < len(labels)
    first_lines = set(starts)
    lines = (_TURN.sub("", line[:2]) + line[2:] for cue in cues for line in cue.lines)
    names = Counter(name[1] for line in lines if (name := _NAME.match(line.lstrip())))

    def find(line: str) -> re.Match[str] | None:
        if is_meeting and line in first_lines:
            return _ANY_NAME.match(line)
        if not (name := _NAME.match(line)):
            return None
        opens_sentence = names.total() > 1 and not line[name.end() :][:1].islower()
        return name if name[1].isupper() or names[name[1]] > 1 or opens_sentence else None

    return find


def _events(content: str) -> tuple[pysubs2.SSAFile, list[str]]:
    """The cues in the order of their times, and a warning if some of those cannot be read."""
    content = re.sub(
        r"(?m)(?<![ \t\ufeff])[ \t\ufeff]+$|^\ufeff", "", re.sub(r"\r+\n|\r", "\n", content)
    )
    is_vtt = content.lstrip().startswith("WEBVTT")
    content = _VTT_EXTRAS.sub("", content) if is_vtt else content
    format = pysubs2.formats.get_format_class("vtt" if is_vtt else "srt")
    lines, damaged = content.split("\n"), []
    for index, line in enumerate(lines):
        if _is_damaged(line, format):
            damaged.append(line)
            lines[index] = ""
            if index and lines[index - 1].isdigit():
                lines[index - 1] = ""
    events = pysubs2.SSAFile.from_string(
        "\n".join(lines), format_="vtt" if is_vtt else "srt", keep_html_tags=True
    )
    if not events:
        raise DocumentError("It is damaged, or holds no subtitles: no cue's times can be read.")
    events.events.sort(key=lambda event: event.start)
    message = "The times {!r} are damaged, so that cue counts as part of the one before it."
    return events, [message.format(line[:60]) for line in damaged[:10]]


def _is_damaged(line: str, format: Any) -> bool:
    """Whether it is a line of times that pysubs2 would take for speech, or fail on."""
    if len(times := format.TIMESTAMP.findall(line)) != 2:
        return _TIMES.match(line) is not None
    try:
        for time in times:
            format.timestamp_to_ms(time)
    except ValueError:
        return True
    return False


def _cues(events: pysubs2.SSAFile) -> Iterator[_Cue]:
    last = pysubs2.SSAEvent()
    for event in events:
        # A stream's cue is written again in each segment that it lasts into.
        is_copy = event.text == last.text and event.start <= last.end and event.text.count(" ") > 1
        last = event
        if is_copy:
            continue
        plain = _TAG.sub(lambda tag: f"\n{tag[0]}" * bool(_VOICE.match(tag[0])), event.plaintext)
        plain = _TURN_IN_LINE.sub("\n", html.unescape(plain))
        # A sound's description may fill two lines.
        plain = re.sub(r"\[[^\[\]]*\]|\([^()]*\)", lambda m: m[0].replace("\n", " "), plain)
        if lines := [line.strip() for line in plain.split("\n") if line.strip()]:
            yield _Cue(event.start, lines)


def _without_repeats(cues: list[_Cue]) -> list[_Cue]:
    """Live and automatic captions roll: each cue shows the end of the one before it again."""
    added = [_Cue(cue.milliseconds, _new_lines(last, cue)) for last, cue in pairwise(cues)]
    rolling = sum(bool(new.lines) and new != cue for new, cue in zip(added, cues[1:], strict=True))
    # Elsewhere, a line that comes twice was said twice.
    return [*cues[:1], *added] if 4 * rolling >= max(len(added), 1) else cues


def _new_lines(last: _Cue, cue: _Cue) -> list[str]:
    shown = "\n".join(cue.lines)
    for first in range(max(0, len(last.lines) - len(cue.lines)), len(last.lines)):
        repeated = "\n".join(last.lines[first:])
        if shown.startswith(repeated) and not shown[len(repeated) :][:1].strip():
            return shown[len(repeated) :].strip().splitlines()
    return cue.lines


def _clock(milliseconds: int) -> str:
    return "{:02}:{:02}:{:02}.{:03}".format(*pysubs2.time.ms_to_times(milliseconds))
