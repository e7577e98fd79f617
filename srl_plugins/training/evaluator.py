"""`allennlp evaluate`, with predictions in the format of its input."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union

from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader
from allennlp.evaluation import Evaluator, SimpleEvaluator
from allennlp.models import Model

from srl_plugins.corpus import Sentence, write_corpus
from srl_plugins.corpus.formats import ancora, chinese_propbank, conll2005, other_systems
from srl_plugins.corpus.sentence import Source
from srl_plugins.dataset_readers.base import SentenceReader
from srl_plugins.models.base import SentenceModel

_NOT_WRITTEN = (ancora.NAME, chinese_propbank.NAME, *other_systems.NAMES)


@Evaluator.register("srl_evaluator")
class CorpusEvaluator(SimpleEvaluator):
    """Writes `--predictions-output-file` as a copy of the input with the model's frames.

    Sentences keep their order and their other columns, so the official scorers take the file. A
    name that ends in `.props` gets the props alone, as `srl-eval.pl` wants them; so do the raw
    Chinese PropBank, AnCora and other systems' layouts. The metrics include those of each role.
    """

    def __call__(
        self,
        model: Model,
        data_loader: DataLoader,
        batch_weight_key: str = "",
        metrics_output_file: Optional[Union[str, PathLike]] = None,
        predictions_output_file: Optional[Union[str, PathLike]] = None,
    ) -> dict[str, Any]:
        for output in filter(None, (metrics_output_file, predictions_output_file)):
            _check_output(data_loader, Path(output))
        inputs = _inputs(data_loader) if predictions_output_file else []
        predictions: dict[Optional[Source], Sentence] = {}

        def collect(_model: Model, _inputs: Any, outputs: dict[str, Any]) -> None:
            predictions.update((s.source, s) for s in outputs["predictions"] if inputs)

        for metric in model.sentence_metrics if isinstance(model, SentenceModel) else ():
            metric.detailed = True
        with model.register_forward_hook(collect):
            metrics = super().__call__(model, data_loader, batch_weight_key, metrics_output_file)  # type: ignore[arg-type]
        if predictions_output_file and inputs[0].source:
            annotated = [_with_frames(s, predictions.get(s.source)) for s in inputs]
            as_props = ".props" in Path(predictions_output_file).suffixes
            raw = inputs[0].source.format in _NOT_WRITTEN
            name = conll2005.PROPS.NAME if as_props or raw else inputs[0].source.format
            write_corpus(predictions_output_file, annotated, name)
        return metrics


def _check_output(loader: Any, output: Path) -> None:
    """Before the work is done."""
    if not output.resolve().parent.is_dir():
        raise ConfigurationError(f"Cannot write {output}: there is no such folder.")
    if output.exists() and isinstance(getattr(loader, "reader", None), SentenceReader):
        paths = {s.source.path for s in _inputs(loader) if s.source}
        if any(map(output.samefile, paths)):
            raise ConfigurationError(f"{output} is an input; write the results elsewhere.")


def _inputs(loader: Any) -> list[Sentence]:
    if not isinstance(getattr(loader, "reader", None), SentenceReader):
        raise ConfigurationError("Writing predictions needs the default loader and an srl_ reader.")
    return list(loader.reader.sentences(loader.data_path))


def _with_frames(sentence: Sentence, prediction: Optional[Sentence]) -> Sentence:
    if prediction is None:  # the reader left it out, and its gold frames are no prediction
        return replace(sentence, frames=None if sentence.frames is None else ())
    if prediction.frames is None:  # a parser's
        return Sentence(sentence.words, tree=prediction.tree)
    # srl-eval.pl pairs two propositions only if their target columns are equal.
    targets = {frame.predicate: frame.lemma for frame in sentence.frames or ()}
    frames = tuple(replace(f, lemma=targets.get(f.predicate)) for f in prediction.frames)
    return replace(sentence, frames=frames, labelled=True)
