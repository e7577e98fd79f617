"""Static word vectors in place of GloVe: the mean of a word's rows in MiniLM's input table."""

from pathlib import Path

import torch
from allennlp.common import Params
from tqdm import tqdm

from srl_plugins.dataset_readers.corpus_locations import read_location

VECTORS = Path("data/minilm-words.txt")
_SOURCES = Path(__file__).parent / "recipes/vectors.libsonnet"


@torch.no_grad()
def write_vectors() -> None:
    """It covers the words of every split, as a large vector file would. No label is read."""
    from transformers import AutoModel, AutoTokenizer

    sources = Params.from_file(_SOURCES).params
    words = sorted({word for s in read_location(sources["corpora"]) for word in s.words})
    table = AutoModel.from_pretrained(sources["encoder"]).get_input_embeddings().weight
    pieces = AutoTokenizer.from_pretrained(sources["encoder"])(words, add_special_tokens=False)
    partial = VECTORS.with_suffix(".partial")
    partial.parent.mkdir(exist_ok=True)
    with partial.open("w", encoding="utf-8") as file:
        for word, ids in zip(tqdm(words, "Word vectors"), pieces["input_ids"], strict=True):
            if ids and " " not in word:
                print(word, *(f"{x:.4f}" for x in table[ids].mean(0).tolist()), file=file)
    partial.replace(VECTORS)
