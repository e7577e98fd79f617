"""Words to the wordpieces of a Hugging Face encoder, in windows that the encoder can take."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Optional, cast

import numpy
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary
from tokenizers import Tokenizer, pre_tokenizers

from srl_plugins.archive.guard import check_access
from srl_plugins.archive.packing import asset_name, stored_files
from srl_plugins.text.word_shapes import is_emoji, shape

_USUAL_LIMIT = 512


def from_hub(loader: Any, model_name: str, **options: Any) -> Any:
    """Calls a transformers Auto class, with a plain message if the encoder cannot be had."""
    check_access(model_name)
    try:
        return loader.from_pretrained(model_name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise ConfigurationError(
            f"Cannot load the encoder {model_name!r}. Give the name of a Hugging Face model or "
            f"the folder of one. The cause: {error}"
        ) from error


def windows(length: int, size: int) -> Iterator[tuple[range, range]]:
    """Overlapping windows over `length` pieces, each with the part that it is responsible for.

    The parts cover every piece once, and each has a quarter of a window as context on both sides.
    """
    margin, done = size // 4, 0
    while done < length:
        start = max(0, min(done - margin, length - size))
        end = min(length, start + size)
        stop = end if end == length else end - margin
        yield range(start, end), range(done, stop)
        done = stop


def as_batch(rows: Sequence[IndexedTokenList]) -> dict[str, torch.Tensor]:
    """The output of `WordpieceIndexer`, as (sentences, pieces) tensors padded with zeros."""
    lengths = numpy.array([len(row["piece_ids"]) for row in rows])
    real = numpy.arange(lengths.max()) < lengths[:, None]
    tensors = {}
    for key in rows[0]:
        padded = numpy.zeros(real.shape, numpy.int64)
        padded[real] = list(chain.from_iterable(row[key] for row in rows))
        tensors[key] = torch.from_numpy(padded)
    return tensors


@TokenIndexer.register("srl_wordpieces")
class WordpieceIndexer(TokenIndexer):
    """The indexer for `srl_pretrained_encoder`.

    Unlike AllenNLP's mismatched indexer, it keeps its tokenizer in the archive, overlaps its
    windows, and gives every word a piece. An invisible word gets a stand-in, in a window of its own
    where it cannot disturb the others. There are three lists, with the windows end to end:

    - `piece_ids`, special tokens included;
    - `positions` in the window, from 1;
    - `word_numbers`: the word, from 1, that a piece stands for; 0 on special tokens and context.

    Args:
        model_name: the name of a Hugging Face model, or the folder of one.
        max_length: pieces in a window; by default the encoder's limit.
        letter_case: adds the list `shapes`, for an encoder with the key of the same name.
        hide_emoji: an emoji counts as invisible. For an encoder that has never seen one.
        skip_spaces: leaves out a first piece that only marks the space before a word. XLM-R gives
            one to most Chinese words, whose text has no spaces, and it would stand for the word.
    """

    _space: Optional[int] = None

    def __init__(
        self,
        model_name: str,
        max_length: Optional[int] = None,
        serialization_dir: Optional[str] = None,
        letter_case: bool = False,
        hide_emoji: bool = False,
        skip_spaces: bool = False,
    ) -> None:
        super().__init__()
        self._letter_case, self._hide_emoji = letter_case, hide_emoji
        self._tokenizer, settings = _stored_tokenizer(model_name, serialization_dir)
        added = self._tokenizer.get_added_tokens_decoder()
        self._specials = {index: token.content for index, token in added.items() if token.special}
        self._space = self._tokenizer.token_to_id("▁") if skip_spaces else None
        self._stand_in: int = settings["stand_in_id"]

        probe = self._tokenizer.encode(["a"], is_pretokenized=True)
        inside = [index for index, word in enumerate(probe.word_ids) if word is not None]
        self._prefix, self._suffix = probe.ids[: inside[0]], probe.ids[inside[-1] + 1 :]
        specials = len(self._prefix) + len(self._suffix)
        limit = settings["limit"]
        if max_length is not None and not specials < max_length <= limit:
            raise ConfigurationError(f"max_length must be from {specials + 1} to {limit}.")
        self._window = (max_length or limit) - specials

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._tokenizer.encode_special_tokens = True  # a tokenizer's pickle forgets it

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The tokenizer has its own vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return self.index_sentences([[token.ensure_text() for token in tokens]])[0]

    def index_sentences(self, sentences: Sequence[Sequence[str]]) -> list[IndexedTokenList]:
        """A word's pieces do not depend on its neighbours, so each distinct word is split once."""
        distinct = list(dict.fromkeys(chain.from_iterable(sentences)))
        encoding = self._tokenizer.encode(distinct, is_pretokenized=True, add_special_tokens=False)
        found: list[list[int]] = [[] for _ in distinct]
        for word, piece in zip(cast(list[int], encoding.word_ids), encoding.ids, strict=True):
            found[word].append(piece)
        if self._space is not None:
            found = [own[1:] if own[1:] and own[0] == self._space else own for own in found]
        pieces = dict(zip(distinct, found, strict=True))
        for piece in self._specials.keys() & encoding.ids:
            pieces |= {w: self._spelt_out(w) for w in distinct if self._specials[piece] in w}
        if self._hide_emoji:
            pieces |= {word: [] for word in distinct if is_emoji(word)}
        indexed = [self._in_windows([pieces[word] for word in words]) for words in sentences]
        if self._letter_case:
            shapes = {word: shape(word) for word in distinct}
            for own, words in zip(indexed, sentences, strict=True):
                by_number = [0, *map(shapes.__getitem__, words)]
                own["shapes"] = [by_number[number] for number in own["word_numbers"]]
        return indexed

    def _spelt_out(self, word: str) -> list[int]:
        """A unigram model, such as XLM-R's, lists special tokens among its ordinary pieces."""
        parts = re.findall(r"\w+|\S", word)
        return self._tokenizer.encode(parts, is_pretokenized=True, add_special_tokens=False).ids

    def _in_windows(self, word_pieces: list[list[int]]) -> IndexedTokenList:
        ids = list(chain.from_iterable(word_pieces))
        numbers = [number for number, own in enumerate(word_pieces, start=1) for _ in own]
        indexed = self.get_empty_token_list()
        self._add_windows(indexed, ids, numbers)
        for number, own in enumerate(word_pieces, start=1):
            if not own:
                self._add_windows(indexed, [self._stand_in], [number])
        return indexed

    def _add_windows(self, indexed: IndexedTokenList, ids: list[int], numbers: list[int]) -> None:
        for window, own in windows(len(ids), self._window):
            before = [0] * (len(self._prefix) + own.start - window.start)
            after = [0] * (len(self._suffix) + window.stop - own.stop)
            indexed["piece_ids"] += self._prefix + ids[window.start : window.stop] + self._suffix
            indexed["positions"] += range(1, len(before) + len(own) + len(after) + 1)
            indexed["word_numbers"] += before + numbers[own.start : own.stop] + after

    def get_empty_token_list(self) -> IndexedTokenList:
        shapes = ["shapes"] if self._letter_case else []
        return {key: [] for key in ("piece_ids", "positions", "word_numbers", *shapes)}


