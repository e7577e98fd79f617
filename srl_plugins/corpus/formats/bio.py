"""Spans as one tag for each word: `B-A0` begins one, `I-A0` continues it, and `O` is outside."""

import re
from collections.abc import Sequence

from srl_plugins.corpus.roles import are_short, long_role
from srl_plugins.corpus.sentence import Argument

TAG = re.compile(r"O|[BI]-\S+")


def tagged_spans(tags: Sequence[str]) -> list[Argument]:
    """An `I-` that continues nothing begins a span. Raises ValueError on another kind of tag."""
    spans: list[Argument] = []
    for word, tag in enumerate(tags):
        kind, role = tag[:2], long_role(tag[2:])
        if kind == "I-" and spans and (spans[-1].end, spans[-1].role) == (word, role):
            spans[-1] = Argument(spans[-1].start, word + 1, role)
        elif kind in ("B-", "I-") and role:
            spans.append(Argument(word, word + 1, role))
        elif tag != "O":
            raise ValueError(f"{tag!r} is not a BIO tag")
    return spans


def has_short_roles(columns: Sequence[Sequence[str]]) -> bool | None:
    return are_short(tag[2:] for tags in columns for tag in tags)
