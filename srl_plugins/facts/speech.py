"""Who is reported to have said each event of a sentence."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.formats.syntax_columns import word_class
from srl_plugins.facts.context import SUBJECTS, Context, Run, is_numbered
from srl_plugins.facts.direct_speech import quoted_speakers, tag_position
from srl_plugins.facts.grammar import phrase_end
from srl_plugins.facts.quotations import Quotation
from srl_plugins.facts.saying import Saying, VerbsOfSaying
from srl_plugins.facts.speaker_names import is_person, speaker_of, trimmed

_SETTING_OFF = frozenset([",", "-", "--", "–", "—", "―", "("])
_STOPS = frozenset([";", ":"])
_CONTENT = ("ARG1", "ARG1-DSP", "ARGM-DSP")


class Report(NamedTuple):
    """The words that name a speaker, and a run of words that gives what the speaker said."""

    speaker: Run
    start: int
    end: int


def find_reports(
    context: Context,
    saying: VerbsOfSaying,
    negated: Collection[int],
    modals: Collection[int],
    quotations: Sequence[Quotation],
) -> list[Report]:
    """From the widest to the narrowest. What somebody did not say, or only may, is no report."""
    sayings = {
        word: kind
        for word, frame in context.frames.items()
        if (kind := saying.kind(frame.roleset)) and word not in negated
    }
    reports: list[Report] = []
    for word in sayings:
        frame = context.frames[word]
        if word in modals or not (speaker := speaker_of(context, frame)):
            continue
        if frame.pos in ("noun", "adjective"):
            clauses = _clauses(context, frame, Saying.STATEMENTS)
            reports += (Report(speaker, a.start, a.end) for a in clauses if _is_direct(context, a))
        elif _is_reporting(context, frame, speaker, quotations):
            stretch = _stretch(context, word, quotations, reports)
            is_evidence = saying.may_show(frame.roleset) and not is_person(context, speaker)
            runs = _said(context, frame, sayings, speaker, stretch, quotations, is_evidence)
            reports += (Report(speaker, *run) for run in runs)
    reports += list(_sourced(context, quotations, reports))
    if quotations:
        speakers = quoted_speakers(context, quotations, sayings)
        reports += (Report(speaker, q.start, q.end) for q, speaker in speakers.items())
    return sorted(reports, key=lambda report: report.start - report.end)


def _is_reporting(
    context: Context, frame: Frame, speaker: Run, quotations: Sequence[Quotation]
) -> bool:
    """False of "I admit that" and "tell me who", which report nobody's words."""
    verb, tag = frame.predicate, context.tags[frame.predicate]
    if speaker[1] - speaker[0] == 1 and context.words[speaker[0]] in context.grammar.interlocutors:
        return tag in ("VBD", "VBN")
    if tag == "VBZ" and list(context.tags[slice(*speaker)]) == ["DT"]:  # "this explains why"
        return False
    if tag != "VB" or (_has_subject(context, verb) and not context.dependents(verb, "mark")):
        return True
    # Most infinitives are only planned, but not that of "she went on to say that".
    return (
        context.relations[verb] in ("xcomp", "advcl")
        and is_person(context, speaker)
        and bool(_clauses(context, frame, Saying.STATEMENTS))
        and not any(quotation.holds(verb) for quotation in quotations)
    )


def _said(
    context: Context,
    frame: Frame,
    sayings: Mapping[int, Saying],
    speaker: Run,
    stretch: Run,
    quotations: Sequence[Quotation],
    is_evidence: bool,
) -> Iterator[Run]:
    """The runs of words that a verb reports as indirect speech."""
    verb, words = frame.predicate, context.words
    first, last = min(verb, speaker[0]), max(verb + 1, speaker[1])
    clauses = _clauses(context, frame, sayings[verb])
    start, end = stretch
    follows_quotation = any(tag_position(context, quotation) == first for quotation in quotations)
    is_tag = follows_quotation or _is_tag(context, frame, first, last)
    if is_evidence and not is_tag:  # evidence suggests that owls hunt, but never hunting
        yield from ((a.start, a.end) for a in clauses if context.tags[a.start] == "VBG")
        return
    if follows_quotation:  # in `"No," he says, waiting outside`, what follows is the author's
        clauses = [a for a in clauses if a.start > verb and _has_subject(context, a.head)]
    for clause in clauses:
        goes_on = verb < clause.start and not is_tag and _has_conjunct(context, clause, sayings)
        yield clause.start, max(clause.end, end) if goes_on else clause.end
    last = max([last, *(a.end for a in frame.arguments if a not in clauses)])
    if is_tag:
        # The model often finds only a part of what stands around "she said".
        yield start, first
        if not follows_quotation and last < end and _goes_on(context, last, verb):
            yield last, end
    elif clauses:
        return
    elif last < end and words[last] in context.grammar.complementizers:
        if context.relations[last] == "mark":  # the roles missed a clause
            yield last, end
    elif sayings[verb] is Saying.STATEMENTS:
        return
    elif any(w > verb and _has_subject(context, w) for w in context.dependents(verb, "ccomp")):
        yield max(verb + 1, speaker[1]), end
    elif first and words[first - 1] in context.grammar.citing_conjunctions:
        if first - 1 > start and words[first - 2] in _SETTING_OFF:
            yield start, first
        if words[last : last + 1] == [","]:
            yield last, end


