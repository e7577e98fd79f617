"""Tiny random stand-ins for pretrained embeddings, in the files of the real ones."""

import json
import random
import string

import h5py
import numpy
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, BertTokenizer, PreTrainedTokenizerFast


def write_bert(folder):
    """Its pieces are single letters, and it takes 48 at a time."""
    letters = string.ascii_lowercase + string.digits
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*specials, "the", *letters, *string.punctuation, *(f"##{c}" for c in letters)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, model_max_length=48).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 48}
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=4, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def write_multilingual(folder):
    """A BERT with a unigram vocabulary like XLM-R's: letters, a few words, and last its mask."""
    letters = [*string.ascii_letters, *string.punctuation, *"▁áéíóúñłЖ中文"]
    words = ["▁censo", "▁ayer", "▁Vidal", "▁casa", "ción", "▁Straße", "▁中文"]
    specials = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}
    pieces = [*specials.values(), *words, *letters, "<mask>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=256, mask_token="<mask>", **specials
    ).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 256}
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=5, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def write_elmo(folder):
    """The options file and the weights file."""
    characters = {"activation": "relu", "filters": [[1, 4], [2, 4]], "n_highway": 1}
    characters |= {"embedding": {"dim": 4}, "n_characters": 262, "max_characters_per_token": 50}
    lstm = {"projection_dim": 6, "dim": 10, "n_layers": 2, "use_skip_connections": True}
    lstm |= {"cell_clip": 3, "proj_clip": 3}
    (folder / "options.json").write_text(json.dumps({"char_cnn": characters, "lstm": lstm}))

    shapes = {"char_embed": (261, 4), "CNN_proj/W_proj": (8, 6), "CNN_proj/b_proj": (6,)}
    for i in range(2):
        shapes |= {f"CNN/W_cnn_{i}": (1, i + 1, 4, 4), f"CNN/b_cnn_{i}": (4,)}
        for layer in range(2):
            cell = f"RNN_{i}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            shapes |= {f"{cell}/W_0": (12, 40), f"{cell}/B": (40,), f"{cell}/W_P_0": (10, 6)}
    for gate in "transform", "carry":
        shapes |= {f"CNN_high_0/W_{gate}": (8, 8), f"CNN_high_0/b_{gate}": (8,)}
    generator = numpy.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = generator.normal(0, 0.4, shape).astype("float32")
    return folder / "options.json", folder / "weights.hdf5"


def vector_lines(words, dim):
    """The same word always gets the same vector."""
    rows = ((word, random.Random(word)) for word in words)
    return "".join(f"{w} {' '.join(f'{r.gauss():.3f}' for _ in range(dim))}\n" for w, r in rows)
