"""Who is reported to have said each event of a sentence."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from srl_plugins.corpus import Argument, Frame
from srl_plugins.facts.context import SUBJECTS, Context, is_numbered
from srl_plugins.facts.grammar import phrase_end
from srl_plugins.facts.quotations import Quotation
from srl_plugins.facts.saying import VerbsOfSaying

Run = tuple[int, int]

_SPEAKER = "ARG0"
_NAMING = ("NNP", "NNPS", "PRP", "PROPN", "PRON")
_SETTING_OFF = frozenset([",", "-", "--", "–", "—", "("])
_STOPS = frozenset([";", ":"])


class Report(NamedTuple):
    """A speaker's words, and a run of words that gives what the speaker said.

    The speaker `may_be_evidence`, as in "the figures suggest", and then gives way to any other.
    """

    speaker: Run
    start: int
    end: int
    may_be_evidence: bool = False


def find_reports(
    context: Context,
    saying: VerbsOfSaying,
    negated: Collection[int],
    quotations: Sequence[Quotation],
) -> list[Report]:
    """Of two that overlap, the later counts. What somebody did not say is no report."""
    reports = [*_sourced(context), *_after_colons(context, saying, negated, quotations)]
    for word, frame in context.frames.items():
        if word in negated or (speaker := _speaker(context, frame)) is None:
            continue
        says = saying.says(frame.roleset) or _ends_quotation(context, frame, speaker, quotations)
        has_sentence = any(a.role == "ARG1" and _has_subject(context, a) for a in frame.arguments)
        if says or (has_sentence and saying.may_say(frame.roleset)):
            is_named = context.tags[speaker[1] - 1] in _NAMING
            may_be_evidence = not is_named and saying.may_show(frame.roleset)
            runs = _said(context, frame, speaker, quotations, says)
            reports += [Report(speaker, *run, may_be_evidence) for run in runs]
    return sorted(
        reports, key=lambda report: (not report.may_be_evidence, report.start - report.end)
    )


def _speaker(context: Context, frame: Frame) -> Run | None:
    roles = {argument.role: argument for argument in reversed(frame.arguments)}
    if (speaker := roles.get(_SPEAKER)) is None:
        if (pronoun := roles.get("R-" + _SPEAKER)) is None:
            return None
        noun = context.heads[frame.predicate]
        return (noun, noun + 1) if noun < pronoun.start else (pronoun.start, pronoun.end)
    start, end = speaker.start, speaker.end
    if end - start > 1 and context.relations[start] == "case":  # the "by" of a passive
        start += 1
    return start, end


def _ends_quotation(
    context: Context, frame: Frame, speaker: Run, quotations: Sequence[Quotation]
) -> bool:
    """Whether a verb of any kind stands where "said" would: "It is safe," the study found."""
    first = min(frame.predicate, speaker[0])
    return frame.pos == "verb" and any(
        quotation.end + 1 == first
        and context.words[quotation.end - 1] == ","
        and any(a.role[:4] == "ARG1" and a.end <= first for a in frame.arguments)
        for quotation in quotations
    )


def _said(
    context: Context, frame: Frame, speaker: Run, quotations: Sequence[Quotation], says: bool
) -> Iterator[Run]:
    """The runs of words that a frame reports.

    Those of a noun, or of a sense that is not saying, need a subject.
    """
    verb = frame.predicate
    others = [
        a
        for a in frame.arguments
        if (is_numbered(a.role) or a.role.endswith("DSP")) and not a.role.endswith(_SPEAKER)
    ]
    clauses = [a for a in others if context.is_clause(a) and not a.role.startswith("R-")]
    if not says or frame.pos == "noun":
        clauses = [a for a in clauses if a.role == "ARG1" and _has_subject(context, a)]
        if not (clauses or says):
            return
    first, last = min(verb, speaker[0]), max(verb + 1, speaker[1])
    if any(quotation.end + 1 == first for quotation in quotations):
        # In `"No," he says, waiting outside`, what follows is the author's.
        clauses = [a for a in clauses if a.end <= first or _has_subject(context, a)]
    yield from ((clause.start, clause.end) for clause in clauses)
    has_clause = clauses or any(not q.start <= verb < q.end for q in quotations)
    if says and not has_clause and any(word > verb for word in context.dependents(verb, "ccomp")):
        # The roles missed a clause that the parse has.
        yield max(verb + 1, speaker[1]), _stretch(context, verb, quotations)[1]

    outside = [q for q in quotations if not q.start <= verb < q.end]
    is_tag = frame.pos != "noun" and _is_tag(context, frame, first, last, outside)
    objects = [a for a in others if context.relations[a.start] != "case"]
    for quotation in outside:
        is_apart = quotation.end <= first or quotation.start >= last
        is_object = any(a.start < quotation.end and quotation.start < a.end for a in objects)
        if is_apart and (is_tag or is_object):
            yield quotation.start, quotation.end
    if is_tag and not any(q.end + 1 >= first > q.start for q in outside):
        # The model often finds only a part of what stands around "she said".
        start, end = _stretch(context, verb, quotations)
        yield start, first
        last = max([last, *(a.end for a in frame.arguments if a not in clauses)])
        if last < end and context.words[last] in _SETTING_OFF and _goes_on(context, last, verb):
            yield last, end


def _has_subject(context: Context, clause: Argument) -> bool:
    return clause.head is not None and bool(context.dependents(clause.head, *SUBJECTS))


def _is_tag(
    context: Context, frame: Frame, first: int, last: int, quotations: Sequence[Quotation]
) -> bool:
    """Whether the verb and its speaker follow what is said, or interrupt it: ", she said"."""
    if any(quotation.end + 1 == first for quotation in quotations):
        return True
    if first == 0 or context.words[first - 1] not in _SETTING_OFF:
        return False
    if any(argument.role.startswith("R-") for argument in frame.arguments):
        return False
    contents = [a for a in frame.arguments if a.role in ("ARG1", "ARG1-DSP", "ARGM-DSP")]
    if contents:
        interrupts = context.words[first - 1] == "," and context.words[last : last + 1] == [","]
        is_before = contents[0].end <= first or (interrupts and frame.form == "active")
        return is_before and context.relations[frame.predicate] != "acl"
    between = context.predicates_in(first, frame.predicate)
    if any(context.relations[word] == "root" for word in between):
        return False  # the verb is joined to another, and what precedes belongs to both
    is_closed = last == len(context.words) or not context.words[last].isalnum()
    return context.relations[frame.predicate] == "parataxis" or (
        is_closed and frame.form == "active"
    )


def _goes_on(context: Context, comma: int, verb: int) -> bool:
    """Whether the words after a tag go on with what is said, and not with the tag itself."""
    return not any(
        word > comma
        and context.relations[word] != "punct"
        and not context.dependents(word, *SUBJECTS)
        for word in context.dependents(verb, "advcl", "conj")
    )


def _stretch(context: Context, word: int, quotations: Sequence[Quotation] = ()) -> Run:
    """The part of the sentence around a word, up to a colon, a semicolon or a quotation's end."""
    start, end = next(
        (q[:2] for q in quotations if q.start <= word < q.end), (0, len(context.words))
    )
    stops = [place for place in range(start, end) if context.words[place] in _STOPS]
    return (
        max([start, *(stop + 1 for stop in stops if stop < word)]),
        min([end, *(stop for stop in stops if stop > word)]),
    )


