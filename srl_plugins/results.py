"""The typed results of labelling. JSON, rows, spaCy spans and pages are all exports of these."""

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar

from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.sentence import spans_overlap, verb_pieces
from srl_plugins.lexicon.role_names import base_role
from srl_plugins.reports.frame_page import frames_html
from srl_plugins.reports.shown_sentence import shown_sentences
from srl_plugins.tables.rows import RowMaker
from srl_plugins.text import english

_GAP = " … "
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_BEFORE_PRONOUN = frozenset(',(-–—"”')


class _Record:
    # The JSON has these keys first, and then the remaining fields.
    _first_keys: ClassVar[str] = ""

    def to_json(self) -> dict[str, Any]:
        """What `allennlp predict` writes, ready for `json.dumps`. None values are left out."""
        return {
            key: _json_list(value) if isinstance(value, tuple) else value
            for key in _json_keys(type(self))  # type: ignore[arg-type]
            if (value := getattr(self, key)) is not None
        }


@cache
def _json_keys(record_type: Any) -> tuple[str, ...]:
    names = (field.name for field in fields(record_type))
    return tuple(dict.fromkeys([*record_type._first_keys.split(), *names]))


def _json_list(items: tuple[Any, ...]) -> list[Any]:
    holds_records = items and isinstance(items[0], _Record)
    return [item.to_json() for item in items] if holds_records else list(items)


def _from_json(record_type: Any, record: Mapping[str, Any], **converted: Any) -> Any:
    values = {key: record[key] for key in _json_keys(record_type) if key in record}
    return record_type(**values | converted)


class _Stretch(_Record):
    """A run of words. Its JSON has `clean_text` only where that differs from `text`."""

    text: Any
    clean_text: Any

    def __post_init__(self) -> None:
        if not self.clean_text:
            vars(self)["clean_text"] = self.text

    def to_json(self) -> dict[str, Any]:
        record = super().to_json()
        if self.clean_text == self.text:
            record.pop("clean_text", None)
        return record


@dataclass(frozen=True)
class LabelledArgument(_Stretch):
    """A role and its words, from `start` up to `end`. Character offsets need raw text.

    `text` is the exact slice of the input. `clean_text` has its line breaks and damage mended.
    `short_text` is the head with the rest of its name or compound, and any coordinated heads.
    """

    _first_keys = "role text char_start char_end start end score role_meaning"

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
    clean_text: str = ""
    short_text: str | None = None


@dataclass(frozen=True)
class LabelledFrame(_Record):
    """A predicate and its arguments.

    `verb` is the predicate's word, whatever its `pos`, and `index` is its place in `sentence`.
    """

    _first_keys = (
        "verb index lemma pos roleset roleset_score roleset_known meaning negated voice auxiliary "
        "sentence_index char_start char_end"
    )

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
    factual: bool | None = None
    factual_score: float | None = None
    modal: str | None = None
    parent_index: int | None = None
    parent_lemma: str | None = None
    parent_role: str | None = None
    said_by: str | None = None
    # As a field it would send `==`, `repr` and `asdict` round in circles. `replace` keeps it.
    _sentence: InitVar[Any] = None

    def __post_init__(self, _sentence: Any) -> None:
        vars(self)["_sentence"] = _sentence

    @property
    def sentence(self) -> "LabelledSentence":
        """The sentence that holds the frame."""
        if (sentence := vars(self)["_sentence"]) is None:
            raise AttributeError(f"The frame of {self.verb!r} is not in any LabelledSentence.")
        return sentence

    @property
    def verb_pieces(self) -> tuple[Argument, ...]:
        """The `V` and `C-V` spans of a predicate with particles; empty for a single word."""
        places = (place for place, tag in enumerate(self.tags) if tag[2:] in ("V", "C-V"))
        return verb_pieces(self.index, [place for place in places if place != self.index])

    @property
    def whole_arguments(self) -> tuple[LabelledArgument, ...]:
        """The arguments as the table has them: `C-` pieces joined, and no `R-` pronouns.

        If the model labelled a pronoun but not its noun, the word before it takes its place.
        """
        if all(argument.role[1:2] != "-" for argument in self.arguments):
            return self.arguments
        whole: list[LabelledArgument] = []
        for piece in self.arguments:
            role = base_role(piece.role)
            earlier = [place for place, argument in enumerate(whole) if argument.role == role]
            if piece.role == role:
                whole.append(piece)
            elif "R-" in piece.role[:4]:
                if not earlier and all(argument.role != role for argument in self.arguments):
                    whole.append(_antecedent(replace(piece, role=role), self.sentence.words))
            elif earlier:
                whole[earlier[-1]] = _joined(whole[earlier[-1]], piece)
            else:
                whole.append(replace(piece, role=role))
        return tuple(whole)

    def with_noun_roles(self) -> "LabelledFrame":
        """A light verb's frame with the arguments of its noun; any other frame as it is.

        In "The union made an offer", PropBank gives the agent to *offer*. It would be lost with
        the noun's frame where only verbs are kept.
        """
        arguments, negated, modal = list(self.arguments), self.negated, self.modal
        for noun in (frame for frame in self.sentence.frames if _is_light_verb(self, frame)):
            arguments += [a for a in noun.arguments if _fits(a, self.index, arguments)]
            negated, modal = negated or noun.negated, modal or noun.modal
        if len(arguments) == len(self.arguments):
            return self
        arguments.sort(key=lambda argument: argument.start)
        words = self.sentence.words
        tags, description = tags_and_description(words, self.index, self.verb_pieces, arguments)
        merged = replace(self, arguments=tuple(arguments), tags=tags, description=description)
        return replace(merged, negated=negated, modal=modal)

    def __str__(self) -> str:
        return self.description


