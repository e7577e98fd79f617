import gzip
import json
import shutil
import zipfile
from unittest import mock

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, Vocabulary
from allennlp.modules.elmo import _ElmoBiLm
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, BertModel

from srl_plugins.corpus import Sentence
from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.embedders.word_vectors import LowercaseFirstIndexer, WordVectors
from srl_plugins.modules.embedders.wordpieces import WordpieceIndexer, as_batch, windows
from srl_plugins.modules.inference.precision import computing_in
from tests.data import fixture
from tests.embeddings import vector_lines
from tests.runs import Loaded, assert_same_predictions, train, weights, write_config

SENTENCES = fixture("dependency/dev.conll09")


def trained(tmp_path, embedding, name="run", epochs=1):
    expression = f"tiny.dependency(srl.methods.transformer, {embedding})"
    config = write_config(tmp_path / f"{name}.jsonnet", expression)
    return train(config, tmp_path / name, {"trainer.num_epochs": epochs})


def quoted(path):
    return json.dumps(str(path))


def embedded(folder, words, encoder):
    indexed = WordpieceIndexer(str(folder)).tokens_to_indices(list(map(Token, words)), Vocabulary())
    return encoder.eval()(**{key: torch.tensor([values]) for key, values in indexed.items()})[0]


@given(st.integers(0, 200), st.integers(1, 50))
def test_windows_cover_each_piece_once(length, size):
    parts = list(windows(length, size))
    assert [piece for _, own in parts for piece in own] == list(range(length))
    assert all(len(window) <= size and set(own) <= set(window) for window, own in parts)


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_pieces_are_pooled_to_words(pooling, tiny_bert):
    inputs = AutoTokenizer.from_pretrained(tiny_bert)("the owl", return_tensors="pt")
    pieces = AutoModel.from_pretrained(tiny_bert)(**inputs).last_hidden_state[0]
    expected = torch.stack([pieces[1], pieces[2] if pooling == "first" else pieces[2:5].mean(0)])
    encoder = PretrainedEncoder(str(tiny_bert), pooling=pooling)
    torch.testing.assert_close(embedded(tiny_bert, ["the", "owl"], encoder), expected)


def test_every_word_gets_a_vector(tiny_bert):
    words = ["Ines", "\u200b", "", "[SEP]", "x." * 1200, *["crate"] * 100]
    vectors = embedded(tiny_bert, words, PretrainedEncoder(str(tiny_bert)))
    assert len(vectors) == len(words)
    assert (vectors.norm(dim=1) > 0).all()


def test_invisible_words_leave_the_others_as_they_are(tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert))
    vectors = embedded(tiny_bert, ["", "the", "\u200b", "owl", "\u00ad"], encoder)
    torch.testing.assert_close(vectors[[1, 3]], embedded(tiny_bert, ["the", "owl"], encoder))
    assert len(embedded(tiny_bert, ["", "\u200b"], encoder)) == 2


def test_an_unknown_encoder_is_named():
    with pytest.raises(ConfigurationError, match="Cannot load the encoder 'no/such-model'"):
        PretrainedEncoder("no/such-model")


@pytest.mark.parametrize("header", ["", "3 4\n"])
@pytest.mark.parametrize("suffix", [".txt", ".vec.gz", ".zip"])
def test_a_word_unseen_in_training_keeps_its_vector(header, suffix, tmp_path):
    lines = vector_lines(["owls", "morning", "good"], 4)
    path, content = tmp_path / f"vectors{suffix}", (header + lines).encode()
    if suffix == ".zip":
        with zipfile.ZipFile(path, "w") as zipped:
            zipped.writestr("vectors.txt", content)
    else:
        path.write_bytes(gzip.compress(content) if suffix.endswith(".gz") else content)
    archive = trained(tmp_path, f"srl.embeddings.static({quoted(path)}, 4, kept=2)")
    path.unlink()

    loaded = Loaded(archive)
    tokens = loaded.tensors([Sentence(("Good", "morning", "unlisted"))])["tokens"]
    past_the_limit, morning, unknown = loaded.model.embedder(tokens)[0]
    expected = torch.tensor([float(value) for value in lines.splitlines()[1].split()[1:]])
    torch.testing.assert_close(morning / morning.norm(), expected / expected.norm())
    assert past_the_limit.equal(unknown)