def _after_colons(
    context: Context,
    saying: VerbsOfSaying,
    negated: Collection[int],
    quotations: Sequence[Quotation],
) -> Iterator[Report]:
    """A quotation after a colon is by the agent of the last verb of saying, or of the main verb.

    A verb of saying before a final colon gives an empty report, which the next sentence may fill.
    """
    words = context.words
    runs = [(q.start - 2, q.start, q.end) for q in quotations if q.start > 2]
    for colon, start, end in [*runs, (len(words) - 1, len(words), len(words))]:
        if words[colon] != ":":
            continue
        verbs = [
            context.frames[word]
            for word in context.predicates_in(0, colon)
            if word not in negated and not any(q.start <= word < q.end for q in quotations)
        ]
        frames = [frame for frame in verbs if frame.pos != "noun" and saying.says(frame.roleset)][
            -1:
        ]
        frames += [f for f in verbs if start < end and context.relations[f.predicate] == "root"]
        if speaker := next(filter(None, (_speaker(context, frame) for frame in frames)), None):
            yield Report(speaker, start, end)


def _sourced(context: Context) -> Iterator[Report]:
    """What stands around "according to the police". As a manner, that phrase names no speaker."""
    words, sources = context.words, context.grammar.source_phrases
    if not any(phrase[0] in words for phrase in sources):
        return
    for frame, argument in context.arguments():
        name = phrase_end(words, argument.start, sources)
        if name is None or name >= argument.end or is_numbered(argument.role):
            continue
        is_set_off = argument.start < frame.predicate or words[argument.start - 1] in _SETTING_OFF
        if not (is_set_off or argument.role == "ARGM-ADV"):
            continue
        start, end = _stretch(context, argument.start)
        if argument.start > frame.predicate:
            end = max(piece.end for piece in frame.pieces)
        else:
            start = min(piece.start for piece in frame.pieces)
        clause = context.frames.get(argument.head or 0) if context.is_clause(argument) else None
        # In "según dijo la policía", the phrase introduces a verb and its speaker.
        if speaker := _speaker(context, clause) if clause else (name, argument.end):
            yield Report(speaker, start, argument.start)
            yield Report(speaker, argument.end, end)
