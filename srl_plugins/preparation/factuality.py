"""People's ratings of whether each verb's event happened (It Happened 2.0), on EWT's words."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from srl_plugins.corpus import CorpusError, Frame, Sentence, read_corpus, write_corpus
from srl_plugins.corpus.formats import annotations
from srl_plugins.preparation.ewt import SPLITS
from srl_plugins.preparation.releases import Release

RELEASE = Release(
    "http://decomp.io/projects/factuality/factuality_eng_udewt.tar.gz",
    r"(it-happened_eng_ud1\.2_07092017)\.tsv",
    "78783d2c8c58b2872e078a561e9a475d52e1781f09038de310d490ee990d899c",
)

_FULL_CONFIDENCE = 4

# By split and sentence, then by word, both counted from 0.
Ratings = dict[tuple[str, int], dict[int, list[float]]]


def prepare_factuality(
    folder: Path, sources: Sequence[Path] = ()
) -> Iterator[tuple[Path, list[Sentence]]]:
    """Writes each split's ratings beside the treebank in `folder`, and yields file and content.

    A verb's `factual_score` is the mean of its answers. An answer is 0.5, plus or minus
    confidence / 8. That is the usual rating from -3 to 3, moved to the range from 0 to 1.
    """
    treebanks = {split: folder / f"en_ewt-ud-{split}.conllu" for split in SPLITS}
    if missing := [path for path in treebanks.values() if not path.exists()]:
        raise CorpusError(
            f"The ratings need the words of {missing[0]}. Run 'srl-prepare ewt {folder}' first."
        )
    ratings = _ratings(_answers(sources))
    for split, treebank in treebanks.items():
        sentences = [
            _rated(sentence, ratings.get((split, index), {}))
            for index, sentence in enumerate(read_corpus(treebank))
        ]
        path = folder / f"en_ewt-factuality-{split}.jsonl"
        write_corpus(path, sentences, annotations.NAME)
        yield path, sentences


def _answers(sources: Sequence[Path]) -> str:
    for file in RELEASE.files(sources).values():
        return file.text()
    raise CorpusError(f"The local copies hold no ratings. They are at {RELEASE.address}.")


def _ratings(answers: str) -> Ratings:
    ratings: Ratings = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(answers.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["Keep"] == "True" and "na" not in (row["Happened"], row["Confidence"]):
            sentence, word = int(row["Sentence.ID"].split()[-1]) - 1, int(row["Pred.Token"]) - 1
            lean = int(row["Confidence"]) / (2 * _FULL_CONFIDENCE)
            answer = 0.5 + lean if row["Happened"] == "true" else 0.5 - lean
            ratings[row["Split"], sentence][word].append(answer)
    return ratings


def _rated(sentence: Sentence, answers: dict[int, list[float]]) -> Sentence:
    frames = tuple(
        Frame(word, factual_score=fmean(answers[word]))
        for word in sorted(answers)
        if word < len(sentence.words)  # the ratings are of an earlier release of the treebank
    )
    return Sentence(sentence.words, frames, partial=True, rated=True)
