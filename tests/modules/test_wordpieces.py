"""Tokenizers of other kinds than BERT's, letter case, and what a fine-tuned encoder needs."""

import re

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoModel, ModernBertConfig, PreTrainedTokenizerFast, XLMRobertaConfig

from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.embedders.wordpieces import WordpieceIndexer, as_batch
from srl_plugins.modules.inference.precision import computing_in
from tests.runs import config_of, write_config


def pieces_of(words, folder, pieces, **options):
    (indexed,) = WordpieceIndexer(str(folder), **options).index_sentences([words])
    return [pieces[index] for index in indexed["piece_ids"]]


@pytest.mark.parametrize("first_steps", [[], [pre_tokenizers.Digits()]])
def test_a_byte_level_word_has_its_leading_space(first_steps, tmp_path):
    pieces = ["a", "1", "Ġ", "Ġa"]
    tokenizer = Tokenizer(models.BPE({own: i for i, own in enumerate(pieces)}, [("Ġ", "a")]))
    plain = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.pre_tokenizer = (
        pre_tokenizers.Sequence([*first_steps, plain]) if first_steps else plain
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    ModernBertConfig().save_pretrained(tmp_path)
    assert pieces_of(["a", "a1"], tmp_path, pieces) == ["Ġa", "Ġa", "1"]


def test_text_that_spells_a_unigram_models_special_token_is_text(tmp_path):
    pieces = ["<unk>", "<s>", "a", "<", "s", ">"]
    tokenizer = Tokenizer(models.Unigram([(own, -1.0) for own in pieces], 0))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>").save_pretrained(tmp_path)
    XLMRobertaConfig().save_pretrained(tmp_path)
    assert pieces_of(["a<s>"], tmp_path, pieces) == ["a", "<", "s", ">"]


def test_frozen_wordpieces_finds_modernberts_table_alone(tmp_path):
    config = config_of(write_config(tmp_path / "c.jsonnet", "srl.training.frozen_wordpieces"))
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    model = AutoModel.from_config(ModernBertConfig(num_hidden_layers=1, **sizes))
    (pattern,) = config["trainer"]["no_grad"]
    frozen = [own for name, own in model.named_parameters() if re.search(pattern, name)]
    assert list(map(id, frozen)) == [id(model.get_input_embeddings().weight)]


def test_word_dropout_can_be_added_to_an_archived_encoder(tiny_bert, tmp_path):
    name, folder = str(tiny_bert), str(tmp_path)
    indexer = WordpieceIndexer(name, serialization_dir=folder)
    PretrainedEncoder(name, serialization_dir=folder)
    encoder = PretrainedEncoder(name, serialization_dir=folder, word_dropout=1, dropout=0)
    first, second = encoder(**as_batch(indexer.index_sentences([["a"], ["b"]])))
    assert torch.equal(first, second)


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_an_uncased_encoder_sees_case_and_is_not_disturbed_by_emoji(precision, tiny_bert):
    indexer = WordpieceIndexer(str(tiny_bert), letter_case=True, hide_emoji=True)
    encoder = PretrainedEncoder(str(tiny_bert), letter_case=True).eval()
    torch.nn.init.normal_(encoder.shapes.weight)
    sentences = [["us", "go"], ["US", "go"], ["us", "❤️", "go"]]
    with torch.no_grad(), computing_in(precision, torch.device("cpu")):
        lower, upper, loving = encoder(**as_batch(indexer.index_sentences(sentences)))
    assert not torch.allclose(lower[0], upper[0], atol=0.1)
    assert torch.allclose(lower[:2], loving[[0, 2]], atol=1e-4)


def test_a_bare_space_need_not_stand_for_its_word(tmp_path):
    pieces = ["<unk>", "▁", "▁a", "走"]
    tokenizer = Tokenizer(models.Unigram([(own, -1.0) for own in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    XLMRobertaConfig().save_pretrained(tmp_path)
    assert pieces_of(["走", "a"], tmp_path, pieces) == ["▁", "走", "▁a"]
    assert pieces_of(["走", "a", " "], tmp_path, pieces, skip_spaces=True) == ["走", "▁a", "▁"]
