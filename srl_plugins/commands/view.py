"""`allennlp srl-view`."""

import argparse
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.archive.locations import is_archive
from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands import common
from srl_plugins.commands.output_checks import check_output
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.encodings import decode
from srl_plugins.corpus.files import corpus_files, read_text, replacing, suffix_of
from srl_plugins.corpus.formats.detection import is_corpus
from srl_plugins.dataset_readers.corpus_locations import local_path
from srl_plugins.documents import DocumentError, extract_text
from srl_plugins.documents.formats import DOCUMENT_OF_SUFFIX
from srl_plugins.predictors import viewing
from srl_plugins.predictors.labeller import Labeller
from srl_plugins.reports.frame_page import frames_page
from srl_plugins.reports.frame_text import frames_text
from srl_plugins.reports.side_by_side import GOLD, System, systems_page, systems_text

logger = logging.getLogger(__name__)


@Subcommand.register("srl-view")
class View(common.SrlCommand):
    """Show the frames of text, predictions or a corpus, in the terminal or as an HTML page."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        given = parser.add_mutually_exclusive_group()
        given.add_argument(
            "input", nargs="?", help="predictions, a corpus, or text to label; - is standard input"
        )
        given.add_argument("--text", help="text to label")
        add = parser.add_argument
        add("--gold", help="a corpus to mark the differences from; alone, the model labels it")
        add(
            "--system",
            action="append",
            default=[],
            metavar="[NAME=]FILE",
            help="predictions or a model.tar.gz; repeat it to set several side by side",
        )
        add("--trees", action="store_true", help="draw the trees, and give each argument's path")
        add("--output-file", type=Path, help="write a page here, instead of printing")
        add("--model", default=DEFAULT_MODEL, help="the archive that labels text")
        add("--cuda-device", type=int, help="a GPU's number, or -1 for the CPU")
        add("--encoding", help="of the input files, if it is not UTF-8")

    def run(self, args: argparse.Namespace) -> None:
        others = common.named(args.system)
        if args.output_file:
            check_output(args.output_file, [args.input, args.gold, args.model, *others.values()])
        gold = common.read(args.gold, args.encoding) if args.gold else None
        view = _side_by_side if others or args.trees else _alone
        shown = view(args, gold)
        if args.output_file:
            with replacing(args.output_file) as staged:
                staged.write_text(shown, encoding="utf-8", errors="backslashreplace")
        else:
            print(shown)


def _alone(args: argparse.Namespace, gold: list[Sentence] | None) -> str:
    system = _system(args, args.model, gold).sentences
    pairs: list[tuple[Sentence, Sentence | None]] = [(s, None) for s in system]
    if gold is not None:
        aligned = viewing.aligned(gold, system)
        pairs = list(zip(aligned.system, aligned.gold, strict=True))
    if args.output_file:
        return frames_page(pairs)
    return "\n\n".join(frames_text(*pair) for pair in pairs)


def _side_by_side(args: argparse.Namespace, gold: list[Sentence] | None) -> str:
    systems = []
    for name, location in common.named(args.system).items():
        if is_archive(location):
            system = _system(args, location, gold, labels=True)
        else:
            system = System(name, _read(location, args.encoding))
        systems.append(replace(system, name=name))
    if args.input and systems and not any(map(is_archive, common.named(args.system).values())):
        systems.insert(0, _system(args, args.model, gold))
    systems = systems or [_system(args, args.model, gold)]
    aligned = [viewing.aligned(gold or systems[0].sentences, s.sentences) for s in systems]
    systems = [replace(s, sentences=own.system) for s, own in zip(systems, aligned, strict=True)]
    due = System(GOLD, aligned[0].gold) if gold else None
    if args.trees and not any(s.tree for own in [due, *systems] if own for s in own.sentences):
        raise CorpusError(
            "There is no tree to draw. Give a corpus with trees, or a model that parses."
        )
    return (systems_page if args.output_file else systems_text)(systems, due, args.trees)


def _system(
    args: argparse.Namespace,
    archive: str,
    gold: list[Sentence] | None,
    labels: bool = False,
) -> System:
    """The input's own frames, unless it has none or the model `labels` it anyway."""
    source, inputs, corpus = args.input, None, gold
    if args.text is not None:
        inputs = [{"text": args.text}]
    elif source == "-" and viewing.are_predictions(piped := _standard_input(args)):
        corpus = list(viewing.stored_predictions(piped, "standard input"))
        if not labels:
            return System("input", corpus)
    elif source == "-":
        inputs = viewing.text_inputs(_standard_input(args))
    elif source and DOCUMENT_OF_SUFFIX.get(suffix_of(Path(source)), "text") != "text":
        inputs = [{"text": _document_text(source, args.encoding)}]
    elif source and Path(source).is_file() and not is_corpus(source, args.encoding or "utf-8"):
        inputs = viewing.text_inputs(read_text(source, args.encoding or "utf-8"))
    elif source:
        corpus = _read(source, args.encoding)
        if not labels and any(sentence.labelled for sentence in corpus):
            return System(Path(source).name, corpus)
    elif gold is None:
        raise CorpusError("Give a file, --text or --gold.")
    pipeline = Labeller.from_path(archive, args.cuda_device).pipeline
    sentences: Sequence[Sentence]
    if inputs is None:
        sentences = viewing.label_corpus(pipeline, corpus or [])
    else:
        sentences = labelled = viewing.label_inputs(pipeline, inputs)
        if labelled and all(sentence.error for sentence in labelled):
            raise CorpusError(labelled[0].error)
    if not args.trees:
        return System("model", sentences)
    return System("model", viewing.with_trees(pipeline, sentences), viewing.components(pipeline))


def _document_text(path: str, encoding: str | None) -> str:
    try:
        document = extract_text(path, encoding=encoding)
    except DocumentError as error:
        raise CorpusError(f"{path}: {error}") from None
    for warning in document.warnings:
        logger.warning("%s: %s", path, warning)
    return document.text


def _read(location: str, encoding: str | None) -> list[Sentence]:
    """As a corpus, predictions would lose their scores and be refused for one failed input."""
    if location.startswith("{"):
        return common.read(location, encoding)
    sentences: list[Sentence] = []
    for path in corpus_files(local_path(location)):
        text = read_text(path, encoding or "utf-8") if path.is_file() else ""  # a pipe is read once
        if viewing.are_predictions(text):
            sentences += viewing.stored_predictions(text, str(path))
        else:
            sentences += common.read(str(path), encoding)
    return sentences


def _standard_input(args: argparse.Namespace) -> str:
    """Several models may ask for it."""
    if not hasattr(args, "piped"):
        args.piped = decode(sys.stdin.buffer.read(), args.encoding)
    return args.piped
