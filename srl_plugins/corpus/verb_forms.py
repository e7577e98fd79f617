"""A verb's voice, and whether it is an auxiliary, as a Universal Dependencies tree shows them."""

from collections.abc import Sequence

from srl_plugins.corpus.sentence import Tree

VERB_FORMS = ("active", "passive", "auxiliary")

_PAST_PARTICIPLE = "VBN"


def verb_form(word: int, tree: Tree, tags: Sequence[str | None]) -> str:
    """One of `VERB_FORMS`.

    A verb is passive if it has a passive subject or auxiliary. So is a past participle that is no
    part of a perfect, as in "a letter written by hand". Joined participles share their voice.
    """
    relation = tree.relations[word]
    if relation.startswith("aux"):
        return "auxiliary"
    below = [own for head, own in zip(tree.heads, tree.relations, strict=True) if head == word + 1]
    if any(own.endswith("pass") for own in below):
        return "passive"
    if not tags or tags[word] != _PAST_PARTICIPLE or relation == "cop" or "aux" in below:
        return "active"
    head = tree.heads[word] - 1
    if relation == "conj" and head >= 0 and tags[head] == _PAST_PARTICIPLE:
        return verb_form(head, tree, tags)
    return "passive"