def _clauses(context: Context, frame: Frame, kind: Saying) -> list[Argument]:
    """The arguments that are a message. One after a preposition is a topic: "spoke of leaving"."""
    return [
        a
        for a in frame.arguments
        if (is_numbered(a.role) or a.role.endswith("DSP"))
        and not (a.role.endswith("ARG0") or a.role.startswith("R-"))
        and context.is_clause(a)
        and (kind is Saying.CHARGES or not _is_topic(context, a))
        and (
            kind is not Saying.STATEMENTS or (a.role in _CONTENT and _has_subject(context, a.head))
        )
    ]


def _is_topic(context: Context, clause: Argument) -> bool:
    start = clause.start
    return (
        context.tags[start] == "IN"
        and context.heads[start] == clause.head
        and not _has_subject(context, clause.head)
    )


def _is_direct(context: Context, clause: Argument) -> bool:
    """Whether no preposition leads to it, as one does in "questions over why it failed"."""
    start = clause.start
    return context.tags[start] != "IN" or context.words[start] in context.grammar.complementizers


def _has_subject(context: Context, verb: int | None) -> bool:
    return verb is not None and bool(context.dependents(verb, *SUBJECTS))


def _has_conjunct(context: Context, clause: Argument, sayings: Collection[int]) -> bool:
    """As in "she said it rained, but nobody left", where the model ends the report too early."""
    after = clause.end + (context.words[clause.end : clause.end + 1] == [","])
    if after == len(context.words) or context.relations[after] != "cc":
        return False
    conjunct = context.heads[after]
    return (
        conjunct not in sayings
        and _has_subject(context, conjunct)
        and _has_subject(context, clause.head)
        and _is_direct(context, clause)
        and not context.dependents(conjunct, "ccomp")
    )


def _is_tag(context: Context, frame: Frame, first: int, last: int) -> bool:
    """Whether the verb and its speaker follow what is said, or interrupt it: ", she said"."""
    verb, words = frame.predicate, context.words
    if first == 0 or words[first - 1] not in _SETTING_OFF or context.relations[verb] == "acl":
        return False
    if any(argument.role.startswith("R-") for argument in frame.arguments):
        return False
    pauses = words[last : last + 1] == [","]
    if words[last : last + 1] == [":"] or (pauses and "``" in context.tags[last + 1 : last + 2]):
        return False  # it introduces what is said
    if content := next((a for a in frame.arguments if a.role in _CONTENT), None):
        interrupts = pauses and words[first - 1] == "," and frame.form == "active"
        return content.end <= first or interrupts
    if any(context.relations[word] == "root" for word in context.predicates_in(first, verb)):
        return False  # the verb is joined to another, and what precedes belongs to both
    is_closed = last == len(words) or not words[last].isalnum()
    return (
        context.relations[verb] == "parataxis"
        or any(word < first for word in context.dependents(verb, "ccomp"))
        or (is_closed and frame.form == "active" and context.tags[verb] != "VBG")
    )


def _goes_on(context: Context, comma: int, verb: int) -> bool:
    """Whether the words after a tag go on with what is said, and not with the tag itself."""
    return context.words[comma] in _SETTING_OFF and not any(
        word > comma and not _has_subject(context, word)
        for word in context.dependents(verb, "advcl", "conj")
    )


def _stretch(
    context: Context, word: int, quotations: Sequence[Quotation], reports: Sequence[Report]
) -> Run:
    """The words around one, up to a colon or a semicolon, and within its quotation or report."""
    around = [(q.start, q.end) for q in quotations if q.holds(word)]
    start, end = around[-1] if around else (0, len(context.words))
    start = max([start, *(r.start for r in reports if r.start <= word < r.end)])
    stops = [
        place
        for place in range(start, end)
        if context.words[place] in _STOPS
        and not any(q.holds(place) and not q.holds(word) for q in quotations)
    ]
    return (
        max([start, *(stop + 1 for stop in stops if stop < word)]),
        min([end, *(stop for stop in stops if stop > word)]),
    )


def _sourced(
    context: Context, quotations: Sequence[Quotation], others: Sequence[Report]
) -> Iterator[Report]:
    """What stands around "according to the police". As a manner, that phrase names no speaker."""
    words, sources = context.words, context.grammar.source_phrases
    if not any(map(context.vocabulary.issuperset, sources)):
        return
    arguments = {a.start: (frame, a) for frame, a in context.arguments() if not is_numbered(a.role)}
    for place in range(len(words)):
        if (name := phrase_end(words, place, sources)) is None or name == len(words):
            continue
        start, end = _stretch(context, place, quotations, others)
        is_set_off = place > start and words[place - 1] in _SETTING_OFF
        leads = place == start
        if place in arguments and name < arguments[place][1].end:
            frame, argument = arguments[place]
            name_end, leads = argument.end, place < frame.predicate
            if not context.grammar.sources_can_be_criteria:
                is_set_off |= not leads and argument.role == "ARGM-ADV"
            elif argument.role == "ARGM-MNR":
                continue
        else:
            name_end = next(
                (w for w in range(name + 1, end) if words[w] == ","), max(end, name + 1)
            )
        speaker = _source(context, name, name_end)
        if speaker is None:
            continue
        if is_set_off:
            yield Report(speaker, start, place)
        if leads or (is_set_off and "cc" not in context.relations[name_end : name_end + 2]):
            yield Report(speaker, name_end, end)


def _source(context: Context, start: int, end: int) -> Run | None:
    """In "según dijo la policía", the phrase introduces a verb and its speaker."""
    for word in context.predicates_in(start, end):
        is_head = not start <= context.heads[word] < end
        if is_head and word_class(context.tags[word]) == "verb":
            return speaker_of(context, context.frames[word])
    return trimmed(context, start, end)
