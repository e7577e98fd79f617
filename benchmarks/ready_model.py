"""The scores on the ready model's card."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from benchmarks.inputs import text_and_word_spans
from benchmarks.setting import ALLENNLP, READY, Setting
from srl_plugins.reports.rendering import Table, percent
from srl_plugins.scoring.counts import Counts
from srl_plugins.text.segmentation import Segmenter

_SPLITS = "dev", "test"


def scores(setting: Setting) -> Iterator[Table]:
    columns = [_scores(setting, split) for split in tqdm(_SPLITS, READY)]
    rows = [[name, *(percent(column[name]) for column in columns)] for name in columns[0]]
    yield Table(f"Scores of {READY}", ["", *_SPLITS], rows)


def _scores(setting: Setting, split: str) -> dict[str, float]:
    given, found = (_evaluate(setting, split, end_to_end) for end_to_end in (False, True))
    return {
        "F1 of arguments, with given predicates": given["f1"],
        "F1 of arguments, with its own predicates": found["f1"],
        "F1 of its own predicates": given["predicate_f1"],
        "rolesets right, with given predicates": given["roleset_accuracy"],
        "F1 of words, from raw text": _word_counts(setting, split).f1,
    }


def _evaluate(setting: Setting, split: str, end_to_end: bool) -> dict[str, Any]:
    output = setting.scratch / "metrics.json"
    command = [*ALLENNLP, "evaluate", READY, setting.location(spans=True, split=split)]
    command += ["--output-file", str(output), "--cuda-device", str(setting.cuda_device)]
    command += ["--overrides", json.dumps({"model.end_to_end": end_to_end})]
    subprocess.run(command, check=True, capture_output=True)
    return json.loads(output.read_text(encoding="utf-8"))


def _word_counts(setting: Setting, split: str) -> Counts:
    """A word is right if both of its ends are the treebank's."""
    segmenter, counts = Segmenter("en"), Counts()
    for sentence in setting.corpus(spans=False, split=split):
        text, spans = text_and_word_spans(sentence)
        counts += Counts.of_sets(set(segmenter.words(text)), set(spans))
    return counts
