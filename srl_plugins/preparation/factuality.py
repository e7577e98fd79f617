"""People's ratings of whether each verb's event happened (It Happened 2.0), on EWT's words."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from srl_plugins.corpus import CorpusError, Frame, Sentence, read_corpus, write_corpus
from srl_plugins.corpus.files import corpus_files
from srl_plugins.corpus.formats import annotations
from srl_plugins.dataset_readers.locations import local_path
from srl_plugins.preparation.ewt import SPLITS
from srl_plugins.preparation.sources import find_texts, texts_in_tar

ADDRESS = "http://decomp.io/projects/factuality/factuality_eng_udewt.tar.gz"

_ANSWERS_FILE = r"(it-happened_eng_ud1\.2_07092017)\.tsv"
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
    if sources:
        paths = [path for source in sources for path in corpus_files(source)]
        texts = find_texts(paths, _ANSWERS_FILE)
    else:
        texts = texts_in_tar(Path(local_path(ADDRESS)), _ANSWERS_FILE)
    if not texts:
        raise CorpusError(f"The local copies hold no ratings. They are at {ADDRESS}.")
    return next(iter(texts.values()))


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