@pytest.mark.parametrize("kind", ["frozen", "elmo"])
def test_frozen_vectors_are_computed_once_and_archived(kind, tiny_bert, tiny_elmo, tmp_path):
    files = shutil.copytree(tiny_bert if kind == "frozen" else tiny_elmo[0].parent, tmp_path / "f")
    key, network, contextual = "pieces", BertModel, f"frozen({quoted(files)}, mixed_layers=2)"
    options = {"cache_folder": str(tmp_path / "cache")}
    if kind == "elmo":
        key, network, contextual = "elmo", _ElmoBiLm, "elmo"
        options["options_file"], options["weight_file"] = (str(files / p.name) for p in tiny_elmo)

    def run(name, epochs, **more):
        changes = f"{{ contextual+: {{ {key}+: {json.dumps(options | more)} }} }}"
        embedding = f"srl.embeddings.learned(8) + srl.embeddings.{contextual} + {changes}"
        with mock.patch.object(network, "forward", autospec=True, side_effect=real) as forward:
            return trained(tmp_path, embedding, name, epochs), forward.call_count

    real = network.forward
    uncached, uncached_calls = run("uncached", 3, cache=False)
    cached, calls = run("cached", 3)
    assert calls * 6 == uncached_calls  # training and validation batches, in three epochs
    assert run("again", 1)[1] == 0
    torch.testing.assert_close(weights(cached), weights(uncached), atol=1e-2, rtol=0)

    together = Loaded(cached).predict(SENTENCES)
    shutil.rmtree(files)
    shutil.rmtree(tmp_path / "cache")
    loaded = Loaded(cached)
    assert_same_predictions([loaded.predict([s])[0] for s in SENTENCES], together)


def test_the_cache_tells_weights_layers_pooling_and_precision_apart(tiny_bert, tmp_path):
    def encoder(**options):
        return PretrainedEncoder(str(tiny_bert), False, cache_folder=str(tmp_path), **options)

    changed = encoder()
    next(changed.parameters()).data += 1
    for each in encoder(), encoder(), changed, encoder(pooling="mean"), encoder(mixed_layers=2):
        embedded(tiny_bert, ["owls"], each)
    with computing_in("bfloat16", torch.device("cpu")):
        embedded(tiny_bert, ["owls"], encoder())
    assert len(list(tmp_path.iterdir())) == 5
    assert len(embedded(tiny_bert, ["o", "wls"], encoder())) == 2


def test_a_word_is_looked_up_in_lower_case_first():
    vocabulary = Vocabulary(tokens_to_add={"tokens": ["the", "The", "Haus", "NATO"]})
    words = map(Token, ["The", "Haus", "haus", "NATO", "other"])
    ids = LowercaseFirstIndexer().tokens_to_indices(list(words), vocabulary)["tokens"]
    found = list(map(vocabulary.get_token_from_index, ids))
    assert found == ["the", "Haus", "Haus", "NATO", "@@UNKNOWN@@"]


def test_extending_the_vocabulary_scales_new_words_and_survives_new_characters(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text(vector_lines(["Owls", "Čech"], 300))
    embedding = f"srl.embeddings.frozen_with_characters({quoted(path)}) + {{ vocabulary: {{}} }}"
    loaded = Loaded(trained(tmp_path, embedding))
    sentence = Sentence(("Čech",))
    instance = loaded.reader.text_to_instance(sentence)
    loaded.reader.apply_token_indexers(instance)
    loaded.model.vocab.extend_from_instances([instance])
    loaded.model.extend_embedder_vocab({"embedder.token_embedder_words": str(path)})
    assert loaded.model.embedder.token_embedder_words.weight[-1].norm() == pytest.approx(1)
    assert loaded.predict([sentence])[0].words == ("Čech",)


def test_extending_the_vocabulary_hides_no_vector_behind_a_random_one(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text(vector_lines(["Haus", "Baum", "other"], 4))
    vocabulary = Vocabulary(tokens_to_add={"tokens": ["Haus"]})
    table = WordVectors(embedding_dim=4, pretrained_file=str(path), vocab=vocabulary)
    vocabulary.add_tokens_to_namespace(["haus", "baum", "Baum", "unlisted"])
    table.extend_vocab(vocabulary)
    _, unknown, house, lower_house, lower_tree, tree, unlisted = table.weight.tolist()
    assert (lower_house, lower_tree, unlisted) == (house, tree, unknown)
    assert tree not in (house, unknown)


def test_word_dropout_masks_whole_words_in_training_only(tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert), layers=2, word_dropout=0.5)
    assert len(encoder.transformer.encoder.layer) == 2
    inputs = as_batch(WordpieceIndexer(str(tiny_bert)).index_sentences([["ox"] * 20]))
    seen = []
    encoder.transformer.get_input_embeddings().register_forward_pre_hook(
        lambda _, given: seen.append(given[0][0])
    )
    torch.manual_seed(0)
    encoder(**inputs)
    encoder.eval()(**inputs)
    masked, untouched = (ids == 4 for ids in seen)
    assert 0 < masked.sum() < 40
    assert masked[1:-1:2].equal(masked[2:-1:2])
    assert not (masked[0] or masked[-1] or untouched.any())