def mask_id(model_name: str, serialization_dir: Optional[str]) -> int | None:
    """From the archive's tokenizer, so that fine-tuning needs no download."""
    added = _stored_tokenizer(model_name, serialization_dir)[0].get_added_tokens_decoder()
    return next(
        (i for i, own in added.items() if own.special and "mask" in own.content.lower()), None
    )


def _stored_tokenizer(
    model_name: str, serialization_dir: Optional[str]
) -> tuple[Any, dict[str, int]]:
    name = asset_name("tokenizer", model_name)
    with stored_files(serialization_dir, name, lambda to: _store(model_name, to)) as folder:
        settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
        return _parsed((folder / "tokenizer.json").read_bytes()), settings


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> Any:
    """An archive's model and each of its readers ask for the same tokenizer, and share it."""
    tokenizer = Tokenizer.from_buffer(content)
    tokenizer.encode_special_tokens = True  # a "[SEP]" in the text is text
    return tokenizer


def _store(model_name: str, folder: Path) -> None:
    from transformers import AutoConfig, AutoTokenizer

    config = from_hub(AutoConfig, model_name)
    tokenizer = from_hub(AutoTokenizer, model_name, add_prefix_space=True)
    backend = tokenizer.backend_tokenizer
    # Byte-level tokenizers mark the start of a word by its leading space. RoBERTa's takes the
    # argument above, but ModernBERT's ignores it.
    splitter: Any = backend.pre_tokenizer
    steps = list(splitter) if type(splitter) is pre_tokenizers.Sequence else [splitter]  # type: ignore[call-overload]
    if steps and isinstance(steps[0], pre_tokenizers.ByteLevel):
        steps[0].add_prefix_space = True
    elif any(isinstance(step, pre_tokenizers.ByteLevel) for step in steps):
        # After other steps it would put a space before each part of a word.
        space = pre_tokenizers.Metaspace(" ", prepend_scheme="always", split=False)
        backend.pre_tokenizer = pre_tokenizers.Sequence([space, *steps])
    backend.no_truncation()
    backend.no_padding()
    backend.save(str(folder / "tokenizer.json"))

    positions = getattr(config, "max_position_embeddings", 0)
    limit = positions if positions > 0 else _USUAL_LIMIT
    if tokenizer.model_max_length > limit:
        limit -= 2  # the tokenizer does not know, and RoBERTa's family reserves two positions
    settings = {
        "limit": min(limit, tokenizer.model_max_length),
        "stand_in_id": tokenizer.unk_token_id or 0,
    }
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