class _Result(_Record):
    def to_rows(self, id: Any = None, **options: Any) -> list[dict[str, Any]]:
        """The rows that `allennlp srl-label` writes. `options` are those of `RowMaker`."""
        assert isinstance(self, Result)
        return list(RowMaker(**options).rows(self, id))

    def _repr_html_(self) -> str | None:
        assert isinstance(self, Result)
        return frames_html((sentence, None) for sentence in shown_sentences(self))


@dataclass(frozen=True)
class LabelledSentence(_Result, _Stretch):
    """A sentence's words and frames, or the `error` that kept it from being labelled.

    `foreign` is true if the sentence is plainly not in the model's language.
    `factuality_judged` is true if the model has learnt whether events happened.
    """

    _first_keys = "words verbs text"

    words: tuple[str, ...]
    verbs: tuple[LabelledFrame, ...]
    char_start: int | None = None
    char_end: int | None = None
    text: str | None = None
    error: str | None = None
    clean_text: str | None = None
    foreign: bool | None = None
    factuality_judged: bool | None = None
    # Its quotations, whose speakers the other sentences of its text may lack. It is not stored.
    _speech: InitVar[Any] = None

    def __post_init__(self, _speech: Any) -> None:
        super().__post_init__()
        vars(self)["_speech"] = _speech
        for frame in self.verbs:
            vars(frame)["_sentence"] = self

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "LabelledSentence":
        """Reads a sentence that `allennlp predict` or `to_json` wrote."""
        frames = tuple(map(_frame_from_json, record["verbs"]))
        return _from_json(cls, record, words=tuple(record["words"]), verbs=frames)

    @property
    def frames(self) -> tuple[LabelledFrame, ...]:
        """Another name for `verbs`."""
        return self.verbs

    @property
    def sentences(self) -> tuple["LabelledSentence"]:
        """The sentence itself, so that it can be used like a `LabelledText`."""
        return (self,)

    @property
    def errors(self) -> list[str]:
        """The sentence's `error`, if it has one."""
        return [self.error] if self.error else []

    @property
    def failed(self) -> bool:
        """Whether the sentence could not be labelled."""
        return bool(self.error)

    def to_sentence(self) -> Sentence:
        """The sentence as `srl_plugins.corpus.write_corpus` and `srl_plugins.analysis` take it."""
        frames = tuple(map(_corpus_frame, self.frames))
        return Sentence(self.words, frames, labelled=True, rated=bool(self.factuality_judged))

    def __str__(self) -> str:
        return self.error or "\n".join(map(str, self.frames)) or " ".join(self.words)


@dataclass(frozen=True)
class LabelledText(_Result):
    """A text's sentences, or the `error` that kept it from being labelled."""

    sentences: tuple[LabelledSentence, ...]
    error: str | None = None

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "LabelledText":
        """Reads a document that `allennlp predict` or `to_json` wrote."""
        sentences = tuple(map(LabelledSentence.from_json, record.get("sentences", ())))
        return _from_json(cls, record, sentences=sentences)

    @property
    def frames(self) -> tuple[LabelledFrame, ...]:
        """The frames of all the sentences."""
        return tuple(frame for sentence in self.sentences for frame in sentence.frames)

    @property
    def foreign(self) -> bool:
        """Whether any sentence is plainly not in the model's language."""
        return any(sentence.foreign for sentence in self.sentences)

    @property
    def errors(self) -> list[str]:
        """The text's `error`, or those of its sentences."""
        return list(filter(None, [self.error, *(sentence.error for sentence in self.sentences)]))

    @property
    def failed(self) -> bool:
        """Whether the text, or every sentence of it, could not be labelled."""
        return bool(self.errors) and all(sentence.failed for sentence in self.sentences)

    def __str__(self) -> str:
        return self.error or "\n".join(map(str, self.sentences))


