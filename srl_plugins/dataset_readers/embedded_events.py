"""Training sentences in which an event that happened is put under a verb such as *deny* or *fail*.

Rated corpora have few of these verbs, although they decide whether the event still counts as a
fact. The ratings here are model-labelled, after the factive and implicative verbs of Kiparsky and
Kiparsky 1970 and Karttunen 1971.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from srl_plugins.corpus import Argument, Frame, Sentence, Tree
from srl_plugins.corpus.editing import edited
from srl_plugins.corpus.formats.syntax_columns import tags
from srl_plugins.lexicon.word_forms import lemmatize

_SHARE_AS_CLAUSES = 0.6
_LONGEST = 25
_SURE = 0.85
# What these attach to the main verb may or may not share its fate.
_OTHER_CLAUSES = ("conj", "parataxis", "advcl", "ccomp", "xcomp", "discourse", "cc")


class _Embedder(NamedTuple):
    """Words that end in a verb and its link, and the probability that the event then happened."""

    words: Sequence[str]
    roleset: str
    happened: float
    roles: Sequence[str] = ("ARG0", "ARG1")


def _embedders(happened: float, table: str) -> list[_Embedder]:
    """From entries such as `failed to fail.01 ARG1 ARG2`, with commas between them."""
    found = []
    for entry in map(str.split, table.split(",")):
        at = next(place for place, part in enumerate(entry) if "." in part)
        found.append(
            _Embedder(entry[:at], entry[at], happened, entry[at + 1 :] or ("ARG0", "ARG1"))
        )
    return found


_OF_CLAUSES = [
    *_embedders(
        0.1,
        """denied that deny.01, doubted that doubt.01, pretended that pretend.01,
        disputed that dispute.01 ARG0 ARG2, dreamed that dream.01, imagined that imagine.01""",
    ),
    *_embedders(
        0.3,
        """hoped that hope.01, feared that fear.01, wondered whether wonder.01, asked if ask.01,
        never believed that believe.01, never proved that prove.01""",
    ),
    *_embedders(
        0.95,
        """admitted that admit.01, confirmed that confirm.01, knew that know.01,
        realized that realize.01, regretted that regret.01, discovered that discover.01,
        forgot that forget.01, revealed that reveal.01, never knew that know.01,
        never noticed that notice.01""",
    ),
]
_OF_INFINITIVES = [
    *_embedders(
        0.05,
        """refused to refuse.01, failed to fail.01 ARG1 ARG2, forgot to forget.01,
        declined to decline.02, pretended to pretend.01, neglected to neglect.01,
        never managed to manage.02, never bothered to bother.02""",
    ),
    *_embedders(
        0.25,
        """planned to plan.01, wanted to want.01, hoped to hope.01, threatened to threaten.01,
        promised to promise.01 ARG0 ARG2, intended to intend.01, offered to offer.01,
        attempted to attempt.01""",
    ),
    *_embedders(
        0.95,
        """managed to manage.02, remembered to remember.01, bothered to bother.02,
        continued to continue.01, never failed to fail.01 ARG1 ARG2""",
    ),
]
_SPEAKERS = ("He", "She", "They", "We", "The company", "The minister", "The police", "My sister")
# A new word's tag and relation, if it is neither the verb nor a speaker's noun.
_SYNTAX = {
    **dict.fromkeys(("He", "She", "They", "We"), ("PRP", "nsubj")),
    **dict.fromkeys(("that", "whether", "if"), ("IN", "mark")),
    "The": ("DT", "det"),
    "My": ("PRP$", "nmod:poss"),
    "never": ("RB", "advmod"),
    "to": ("TO", "mark"),
}


def with_embedded_event(sentence: Sentence) -> Sentence | None:
    """From "Ann sold it", such as "He denied that Ann sold it" or "Ann failed to sell it".

    It needs a short rated statement with Penn tags and a UD tree, whose only main verb happened.
    For any other sentence, and at random for some of those, the result is None.
    """
    random = Random(" ".join(["embedded", *sentence.words]))
    if (event := _main_event(sentence)) is None:
        return None
    verb, words, known = event.predicate, list(sentence.words), tags(sentence)
    lemma = lemmatize(words[verb], "en")
    is_sure = (event.roleset or "").startswith(lemma)  # "saw" and "found" have two lemmas each
    if is_sure and known[verb] == "VBD" and Argument(0, verb, "ARG0") in event.arguments:
        words[verb], known[verb] = lemma, "VB"
        bare = replace(sentence, words=tuple(words), tags=tuple(known), source=None)
        return _embedded(bare, verb, [], random.choice(_OF_INFINITIVES))
    if random.random() >= _SHARE_AS_CLAUSES:
        return None
    if words[0] != "I" and not (known[0] or "").startswith("NNP"):
        words[0] = words[0].lower()
    clause = replace(sentence, words=tuple(words))
    return _embedded(clause, verb, random.choice(_SPEAKERS).split(), random.choice(_OF_CLAUSES))


def _main_event(sentence: Sentence) -> Frame | None:
    tree, words = sentence.tree, sentence.words
    is_plain = words[-1] == "." and len(words) <= _LONGEST and '"' not in words
    if not (tree and is_plain and sentence.rated and tags(sentence)) or sentence.partial:
        return None
    root = tree.heads.index(0)
    arcs = zip(tree.heads, tree.relations, strict=True)
    below = {relation.partition(":")[0] for head, relation in arcs if head == root + 1}
    event = next((frame for frame in sentence.labelled_frames if frame.predicate == root), None)
    if event is None or "nsubj" not in below or below.intersection(_OTHER_CLAUSES):
        return None
    if any(
        span.start < root < span.end for frame in sentence.frames or () for span in frame.pieces
    ):
        return None
    return event if (event.factual_score or 0) >= _SURE else None


def _embedded(sentence: Sentence, event: int, speaker: list[str], embedder: _Embedder) -> Sentence:
    """The new words go before the sentence if there is a speaker, and else before the event."""
    at, added = 0 if speaker else event, [*speaker, *embedder.words]
    longer = edited(sentence, [*range(at), *added, *range(at, len(sentence.words))])
    subject_end, link = at + len(speaker), at + len(added) - 1
    verb, event = link - 1, event + len(added)
    subject_role, clause_role = embedder.roles
    arguments = (
        Argument(0, subject_end, subject_role),
        *(Argument(word, word + 1, "ARGM-NEG") for word in range(subject_end, verb)),
        Argument(link, len(longer.words) - 1, clause_role),
    )
    frames = [Frame(verb, arguments, embedder.roleset, factual_score=float(verb == subject_end))]
    for frame in longer.frames or ():
        is_event = frame.predicate == event
        frames.append(replace(frame, factual_score=embedder.happened) if is_event else frame)
    known, tree = _new_syntax(longer, range(at, link + 1), event, "ccomp" if speaker else "xcomp")
    frames.sort(key=lambda frame: frame.predicate)
    return replace(longer, frames=tuple(frames), tags=known, tree=tree)


def _new_syntax(
    sentence: Sentence, added: range, event: int, relation: str
) -> tuple[tuple[str | None, ...], Tree]:
    """The tags and tree in which the last but one of the `added` words is the main verb."""
    assert sentence.tree is not None
    known, verb = list(sentence.tags), added[-2]
    heads, relations = list(sentence.tree.heads), list(sentence.tree.relations)
    for word in [*range(added.start), len(heads) - 1]:  # a subject before them, and the full stop
        if heads[word] == event + 1:
            heads[word] = verb + 1
    for word in added:
        known[word], relations[word] = _SYNTAX.get(sentence.words[word], ("NN", "nsubj"))
        head = {"det": word + 1, "nmod:poss": word + 1, "mark": event}.get(relations[word], verb)
        heads[word] = head + 1
    known[verb], heads[verb], relations[verb] = "VBD", 0, "root"
    heads[event], relations[event] = verb + 1, relation
    return tuple(known), Tree(tuple(heads), tuple(relations))
