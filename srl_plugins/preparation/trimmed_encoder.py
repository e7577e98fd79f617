"""A copy of a multilingual encoder with only the wordpieces that one language needs."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError
from simplemma.strategies.dictionaries.dictionary_factory import (
    SUPPORTED_LANGUAGES,
    DefaultDictionaryFactory,
)
from tokenizers import Tokenizer
from torch import nn

from srl_plugins.corpus import Sentence
from srl_plugins.modules.embedders.wordpieces import from_hub

_ALPHABETS = ("LATIN", "GREEK", "CYRILLIC")


def write_trimmed_encoder(
    model_name: str, sentences: Sequence[Sentence], language: str, size: int, folder: Path
) -> int:
    """Writes a Hugging Face folder, and returns how many pieces it has.

    A word whose pieces are all kept is split as before. Any other is split into shorter pieces.
    """
    from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

    tokenizer = from_hub(AutoTokenizer, model_name)
    tokenizer.backend_tokenizer.no_truncation()
    stored = json.loads(tokenizer.backend_tokenizer.to_str())
    if stored["model"]["type"] != "Unigram":
        raise ConfigurationError(
            f"Only a unigram vocabulary, such as XLM-R's, can be trimmed. "
            f"That of {model_name} is {stored['model']['type']}."
        )
    words = {word for sentence in sentences for word in sentence.words}
    kept = _kept_pieces(tokenizer.backend_tokenizer, stored, words, language, size)
    model = from_hub(AutoModel, model_name)
    vectors = model.get_input_embeddings().weight.detach()[kept]
    model.set_input_embeddings(nn.Embedding.from_pretrained(vectors, freeze=False))
    model.config.vocab_size = len(kept)
    model.save_pretrained(folder)
    PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(_renumbered(stored, kept))),
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    ).save_pretrained(folder)
    return len(kept)


def _kept_pieces(
    tokenizer: Tokenizer, stored: dict[str, Any], words: set[str], language: str, size: int
) -> list[int]:
    """The special pieces, letters and signs, and the corpus's pieces are always kept.

    Up to `size`, they are joined by the pieces that most words of the language's word list have.
    """
    kept = {token["id"] for token in stored["added_tokens"]}
    kept |= {i for i, (piece, _) in enumerate(stored["model"]["vocab"]) if _is_character(piece)}
    kept |= _piece_counts(tokenizer, words).keys()
    if language in SUPPORTED_LANGUAGES:
        listed = DefaultDictionaryFactory().get_dictionary(language)
        forms = {*listed, *(lemma.capitalize() for lemma in listed.values())}
        by_use = (i for i, _ in _piece_counts(tokenizer, forms).most_common() if i not in kept)
        kept |= set(list(by_use)[: max(0, size - len(kept))])
    return sorted(kept)


def _piece_counts(tokenizer: Tokenizer, words: Iterable[str]) -> Counter[int]:
    encoding = tokenizer.encode(sorted(words), is_pretokenized=True, add_special_tokens=False)
    return Counter(encoding.ids)


def _is_character(piece: str) -> bool:
    """Whether it is one sign, or one letter of an alphabet that names are often written in."""
    if len(character := piece.removeprefix("▁") or piece) > 1:
        return False
    return not character.isalpha() or unicodedata.name(character, "").startswith(_ALPHABETS)


def _renumbered(stored: dict[str, Any], kept: Sequence[int]) -> dict[str, Any]:
    """The tokenizer's JSON with the `kept` pieces alone, numbered from 0 in their old order."""
    new_id = {old: new for new, old in enumerate(kept)}
    model = stored["model"]
    model["vocab"] = [model["vocab"][old] for old in kept]
    model["unk_id"] = new_id[model["unk_id"]]
    for token in stored["added_tokens"]:
        token["id"] = new_id[token["id"]]
    for token in (stored["post_processor"] or {}).get("special_tokens", {}).values():
        token["ids"] = [new_id[old] for old in token["ids"]]
    return stored
