"""English's closed classes, as PropBank's corpora split words: `won't` is `wo` and `n't`."""

from srl_plugins.facts.grammar import Grammar, phrases

_MODAL_FORMS = {
    "can": "can ca cannot can't cant",
    "could": "could couldn't",
    "may": "may",
    "might": "might",
    "must": "must mustn't",
    "shall": "shall sha shan't",
    "should": "should shouldn't",
    "will": "will wo 'll ll won't wont",
    "would": "would 'd d wouldn't",
    "ought": "ought",
}

ENGLISH = Grammar(
    modals={form: modal for modal, forms in _MODAL_FORMS.items() for form in forms.split()},
    negative_adverbs=phrases("not, n't, never, no longer"),
    negative_quantifiers=frozenset(
        ["no", "none", "nobody", "noone", "no-one", "nothing", "nowhere", "neither"]
    ),
    negative_links=frozenset(["neither", "nor", "without"]),
    not_denials=phrases(
        """no fewer than, no less, no more than, no sooner, no matter, no ., none other than,
        none but, nobody but, no one but, nothing but, nothing except, nothing less than,
        nothing more than, nothing short of, not only, n't only, not just, n't just,
        not merely"""
    ),
    approximators=frozenset(["almost", "nearly"]),
    source_phrases=phrases("according to, in the words of"),
    name_links=frozenset(["of", "for"]),
    complementizers=frozenset(["that"]),
    citing_conjunctions=frozenset(["as"]),
    interlocutors=frozenset(["i", "me", "we", "us", "'s", "you"]),
    third_persons=frozenset(["he", "she", "they"]),
    person_endings=("er", "ers", "or", "ors", "ist", "ists", "ian", "ians", "man", "men"),
)
