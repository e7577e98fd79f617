"""`allennlp srl-teach`."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand

from srl_plugins.commands.common import (
    SrlCommand,
    add_device_option,
    add_held_out_option,
    at_least,
    held_out,
    model_digests,
    read,
)
from srl_plugins.corpus.files import corpus_files
from srl_plugins.corpus.jobs import locked
from srl_plugins.corpus.overlap import HeldOutText
from srl_plugins.distillation.lessons import claim_folder, write_lessons
from srl_plugins.distillation.teacher import Teacher
from srl_plugins.distillation.texts import read_documents, sample_order
from srl_plugins.modules.inference.precision import PRECISIONS
from srl_plugins.training.digests import digest


@Subcommand.register("srl-teach")
class Teach(SrlCommand):
    """Label plain text with a teacher, for a smaller model to train on. Run it again to resume."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("teacher", help="the archive of a span model")
        parser.add_argument("text", help='a file, folder or glob of JSON lines with a "text" each')
        parser.add_argument("folder", type=Path, help="where to write; created if need be")
        parser.add_argument(
            "--examples",
            metavar="CORPUS",
            help="frame files' examples, to label their other predicates",
        )
        parser.add_argument(
            "--max-words", type=at_least(0), metavar="N", help="stop after about this much text"
        )
        parser.add_argument(
            "--skip-ids",
            action="append",
            default=[],
            metavar="PREFIX",
            help='leave out the documents whose "id" starts so; may be repeated',
        )
        add_held_out_option(parser, "sentences")
        parser.add_argument("--precision", choices=PRECISIONS, help="overrides the teacher's")
        add_device_option(parser)

    def run(self, args: argparse.Namespace) -> None:
        files = [list(read_documents(path, args.skip_ids)) for path in corpus_files(args.text)]
        examples = read(args.examples, None) if args.examples else []
        unseen = held_out(args)
        teacher = Teacher(args.teacher, args.cuda_device, args.precision)
        origin = {
            "teacher's weights": model_digests(args.teacher),
            "text": digest(files),
            "examples": digest([sentence.words for sentence in examples]),
            "held-out corpora": digest([sentence.words for sentence in unseen]),
        }
        args.folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(args.folder):
            claim_folder(args.folder, origin)
            model = teacher.model
            text = sample_order(files, model.language, model.conventions, HeldOutText(unseen))
            words = write_lessons(teacher, text, args.folder, "text", args.max_words)
            print(f"{args.folder}: {words:,} words of text")
            if examples:
                words = write_lessons(teacher, examples, args.folder, "examples")
                print(f"{args.folder}: {words:,} words of examples")
