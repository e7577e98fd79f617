"""A parse and roles in AnCora's terms, put in those that the rules read: UD's and PropBank's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from srl_plugins.corpus import Argument, Frame
from srl_plugins.corpus.sentence import Syntax
from srl_plugins.lexicon.word_forms import word_set

# Every sentence has one of these. `cc` and `conj` are UD's names too, with other meanings.
_OWN_RELATIONS = word_set("sentence f spec suj")
_RELATIONS = {
    "sentence": "root",
    "f": "punct",
    "suj": "nsubj",
    "ci": "iobj",
    "v": "aux",
    "mod": "advmod",
    "neg": "advmod",
    "sadv": "advmod",
    "r": "advmod",
    "sn": "appos",
}
_COORDINATORS = word_set("y e o u ni pero sino")
_RELATIVES = word_set("que quien quienes cual cuales")
_SET_OFF = frozenset(",.-–—―")
_VERB_FORM = re.compile(
    r"(?P<VB>[aeiáéí]r(?:[mts]e|n?os|l[aeo]s?)*)$|(?P<VBD>[óí]|[^r]é|[ai]ste(?:is)?|ron|dij[eo])$"
)


def is_ancora(syntax: Syntax) -> bool:
    return not _OWN_RELATIONS.isdisjoint(syntax.relations)


def universal_syntax(words: Sequence[str], syntax: Syntax) -> Syntax:
    """Takes a tree with content heads. A relation that no rule asks for becomes `dep`."""
    relations = [_relation(word.lower(), place, syntax) for place, word in enumerate(words)]
    heads = list(syntax.heads)
    for link in (place for place, relation in enumerate(relations) if relation == "cc"):
        # AnCora's conjunction hangs on the first conjunct, and UD's on the one that follows it.
        first = heads[link]
        siblings = [w for w, head in enumerate(syntax.heads) if head == first and w > first]
        last = next((w for w in siblings if w > link and relations[w] != "punct"), None)
        if link < first or last is None:
            continue
        heads[link], relations[last] = last, "conj"
        for word in siblings:
            is_alike = syntax.relations[word] == syntax.relations[last]
            if word < link and is_alike and _follows_comma(word, words, syntax):
                relations[word] = "conj"
    return Syntax(list(map(_penn_tag, map(str.lower, words), syntax.tags)), heads, relations)


def _penn_tag(word: str, tag: str) -> str:
    """The rules ask for Penn's tags of dashes, relative pronouns, infinitives and past forms."""
    if word == "-":  # AnCora splits no compound at its hyphen
        return ":"
    if tag == "PRON" and word in _RELATIVES:
        return "WP"
    if tag == "VERB" and (form := _VERB_FORM.search(word)):
        return str(form.lastgroup)
    return tag


def propbank_frame(words: Sequence[str], frame: Frame, syntax: Syntax) -> Frame:
    """Its arguments lose the marks at their edges, and a relative pronoun's role gets `R-`."""

    def converted(argument: Argument) -> Argument:
        start, end, role = argument.start, argument.end, argument.role
        while end - start > 1 and words[start] in _SET_OFF:
            start += 1
        while end - start > 1 and words[end - 1] in _SET_OFF:
            end -= 1
        if syntax.tags[end - 1] == "WP":
            role = f"R-{role}"
        return replace(argument, start=start, end=end, role=role)

    return replace(frame, arguments=tuple(map(converted, frame.arguments)))


def _relation(word: str, place: int, syntax: Syntax) -> str:
    name, tag, head_tag = (
        syntax.relations[place],
        syntax.tags[place],
        syntax.tags[syntax.heads[place]],
    )
    if name in _RELATIONS:
        return _RELATIONS[name]
    if name == "mwe":
        return "fixed" if head_tag in ("ADP", "CONJ") else "flat"
    if name == "conj" and word in _COORDINATORS:
        return "cc"
    if name in ("conj", "prep"):
        return "mark" if head_tag == "VERB" else "case"
    if tag == "ADV":
        return "advmod"
    if name in ("spec", "d", "z"):
        return "nummod" if tag == "NUM" else "det"
    if head_tag == "VERB":
        clauses = {"cd": "ccomp", "cc": "advcl"}
        return (clauses if tag == "VERB" else {"cd": "obj", "cc": "obl"}).get(name, "dep")
    return {"VERB": "acl", "ADJ": "amod"}.get(tag, "nmod")


def _follows_comma(word: int, words: Sequence[str], syntax: Syntax) -> bool:
    """Whether a comma stands before the word and the dependents that lead up to it."""
    start = word
    while start and syntax.heads[start - 1] == word and words[start - 1] != ",":
        start -= 1
    return words[start - 1] == ","
