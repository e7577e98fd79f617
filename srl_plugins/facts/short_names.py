"""The words of an argument that an analyst would group by."""

from srl_plugins.corpus import Argument
from srl_plugins.facts.context import PROPER_NOUNS, SUBJECTS, Context, Run

_SEPARATORS = (",", ";", "/")
_NAME_PARTS = ("compound", "flat", "flat:name", "flat:foreign", "goeswith")
_HYPHENS = ("-", "‐", "‑")


def short_name(context: Context, argument: Argument) -> list[Run]:
    """Runs of words: the head with the rest of its name or compound, and coordinated heads.

    Between two coordinated heads comes their comma or conjunction, as a run of its own.
    """
    assert argument.head is not None
    runs = [_name_around(context, argument.head, argument.start, argument.end)]
    heads = [argument.head] if "conj" in context.relations[argument.head : argument.end] else []
    for head in heads:
        for word in context.dependents(head, "conj"):
            if not runs[-1][1] <= word < argument.end or context.dependents(word, *SUBJECTS):
                continue
            free = runs[-1][1]
            name = _name_around(context, word, free, argument.end)
            runs += [*_conjunction(context, word, free, name[0]), name]
            heads.append(word)
    return runs


def _conjunction(context: Context, conjunct: int, start: int, end: int) -> list[Run]:
    """The conjunction that leads to a conjunct, or else a comma, between `start` and `end`."""
    for word in context.dependents(conjunct, "cc"):
        if start <= word < end:
            return [(word, min(end, max([word, *context.dependents(word, "fixed")]) + 1))]
    marks = [word for word in range(start, end) if context.words[word] in _SEPARATORS]
    return [(word, word + 1) for word in marks[-1:]]


def _name_around(context: Context, head: int, start: int, end: int) -> Run:
    """The run around `head`, within `start` and `end`."""
    parts = [head]
    for part in parts:
        for word in context.dependents(part):
            is_inside = start <= word < end and word != head
            if is_inside and _is_part_of_name(context, word, part, part != head):
                parts.append(word)
    first, last = min(parts), max(parts)
    words, tags = context.words, context.tags
    while last + 1 < end and tags[last] in PROPER_NOUNS and tags[last + 1] in PROPER_NOUNS:
        last += 1  # the parser can lose the name after a title
    while first - 2 >= start and words[first - 1] in _HYPHENS and context.tags[first - 1] != ":":
        first -= 2
    while last + 2 < end and words[last + 1] in _HYPHENS and context.tags[last + 1] == "HYPH":
        last += 2
    return first, last + 1


def _is_part_of_name(context: Context, word: int, head: int, head_is_modifier: bool) -> bool:
    """Whether a word is part of the name or compound of the word that it hangs on."""
    relation, tags = context.relations[word], context.tags
    if relation in _NAME_PARTS:
        return True
    if relation == "appos":  # a title and its name, with no comma between them
        return (
            word > head
            and tags[word] in PROPER_NOUNS
            and all(tag in PROPER_NOUNS for tag in tags[head + 1 : word])
        )
    if relation == "det":  # "no one"
        return context.words[word] in context.grammar.negative_quantifiers and (
            f"{context.words[word]}-{context.words[head]}" in context.grammar.negative_quantifiers
        )
    if relation == "nummod":  # "$ 5", "Apollo 11"
        return not context.words[head].isalnum() or (
            word == head + 1 and _is_capitalised(context, head)
        )
    if (
        relation == "amod" and head_is_modifier and tags[head] not in PROPER_NOUNS
    ):  # "legal aid fund"
        return True
    if not (tags[head] in PROPER_NOUNS and _is_capitalised(context, word)):
        return False
    if relation == "amod":  # a sentence's first word has a capital anyway
        return tags[word] in PROPER_NOUNS or any(map(str.isalnum, context.words[:word]))
    links = context.dependents(word, "case")
    return (
        relation == "nmod"
        and links == [head + 1]
        and context.words[head + 1] in context.grammar.name_links
    )


def _is_capitalised(context: Context, word: int) -> bool:
    return context.written[word][:1].isupper()
