"""The field that carries a whole `Sentence` to the model."""

from allennlp.data import Instance
from allennlp.data.fields import MetadataField

from srl_plugins.corpus import Sentence
from srl_plugins.corpus.formats.syntax_columns import constituents, tags
from srl_plugins.corpus.overlap import fingerprint
from srl_plugins.corpus.sentence import span_labels
from srl_plugins.lexicon.corpus_lexicon import lexicon_entry
from srl_plugins.modules import namespaces
from srl_plugins.text.conventions import convention_evidence

SENTENCE_FIELD = "sentences"


class SentenceField(MetadataField):
    """Adds a sentence's labels to the vocabulary, and leaves them as strings.

    Models look the strings up, so a label that training never saw is a miss and not an error.
    """

    __slots__ = ()

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence: Sentence = self.metadata
        for frame in sentence.labelled_frames:
            for label in span_labels(frame).values():
                counter[namespaces.ROLES][label] += 1
            # The order of a word's rolesets is that of their frequency in annotated running text.
            if frame.roleset and not (frame.is_example or frame.beliefs):
                entry = lexicon_entry(sentence.words[frame.predicate], frame.roleset)
                counter[namespaces.WORD_ROLESETS][entry] += 1
        for relation in sentence.tree.relations if sentence.tree else ():
            counter[namespaces.RELATIONS][relation] += 1
        for tag in filter(None, tags(sentence)):
            counter[namespaces.TAGS][tag] += 1
        for phrase in constituents(sentence):
            counter[namespaces.CONSTITUENTS][phrase.role] += 1
        for vote in convention_evidence(sentence.words):
            counter[namespaces.CONVENTIONS][vote] += 1
        if sentence.source and sentence.source.short_roles:
            counter[namespaces.CONVENTIONS]["roles=short"] += 1


class TreeField(SentenceField):
    """A treebank's sentence. Its fingerprint enters the vocabulary, to show what a parser saw."""

    __slots__ = ("treebank",)

    def __init__(self, sentence: Sentence, treebank: str | None) -> None:
        super().__init__(sentence)
        self.treebank = treebank

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence: Sentence = self.metadata
        counter[namespaces.PARSED_TEXT][fingerprint(sentence)] += 1
        for relation in sentence.tree.relations if sentence.tree else ():
            counter[namespaces.relations(self.treebank)][relation] += 1


def sentence_of(instance: Instance) -> Sentence:
    """The sentence that one of our readers put into an instance."""
    field = instance[SENTENCE_FIELD]
    assert isinstance(field, SentenceField)
    return field.metadata
