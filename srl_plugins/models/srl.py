"""What dependency and span models share: predicates, one encoder pass, and rolesets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Optional, Self

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from allennlp.training.metrics import Metric
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.packing import stored_files
from srl_plugins.corpus import Argument, Frame, Sentence
from srl_plugins.corpus.roles import long_role
from srl_plugins.corpus.sentence import verb_pieces
from srl_plugins.corpus.thematic_roles import ThematicRoles
from srl_plugins.corpus.verb_forms import VERB_FORMS
from srl_plugins.lexicon.word_forms import WORD_CLASSES
from srl_plugins.metrics.base import SentenceMetric
from srl_plugins.metrics.factuality import FactualityMetric
from srl_plugins.metrics.null_labels import ArgumentRatio
from srl_plugins.metrics.predicates import PredicateMetric, RolesetMetric
from srl_plugins.models.base import Batch, SentenceModel
from srl_plugins.models.held import HeldModel
from srl_plugins.modules import namespaces
from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.heads.factuality import FactualityHead
from srl_plugins.modules.heads.predicate_finder import PredicateFinder
from srl_plugins.modules.heads.roleset_chooser import Choice, RolesetChooser, RolesetScores
from srl_plugins.modules.heads.tagger import Tagger
from srl_plugins.modules.heads.verb_form_classifier import VerbFormClassifier
from srl_plugins.modules.heads.word_features import WordFeatures
from srl_plugins.structures.predicates import Predicates, position_flags
from srl_plugins.structures.transfers import LazyList, fetch_later, tensor_on, to_host, to_lists
from srl_plugins.text.conventions import Conventions

NULL_LABEL = 0

# Pairs scored at a time, which bounds the memory that a long sentence needs for prediction.
PAIRS_AT_A_TIME = 50_000
# A GPU has the memory for more, and waits for each part.
_GPU_PAIRS_AT_A_TIME = 500_000


@dataclass
class Encoded:
    """A batch after the encoder.

    Attributes:
        states: (batch, words, dim).
        predicates: the N predicates to label.
        predicate_scores: (N,) probabilities; 1 for a given predicate.
        predicate_terms: (N,) a predicate beam's scores, which are added to those of the roles.
        gold: for each predicate, its gold frame if it has one. Empty in an unsupervised pass.
        candidates: (N, words), if only some words can be a predicate's arguments.
        rolesets: each predicate's; in training the gold one.
        beliefs: each predicate's likely arguments, if the pass teaches and the method has them.
        arcs: (batch, words, words) head probabilities, if the method's spans can have heads.
        syntax: (batch, 3, words) each word's likeliest tag, head and relation, likewise.
        roleset_rows: (N,) the rolesets' places in the chooser's lexicon, if a GPU has chosen them.
        roleset_scores: what the rolesets were chosen from.
    """

    states: Tensor
    predicates: Predicates
    predicate_scores: Tensor
    predicate_terms: Optional[Tensor] = None
    gold: list[Optional[Frame]] = field(default_factory=list)
    candidates: Optional[Tensor] = None
    rolesets: Sequence[Choice] = field(default_factory=list)
    beliefs: list[list[Argument]] = field(default_factory=list)
    arcs: Optional[Tensor] = None
    syntax: Optional[Tensor] = None
    roleset_rows: Optional[Tensor] = None
    roleset_scores: Optional[RolesetScores] = None

    def predicate_parts(self, pairs_each: int) -> Iterator[Predicates]:
        """The predicates, as many at a time as there is memory to score."""
        pairs = PAIRS_AT_A_TIME if self.states.is_cpu else _GPU_PAIRS_AT_A_TIME
        return self.predicates.split(max(1, pairs // pairs_each))

    def verb_words(self, index: int) -> tuple[int, ...]:
        """The particles of a predicate with a phrasal roleset, which belong to no argument."""
        roleset, _, companions = self.rolesets[index]
        return companions if companions and "_" in (roleset or "") else ()


class SrlModel(SentenceModel):
    """Finds predicates, encodes each sentence once for all of them, and chooses their rolesets.

    Subclasses implement `find_arguments`.

    Args:
        encoder: its `input_dim` is filled in.
        predicate_flag_dim: size of the embedding of "this word is a predicate"; 0 for none.
        input_dropout: on the encoder's input.
        language: an ISO 639-1 code, for lemmas and for splitting raw text.
        end_to_end: evaluation finds the predicates, instead of taking the corpus's.
        metrics: more to report, such as `srl_distance` and `srl_relative_distance`.
        tagger: learns the corpus's part-of-speech tags, and gives each frame its `pos`.
        verb_forms: learns from the tags and UD trees which verbs are passive or auxiliaries.
        factuality: learns from the reader's ratings whether each verb's event happened.
        flag_found_predicates: the flags mark the predicates that the model finds, beside the given
            ones. A frame then hardly depends on which others are asked for.
        predicate_finder: the keys of `PredicateFinder`; null if a predicate beam takes its place.
        roleset_chooser: by default of the type `srl_corpus`.
        word_features: the encoder also reads lemmas and tags; the keys of `WordFeatures`.
        thematic_roles: the file of roles' meanings that `srl-prepare ancora` writes. The archive
            keeps a copy.
    """

    default_predictor = "srl_frames"
    predictor_aliases: ClassVar = dict.fromkeys(
        ["semantic_role_labeling", "semantic-role-labeling"], "srl_verb_frames"
    )
    needs_tree = False
    labels_spans = False
    unique_core_roles = False

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[Seq2SeqEncoder],
        predicate_finder: Optional[Lazy[PredicateFinder]] = Lazy(PredicateFinder),
        roleset_chooser: Lazy[RolesetChooser] = Lazy(RolesetChooser),
        predicate_flag_dim: int = 20,
        input_dropout: float = 0.1,
        language: str = "en",
        end_to_end: bool = False,
        metrics: Optional[list[Lazy[Metric]]] = None,
        tagger: Optional[Lazy[Tagger]] = None,
        verb_forms: Optional[Lazy[VerbFormClassifier]] = None,
        flag_found_predicates: bool = False,
        word_features: Optional[Lazy[WordFeatures]] = None,
        factuality: Optional[Lazy[FactualityHead]] = None,
        thematic_roles: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.held_models: list[HeldModel] = []
        self.language = language
        votes = namespaces.entries(vocab, namespaces.CONVENTIONS)
        self.conventions = Conventions.from_votes(votes, language)
        self.end_to_end = end_to_end
        self.labels = ["", *map(_respelt, namespaces.entries(vocab, namespaces.ROLES))]
        if len(self.labels) == 1:
            raise ConfigurationError("The training data has no arguments to learn from.")
        self.label_ids = {label: index for index, label in enumerate(self.labels)}

        self.predicate_finder = (
            predicate_finder.construct(input_dim=self.get_embedded_dim())
            if predicate_finder
            else None
        )
        self.predicate_flags = nn.Embedding(2, predicate_flag_dim) if predicate_flag_dim else None
        self.input_dropout = Dropout(input_dropout)
        dim = self.build_input_layers() + predicate_flag_dim
        self.word_features = None
        if word_features:
            self.word_features = word_features.construct(
                vocab=vocab, input_dim=self.get_embedded_dim(), language=language
            )
            dim += self.word_features.get_output_dim()
        self.encoder = encoder.construct(input_dim=dim)
        self.roleset_chooser = roleset_chooser.construct(
            vocab=vocab,
            input_dim=self.encoder.get_output_dim(),
            language=language,
            serialization_dir=self.serialization_dir,
        )
        dim = self.encoder.get_output_dim()
        self.tagger = tagger.construct(vocab=vocab, input_dim=dim) if tagger else None
        if verb_forms and not tagger:
            raise ConfigurationError("verb_forms needs a tagger.")
        self.verb_forms = verb_forms.construct(input_dim=dim) if verb_forms else None
        self.thematic_roles = None
        if thematic_roles:
            self.thematic_roles = _stored_thematic_roles(thematic_roles, self.serialization_dir)
        self._flag_found = flag_found_predicates
        self.predicate_metric = PredicateMetric()
        self.sentence_metrics += [RolesetMetric(), ArgumentRatio()]
        self.factuality = None
        if factuality:
            self.factuality = factuality.construct(input_dim=dim + self.get_embedded_dim())
            self.sentence_metrics.append(FactualityMetric())
        for lazy_metric in metrics or ():
            metric = lazy_metric.construct(spans=self.labels_spans)
            if not isinstance(metric, SentenceMetric):
                raise ConfigurationError(f"{type(metric).__name__} cannot score sentences.")
            self.sentence_metrics.append(metric)

    def _apply(self, *args: Any, **kwargs: Any) -> Self:
        """Held models are no submodules, but follow this one to its device."""
        super()._apply(*args, **kwargs)
        for held in self.held_models:
            held.to(next(self.parameters()).device)
        return self

    @property
    def knows_word_classes(self) -> bool:
        """Whether its frames have a `pos`."""
        return self.tagger is not None and self.tagger.knows_word_classes

    def get_embedded_dim(self) -> int:
        """The size of `embed_batch`'s vectors."""
        return self.embedder.get_output_dim()

    def build_input_layers(self) -> int:
        """Builds what `encoder_input` needs, and returns the size of its output."""
        return self.get_embedded_dim()

    def embed_batch(self, batch: Batch) -> Tensor:
        """The words' vectors, (batch, words, dim). The predicate finder reads these."""
        return self.embedder(batch.tokens)

    def begin_batch(self, batch: Batch) -> None:
        batch.embedded = self.embed_batch(batch)

    def _embedded(self, batch: Batch) -> Tensor:
        if batch.embedded is None:
            batch.embedded = self.embed_batch(batch)
        return batch.embedded

    def encoder_input(self, batch: Batch, embedded: Tensor) -> Tensor:
        """What the encoder reads, apart from the predicate flags."""
        return self.input_dropout(embedded)

    def find_arguments(self, batch: Batch, encoded: Encoded) -> list[list[Argument]]:
        """Adds the method's losses, and returns each predicate's arguments if the batch decodes."""
        raise NotImplementedError

    def annotate_batch(self, batch: Batch) -> None:
        if batch.decodes:
            batch.predictions = [Sentence(s.words, source=s.source) for s in batch.sentences]
        encoded = batch.encoded = self.encode_batch(batch)
        states = encoded.predicates.select(encoded.states)
        classes = self.tagger.class_probabilities(states) if self.tagger else None
        rolesets = encoded.roleset_scores = self.roleset_chooser.choose(
            encoded.states, encoded.predicates, batch.sentences, classes
        )
        if batch.supervised:
            self._learn_predicates(batch, encoded, rolesets)
        factuality = self._factuality_logits(batch, encoded, states)
        encoded.rolesets = LazyList(
            partial(_rolesets_in_use, batch, encoded.gold, encoded.predicates, rolesets)
        )
        if not batch.decodes:
            self.find_arguments(batch, encoded)
            return
        if not (states.is_cpu or any(sentence.outside_frames for sentence in batch.sentences)):
            encoded.roleset_rows = rolesets.best_lexicon_rows()
        forms = self.verb_forms.scorer(states) if self.verb_forms else None
        scores = encoded.predicate_scores, classes, forms, factuality
        fetch_later(*(tensor for tensor in scores if tensor is not None))
        arguments = self.find_arguments(batch, encoded)
        frames = self._frames(encoded, arguments, classes, forms, factuality)
        by_sentence: list[list[Frame]] = [[] for _ in batch.sentences]
        for row, frame in zip(*to_lists(encoded.predicates.sentence), frames, strict=True):
            by_sentence[row].append(frame)
        rated = self.factuality is not None
        batch.predictions = [
            replace(sentence, frames=tuple(found), labelled=True, rated=rated)
            for sentence, found in zip(batch.predictions, by_sentence, strict=True)
        ]

    def _learn_predicates(self, batch: Batch, encoded: Encoded, rolesets: RolesetScores) -> None:
        predicates = encoded.predicates
        gold = [{f.predicate: f for f in s.labelled_frames} for s in batch.sentences]
        encoded.gold = [gold[row].get(position) for row, position in predicates.pairs()]
        batch.losses["roleset"] = rolesets.loss_of_frames(encoded.gold)
        if self.tagger is not None:
            batch.losses["tag"] = self.tagger.loss(encoded.states, batch.mask, batch.sentences)
        if self.verb_forms is not None:
            states = predicates.select(encoded.states)
            batch.losses["verb_form"] = self.verb_forms.loss(states, predicates, batch.sentences)

    def _factuality_logits(self, batch: Batch, encoded: Encoded, states: Tensor) -> Tensor | None:
        """(N, 2), from each predicate's state and word vector. It adds the head's loss."""
        if self.factuality is None:
            return None
        words = self.input_dropout(encoded.predicates.select(self._embedded(batch)))
        logits = self.factuality(torch.cat([states, words], dim=-1))
        if batch.supervised:
            rows = zip(encoded.predicates.pairs(), encoded.gold, strict=True)
            rated = [frame if batch.sentences[row].rated else None for (row, _), frame in rows]
            batch.losses["factuality"] = self.factuality.loss(logits, rated)
        return logits

    def _frames(
        self,
        encoded: Encoded,
        arguments: list[list[Argument]],
        classes: Optional[Tensor],
        forms: Optional[Tensor],
        factuality: Optional[Tensor],
    ) -> list[Frame]:
        def best(scores: Optional[Tensor], names: Sequence[str]) -> Sequence[Optional[str]]:
            if scores is None:
                return [None] * len(arguments)
            return [names[index] for index in to_host(scores)[0].argmax(-1).tolist()]

        positions, scores = to_lists(encoded.predicates.position, encoded.predicate_scores)
        columns = (
            *(positions, arguments, encoded.rolesets, scores),
            *(best(classes, WORD_CLASSES), best(forms, VERB_FORMS)),
            [None] * len(arguments) if factuality is None else FactualityHead.scores(factuality),
        )
        return [
            Frame(
                position,
                tuple(sorted(found)),
                choice.roleset,
                verb_pieces=verb_pieces(position, encoded.verb_words(index)),
                score=score,
                pos=pos,
                roleset_score=choice.probability if choice.roleset else None,
                roleset_known=self.roleset_chooser.knows(choice.roleset),
                form=form if pos == "verb" else None,
                factual_score=factual_score,
            )
            for index, (position, found, choice, score, pos, form, factual_score) in enumerate(
                zip(*columns, strict=True)
            )
        ]

    def encode_batch(self, batch: Batch) -> Encoded:
        """Embeds the words, settles which are predicates, and runs the encoder."""
        assert self.predicate_finder is not None
        embedded = self._embedded(batch)
        logits = self.predicate_finder(embedded, batch.mask)
        found = (logits > 0) & batch.mask
        flags, uses_given = self._predicate_flags(batch, found)
        in_partial = found & _marks(batch, [sentence.partial for sentence in batch.sentences])
        if batch.supervised:
            gold = position_flags([sentence.predicates for sentence in batch.sentences], batch.mask)
            whole = _marks(batch, [s.frames is not None and not s.partial for s in batch.sentences])
            known = batch.mask & whole | gold
            losses = binary_cross_entropy_with_logits(logits, gold.float(), reduction="none")
            batch.losses["predicate"] = (losses * known).sum() / known.sum().clamp(min=1)
            if batch.decodes:
                self.predicate_metric(_marked(batch, found), batch.sentences)

        shown = flags | (found if self._flag_found else in_partial)
        states = self.encoder_states(batch, embedded, shown)
        predicates = Predicates.from_flags(flags if batch.supervised else flags | in_partial)
        scores = logits.sigmoid().masked_fill(uses_given, 1.0)
        return Encoded(states, predicates, predicates.select(scores))

    def encoder_states(self, batch: Batch, embedded: Tensor, flags: Optional[Tensor]) -> Tensor:
        """(batch, words, dim), from the words' vectors and the (batch, words) predicate flags."""
        inputs = self.encoder_input(batch, embedded)
        if self.word_features is not None:
            features = self.word_features(embedded, batch.mask, batch.sentences)
            inputs = torch.cat([inputs, self.input_dropout(features.vectors)], dim=-1)
            if batch.supervised:
                batch.losses |= self.word_features.losses(features, batch.mask, batch.sentences)
        if self.predicate_flags is not None and flags is not None:
            flagged = self.input_dropout(self.predicate_flags(flags.long()))
            inputs = torch.cat([inputs, flagged], dim=-1)
        return self.run_encoder(batch, inputs)

    def run_encoder(self, batch: Batch, inputs: Tensor) -> Tensor:
        """Calls the encoder. A method whose encoder takes more arguments overrides it."""
        return self.encoder(inputs, batch.mask)

    def _predicate_flags(self, batch: Batch, found: Tensor) -> tuple[Tensor, Tensor]:
        """The predicates to label, (batch, words), and which sentences' are given, (batch, 1)."""
        takes = self._takes_given_predicates(batch)
        uses = [
            s.outside_frames is not None or (takes and s.frames is not None)
            for s in batch.sentences
        ]
        uses_given = _marks(batch, uses)
        if not any(uses):
            return found, uses_given
        rows = [s.frames if s.outside_frames is None else s.outside_frames for s in batch.sentences]
        given = position_flags([[f.predicate for f in frames or ()] for frames in rows], batch.mask)
        return (given if all(uses) else torch.where(uses_given, given, found)), uses_given

    def _takes_given_predicates(self, batch: Batch) -> bool:
        return not (self.end_to_end and batch.supervised and batch.decodes)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        predicates = {} if self.training else self.predicate_metric.get_metric(reset)
        return super().get_metrics(reset) | predicates


