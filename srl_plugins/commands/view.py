"""`allennlp srl-view`."""

import argparse
import sys
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.analysis.alignment import align
from srl_plugins.archive.ready_models import DEFAULT_MODEL
from srl_plugins.commands import common
from srl_plugins.commands.guard import check_output
from srl_plugins.corpus import CorpusError, Sentence
from srl_plugins.corpus.decoding import decode
from srl_plugins.corpus.files import read_text, replacing
from srl_plugins.corpus.formats.detection import is_corpus
from srl_plugins.predictors import viewing
from srl_plugins.predictors.frames import FramesPredictor
from srl_plugins.predictors.labeller import Labeller
from srl_plugins.reports.frame_page import frames_page
from srl_plugins.reports.frame_text import frames_text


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
        add("--output-file", type=Path, help="write a page here, instead of printing")
        add("--model", default=DEFAULT_MODEL, help="the archive that labels text")
        add("--cuda-device", type=int, help="a GPU's number, or -1 for the CPU")
        add("--encoding", help="of the input files, if it is not UTF-8")

    def run(self, args: argparse.Namespace) -> None:
        if args.output_file:
            check_output(args.output_file, [args.input, args.gold, args.model])
        gold = common.read(args.gold, args.encoding) if args.gold else None
        system = _system(args, gold)
        pairs: list[tuple[Sentence, Sentence | None]] = [(own, None) for own in system]
        if gold is not None:
            aligned = align(gold, system)
            pairs = list(zip(aligned.system, aligned.gold, strict=True))
        if args.output_file:
            with replacing(args.output_file) as staged:
                staged.write_text(frames_page(pairs), encoding="utf-8", errors="backslashreplace")
        else:
            print("\n\n".join(frames_text(*pair) for pair in pairs))


def _system(args: argparse.Namespace, gold: list[Sentence] | None) -> list[Sentence]:
    def predictor() -> FramesPredictor:
        return Labeller.from_path(args.model, args.cuda_device).predictor

    if args.text is not None:
        return viewing.label_inputs(predictor(), [{"text": args.text}])
    if args.input is None:
        if gold is None:
            raise CorpusError("Give a file, --text or --gold.")
        return viewing.label_corpus(predictor(), gold)
    if args.input == "-":
        text = decode(sys.stdin.buffer.read(), args.encoding)
    elif Path(args.input).is_file() and not is_corpus(args.input, args.encoding or "utf-8"):
        text = read_text(args.input, args.encoding or "utf-8")
    else:
        sentences = common.read(args.input, args.encoding)
        labelled = any(sentence.labelled for sentence in sentences)
        return sentences if labelled else viewing.label_corpus(predictor(), sentences)
    return viewing.label_inputs(predictor(), viewing.text_inputs(text))