Result = LabelledText | LabelledSentence


def _frame_from_json(record: Mapping[str, Any]) -> LabelledFrame:
    arguments = tuple(_from_json(LabelledArgument, argument) for argument in record["arguments"])
    return _from_json(LabelledFrame, record, tags=tuple(record["tags"]), arguments=arguments)


def _corpus_frame(frame: LabelledFrame) -> Frame:
    arguments = (
        Argument(a.start, a.end, long_role(a.role), a.score, a.head_index, a.role_meaning)
        for a in frame.arguments
    )
    return Frame(
        frame.index,
        tuple(arguments),
        frame.roleset,
        frame.lemma and frame.lemma.replace(" ", "_"),
        frame.verb_pieces,
        frame.score,
        frame.pos,
        frame.roleset_score,
        frame.roleset_known,
        form="auxiliary" if frame.auxiliary else frame.voice,
        meaning=frame.meaning,
        factual_score=frame.factual_score,
    )


def _is_light_verb(verb: LabelledFrame, noun: LabelledFrame) -> bool:
    """Either frame may name the other: the verb is an `LVB`, and the noun a `PRR`."""
    links = (noun, "-LVB", verb.index), (verb, "-PRR", noun.index)
    return noun.pos != "verb" and any(
        argument.role.endswith(suffix) and argument.start <= word < argument.end
        for frame, suffix, word in links
        for argument in frame.arguments
    )


def _fits(argument: LabelledArgument, verb: int, others: Sequence[LabelledArgument]) -> bool:
    """Whether a noun's argument can join its light verb's `others` without an overlap."""
    if argument.start <= verb < argument.end or argument.role.endswith("-LVB"):
        return False
    return not any(spans_overlap(argument, other) for other in others)


def _joined(first: LabelledArgument, second: LabelledArgument) -> LabelledArgument:
    """Two pieces as one argument, with the head of the longer and the lower score."""
    longer = max(first, second, key=lambda piece: len(piece.clean_text))
    gap = " " if first.end == second.start else _GAP
    return replace(
        first,
        text=first.text + gap + second.text,
        clean_text=first.clean_text + gap + second.clean_text,
        score=min(first.score, second.score),
        end=second.end,
        char_end=second.char_end,
        head=longer.head,
        head_index=longer.head_index,
        short_text=longer.short_text,
    )


def _antecedent(pronoun: LabelledArgument, words: Sequence[str]) -> LabelledArgument:
    """The word that a relative pronoun follows, in the pronoun's role; or else the pronoun."""
    before = (at for at in reversed(range(pronoun.start)) if words[at] not in _BEFORE_PRONOUN)
    place, is_relative = next(before, None), words[pronoun.end - 1].lower() in _RELATIVE_PRONOUNS
    if place is None or not is_relative or words[place].lower() in english.UNFINISHED:
        return pronoun
    noun = LabelledArgument(
        pronoun.role,
        words[place],
        place,
        place + 1,
        pronoun.score,
        role_meaning=pronoun.role_meaning,
    )
    if pronoun.head is None:
        return noun
    return replace(noun, head=words[place], head_index=place, short_text=words[place])


def tags_and_description(
    words: Sequence[str],
    predicate: int,
    pieces: Sequence[Argument],
    arguments: Sequence[LabelledArgument],
) -> tuple[tuple[str, ...], str]:
    """A frame's BIO tags and bracketed text. Of arguments that overlap, the likelier is shown."""
    shown: list[Argument | LabelledArgument] = [*pieces] or [
        Argument(predicate, predicate + 1, "V")
    ]
    for argument in sorted(arguments, key=lambda argument: -argument.score):
        if not any(spans_overlap(argument, span) for span in shown):
            shown.append(argument)
    tags, parts = ["O"] * len(words), list(words)
    for start, end, role in sorted(((s.start, s.end, s.role) for s in shown), reverse=True):
        tags[start:end] = [f"B-{role}"] + [f"I-{role}"] * (end - start - 1)
        parts[start:end] = [f"[{role}: {' '.join(words[start:end])}]"]
    return tuple(tags), " ".join(parts)
