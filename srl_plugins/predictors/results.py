"""The predictor's records as typed objects, with an attribute for each JSON key."""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.sentence import verb_pieces
from srl_plugins.reports.frame_page import frames_html
from srl_plugins.tables.rows import RowMaker, whole_arguments


class _Record:
    def to_json(self) -> dict[str, Any]:
        """What `allennlp predict` writes, ready for `json.dumps`."""
        assert is_dataclass(self)
        values = {own.name: getattr(self, own.name) for own in fields(self)}
        return {name: _as_json(value) for name, value in values.items() if value is not None}


class _Tabular(_Record):
    def to_rows(self, id: Any = None, **options: Any) -> list[dict[str, Any]]:
        """The rows that `allennlp srl-label` writes. `options` are those of `RowMaker`."""
        return list(RowMaker(**options).rows(self.to_json(), id))


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    return value.to_json() if isinstance(value, _Record) else value


@dataclass(frozen=True)
class LabelledArgument(_Record):
    """Words `start` to `end`, less the last. Character offsets come with raw text only."""

    role: str
    text: str
    start: int
    end: int
    score: float
    char_start: int | None = None
    char_end: int | None = None
    head: str | None = None
    head_index: int | None = None
    role_meaning: str | None = None


@dataclass(frozen=True)
class LabelledFrame(_Record):
    """`verb` is the predicate's word, whatever its `pos`, and `index` its place in `sentence`."""

    verb: str
    index: int
    score: float
    description: str
    tags: tuple[str, ...]
    arguments: tuple[LabelledArgument, ...]
    roleset: str | None = None
    pos: str | None = None
    roleset_score: float | None = None
    roleset_known: bool | None = None
    voice: str | None = None
    auxiliary: bool | None = None
    lemma: str | None = None
    meaning: str | None = None
    negated: bool | None = None
    sentence_index: int | None = None
    char_start: int | None = None
    char_end: int | None = None

    @property
    def sentence(self) -> "LabelledSentence | None":
        """The sentence that holds it."""
        return vars(self).get("_sentence")

    @property
    def whole_arguments(self) -> tuple[LabelledArgument, ...]:
        """As the table has them: `C-` pieces joined, and nouns in place of `R-` pronouns."""
        words = self.sentence.words if self.sentence else ("",) * len(self.tags)
        joined = whole_arguments([own.to_json() for own in self.arguments], words)
        return tuple(LabelledArgument(**own) for own in joined)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "LabelledFrame":
        arguments = tuple(LabelledArgument(**argument) for argument in record["arguments"])
        values: dict[str, Any] = record | {"tags": tuple(record["tags"]), "arguments": arguments}
        return cls(**values)

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True)
class LabelledSentence(_Tabular):
    """Its words and frames; or none, and the `error` that kept it from being labelled."""

    words: tuple[str, ...]
    verbs: tuple[LabelledFrame, ...]
    char_start: int | None = None
    char_end: int | None = None
    text: str | None = None
    error: str | None = None

    def __post_init__(self) -> None:
        for frame in self.verbs:  # no field, which comparing and printing would follow for ever
            vars(frame)["_sentence"] = self

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "LabelledSentence":
        verbs = tuple(map(LabelledFrame.from_json, record["verbs"]))
        rest = map(record.get, ("char_start", "char_end", "text", "error"))
        return cls(tuple(record["words"]), verbs, *rest)

    @property
    def frames(self) -> tuple[LabelledFrame, ...]:
        """Another name for `verbs`."""
        return self.verbs

    def to_sentence(self) -> Sentence:
        """For `srl_plugins.corpus.write_corpus` and `srl_plugins.analysis`."""
        frames = (
            Frame(
                frame.index,
                tuple(
                    Argument(a.start, a.end, a.role, a.score, a.head_index, a.role_meaning)
                    for a in frame.arguments
                ),
                frame.roleset,
                score=frame.score,
                pos=frame.pos,
                verb_pieces=verb_pieces(frame.index, _particles(frame)),
                form="auxiliary" if frame.auxiliary else frame.voice,
                meaning=frame.meaning,
            )
            for frame in self.frames
        )
        return Sentence(self.words, tuple(frames), labelled=True)

    def __str__(self) -> str:
        return self.error or "\n".join(map(str, self.frames)) or " ".join(self.words)

    def _repr_html_(self) -> str:
        return frames_html([(self.to_sentence(), None)])


@dataclass(frozen=True)
class LabelledText(_Tabular):
    """A text's sentences; or none, and the `error` that kept a stream from labelling it."""

    sentences: tuple[LabelledSentence, ...]
    error: str | None = None

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "LabelledText":
        sentences = tuple(map(LabelledSentence.from_json, record.get("sentences", ())))
        return cls(sentences, record.get("error"))

    @property
    def frames(self) -> tuple[LabelledFrame, ...]:
        """Those of all its sentences."""
        return tuple(frame for sentence in self.sentences for frame in sentence.frames)

    def __str__(self) -> str:
        return self.error or "\n".join(map(str, self.sentences))

    def _repr_html_(self) -> str | None:
        pairs = ((sentence.to_sentence(), None) for sentence in self.sentences)
        return None if self.error else frames_html(pairs)


def _particles(frame: LabelledFrame) -> list[int]:
    return [
        at for at, tag in enumerate(frame.tags) if tag[2:] in ("V", "C-V") and at != frame.index
    ]
