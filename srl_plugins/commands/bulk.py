"""`allennlp srl-bulk`."""

import argparse
import json
from dataclasses import fields

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError

from srl_plugins.commands.common import SrlCommand, add_row_options, at_least, row_maker
from srl_plugins.integrations.bulk import BulkJob
from srl_plugins.integrations.bulk_settings import INPUT_FORMATS
from srl_plugins.tables import RowMaker
from srl_plugins.tables.formats import FORMATS


@Subcommand.register("srl-bulk")
class Bulk(SrlCommand):
    """Label JSON lines, Parquet or documents with a pool of Ray workers."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("archive", help="a model.tar.gz")
        add("source", help="a file or folder: data with predict's keys, or with --table documents")
        add("destination", help="a new folder, for the shards")
        add("--format", dest="input_format", choices=INPUT_FORMATS, help="of the source")
        add("--address", help="of a Ray cluster; by default Ray starts on this machine")
        add("--workers", type=at_least(1), help="by default as many as there is room for")
        add("--threads", type=at_least(1), default=BulkJob.threads, help="of each worker")
        add("--gpus-per-worker", type=float, help="by default 1 if there are GPUs")
        add("--shard-size", type=at_least(1), default=BulkJob.shard_size, help="in inputs")
        add("--predictor-args", type=json.loads, default={}, help="a JSON object, as for predict")
        add("--table", choices=FORMATS, help="write the rows of srl-label, in this format")
        add_row_options(parser)

    def run(self, args: argparse.Namespace) -> None:
        args.rows = row_maker(args)
        if args.rows != RowMaker() and not args.table:
            raise ConfigurationError("--wide and the filters need --table.")
        BulkJob(**{f.name: getattr(args, f.name) for f in fields(BulkJob)}).run(args.address)
        print(f"The frames are in {args.destination}.")