def _stored_thematic_roles(path: str, serialization_dir: Optional[str]) -> ThematicRoles:
    def store(folder: Path) -> None:
        check_access(path)
        ThematicRoles.read(path).write(folder / "roles.json")

    with stored_files(serialization_dir, "thematic-roles", store) as folder:
        return ThematicRoles.read(folder / "roles.json")


def _marks(batch: Batch, flags: list[bool]) -> Tensor:
    """A flag for each sentence, as (batch, 1). Equal flags need no copy to the device."""
    if len(set(flags)) == 1:
        return batch.mask.new_full((len(flags), 1), flags[0])
    return tensor_on(batch.mask.device, flags, torch.bool).unsqueeze(1)


def _rolesets_in_use(
    batch: Batch, gold: list[Optional[Frame]], predicates: Predicates, scores: RolesetScores
) -> list[Choice]:
    """The gold ones in training, and otherwise another system's or the model's own."""
    if not batch.decodes:
        return [Choice(frame.roleset if frame else None, 1.0, ()) for frame in gold]
    outside = {
        (row, frame.predicate): frame.roleset
        for row, sentence in enumerate(batch.sentences)
        for frame in sentence.outside_frames or ()
    }
    choices = scores.choices()
    for index, pair in enumerate(predicates.pairs() if outside else ()):
        if roleset := outside.get(pair):
            choices[index] = Choice(roleset, 1.0, scores.companions_of(index, roleset))
    return choices


def _respelt(label: str) -> str:
    """An older archive may hold roles in lower case."""
    return "|".join(map(long_role, label.split("|")))


def _marked(batch: Batch, flags: Tensor) -> list[Sentence]:
    return [
        Sentence(sentence.words, tuple(Frame(word) for word, flag in enumerate(row) if flag))
        for sentence, row in zip(batch.sentences, *to_lists(flags), strict=True)
    ]
