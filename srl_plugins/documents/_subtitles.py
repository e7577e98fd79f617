"""What is said in a SubRip or WebVTT file, as prose with a paragraph for each speaker's turn."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pysubs2

from srl_plugins.documents.extraction import DocumentError, ExtractedText, TextBuilder

# pysubs2 reads WebVTT as SubRip. It would take these for speech: comments, style sheets, a cue's
# name, and the times of single words.
_VTT_EXTRAS = re.compile(
    r"(?<=\n\n)((NOTE|STYLE|REGION)\b.*(\n(?!.*-->).+)*|(?!.*-->).+\n(?=.*-->))|<[\d:.]+>"
)
_VOICE = re.compile(r"<v[\s.][^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_TURN = re.compile(r"(>>+|[-–—](?!\d))\s*")
_NAME = re.compile(r"([A-Z][\w.'’-]*(?: [A-Z\d(][\w.'’()/-]*){0,3}):(?:\s+|$)")
_SOUND = re.compile(r"\[[^\[\]]*\]|\((?=[^()]*[A-Z]{3})[^a-z()]*\)|^\([^()]*\)|[♪♫]")
_STOP = re.compile(r"[.!?](?!\w)")
_TRAILING_OFF = re.compile(r"(\.\.\.|…)$")
_GOING_ON = re.compile(r"^(\.\.\.|…)\s*")


class _Cue(NamedTuple):
    milliseconds: int
    lines: list[str]


def read(content: str) -> ExtractedText:
    cues = _without_repeats(list(_cues(content)))
    names = Counter(m[1] for cue in cues for line in cue.lines if (m := _NAME.match(line)))
    lines = [(cue.milliseconds, line) for cue in cues for line in cue.lines]
    text, speaker = TextBuilder(), None
    lacks_stops = 20 * sum(bool(_STOP.search(line)) for _, line in lines) < len(lines)
    for (start, line), (_, following) in pairwise([*lines, (0, "")]):
        if turn := _TURN.match(line):
            line = line[turn.end() :]
            text.end_paragraph()
        voice, name = _VOICE.match(line), _NAME.match(line)
        # One "Word:" alone in a file is more likely speech than a speaker, unless in capitals.
        if label := voice or (name and (name[1].isupper() or names.total() > 1) and name):
            line = line[label.end() :]
            if label[0] != speaker:
                text.end_paragraph()
            speaker = label[0]
        if _GOING_ON.match(_TAG.sub("", following)):
            line = _TRAILING_OFF.sub("", line)
        speech = _SOUND.sub(" ", html.unescape(_GOING_ON.sub("", _TAG.sub("", line))))
        if lacks_stops and speech.lstrip()[:1].isupper():
            text.end_line()  # the splitter judges whether that is a name or a new sentence
        text.add(f" {speech}", _clock(start))
        if line.endswith(("♪", "♫")):
            text.end_paragraph()
    return text.result()


def _cues(content: str) -> Iterator[_Cue]:
    content = re.sub(
        r"(?m)(?<![ \t\ufeff])[ \t\ufeff]+$|^\ufeff", "", re.sub(r"\r+\n|\r", "\n", content)
    )
    is_vtt = content.lstrip().startswith("WEBVTT")
    events = pysubs2.SSAFile.from_string(
        _VTT_EXTRAS.sub("", content) if is_vtt else content,
        format_="vtt" if is_vtt else "srt",
        keep_html_tags=True,
    )
    if len(events) < content.count("-->") - is_vtt * content.count("NOTE") or not events:
        raise DocumentError("It is damaged, or holds no subtitles: a cue's times cannot be read.")
    for event in events:
        plain = _TAG.sub(lambda tag: f"\n{tag[0]}" * bool(_VOICE.match(tag[0])), event.plaintext)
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
