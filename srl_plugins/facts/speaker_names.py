"""The words that name a speaker."""

from srl_plugins.corpus import Frame
from srl_plugins.facts.context import PROPER_NOUNS, Context, Run

_AGENT = "ARG0"
_RELATIVE_OR_PARTICIPLE = ("WP", "WP$", "WDT", "VBN", "VBG")


def speaker_of(context: Context, frame: Frame) -> Run | None:
    """The agent of a frame, or else its subject, without the clauses that describe it."""
    verb = frame.predicate
    roles = {argument.role: argument for argument in reversed(frame.arguments)}
    agent = roles.get(_AGENT)
    if frame.form == "passive":
        # In "Asked why, she said", the subject is not who asked.
        if not agent or (agent.head is not None and context.relations[agent.head] == "nsubj"):
            return None
    elif not agent and (pronoun := roles.get("R-" + _AGENT)):
        noun = context.heads[verb]
        return (noun, noun + 1) if noun < pronoun.start else (pronoun.start, pronoun.end)
    elif frame.pos == "verb":
        # The model often gives a subject that follows its verb another role, or none.
        for subject in context.dependents(verb, "nsubj"):
            if not agent or agent.end <= verb < subject:
                start, end = context.phrase(subject)
                if not start <= verb < end:
                    return trimmed(context, start, end)
    return trimmed(context, agent.start, agent.end) if agent else None


def trimmed(context: Context, start: int, end: int) -> Run:
    """Without a passive's "by", a possessive's ending, and a clause after a comma."""
    words, tags = context.words, context.tags
    if end - start > 1 and context.relations[start] == "case":
        start += 1
    for word in range(start + 1, end - 1):
        if words[word] in (",", "(") and tags[word + 1] in _RELATIVE_OR_PARTICIPLE:
            end = word
            break
    while end - start > 1 and tags[end - 1] in ("POS", ",", "."):
        end -= 1
    return start, end


def is_person(context: Context, speaker: Run) -> bool:
    """Whether it is a name, a personal pronoun or a noun such as "researchers"."""
    start, end = speaker
    head = next((w for w in range(start, end) if not start <= context.heads[w] < end), end - 1)
    word, grammar = context.words[head], context.grammar
    return (
        context.tags[head] in PROPER_NOUNS
        or word in grammar.third_persons
        or word in grammar.interlocutors
        or word.endswith(grammar.person_endings)
    )


def main_person(context: Context) -> Run | None:
    """The sentence's subject, if it is a pronoun such as "she", or a name without an article."""
    tags, relations = context.tags, context.relations
    for word, relation in enumerate(relations):
        if relation in ("nsubj", "nsubj:pass") and relations[context.heads[word]] == "root":
            if tags[word] not in PROPER_NOUNS:
                is_pronoun = context.words[word] in context.grammar.third_persons
                return (word, word + 1) if is_pronoun else None
            start, end = word, word + 1
            while start and tags[start - 1] in PROPER_NOUNS:
                start -= 1
            while end < len(tags) and tags[end] in PROPER_NOUNS:
                end += 1
            return None if start and relations[start - 1] == "det" else (start, end)
    return None
