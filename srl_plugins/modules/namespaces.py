"""The vocabulary namespaces that hold what the training corpus taught.

The `_labels` ending keeps AllenNLP from adding padding and unknown entries. Each namespace lists
its most frequent entry first.
"""

from allennlp.data import Vocabulary

ROLES = "role_labels"
RELATIONS = "relation_labels"
TAGS = "tag_labels"
CONSTITUENTS = "constituent_labels"
WORD_ROLESETS = "word_roleset_labels"
CONVENTIONS = "convention_labels"
PARSED_TEXT = "parsed_text_labels"


def relations(treebank: str | None) -> str:
    return f"{treebank}_{RELATIONS}" if treebank else RELATIONS


def treebanks(vocab: Vocabulary) -> list[str]:
    """The names of the treebanks that have relations of their own."""
    names = vocab.get_namespaces()
    return sorted(n.removesuffix(f"_{RELATIONS}") for n in names if n.endswith(f"_{RELATIONS}"))


def entries(vocab: Vocabulary, namespace: str) -> list[str]:
    # Asking for a namespace creates it, and AllenNLP cannot save an empty one.
    if namespace not in vocab.get_namespaces():
        return []
    by_index = vocab.get_index_to_token_vocabulary(namespace)
    return [by_index[index] for index in range(len(by_index))]
