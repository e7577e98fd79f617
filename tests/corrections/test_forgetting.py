"""What a few corrections cost the ready model on other text."""

import random
from itertools import islice

import pytest

from srl_plugins.corpus import Sentence, read_corpus, write_corpus
from srl_plugins.models.prediction import predict_sentences
from tests.data import ROOT, shared
from tests.runs import Loaded, train


def arguments(sentences):
    frames = ((place, f) for place, sentence in enumerate(sentences) for f in sentence.frames)
    return {(place, f.predicate, argument) for place, f in frames for argument in f.arguments}


def labelled(loaded, sentences):
    return list(predict_sentences(loaded.model, loaded.reader, sentences))


@pytest.mark.slow
def test_50_corrections_are_learnt_and_cost_at_most_half_a_point(tmp_path, monkeypatch):
    pool, dev, test = (
        [s for s in read_corpus(shared(f"data/en/srl-span/en_ewt-{split}.conll05.gz")) if s.frames]
        for split in ("train", "dev", "test")
    )
    held_out = {sentence.words for sentence in dev + test}
    pool = [s for s in pool if s.words not in held_out and len(s.words) < 40]
    pool, before = random.Random(1).sample(pool, 400), Loaded("srl://en")
    pairs = zip(pool, labelled(before, pool), strict=True)
    wrong = (Sentence(s.words, s.frames, True) for s, found in pairs if s.frames != found.frames)
    corrections = list(islice(wrong, 50))
    assert len(corrections) == 50
    write_corpus(tmp_path / "corrections.jsonl", corrections, "annotations")
    for split in "TRAIN", "DEV":  # so that the run cannot fall back on the starting model
        monkeypatch.setenv(f"SRL_{split}", str(tmp_path / "corrections.jsonl"))
    after = Loaded(train(ROOT / "training_config/custom/fine_tune.jsonnet", tmp_path / "run"))

    gold, scores, errors = arguments(dev), [], []
    for model in before, after:
        found = arguments(labelled(model, dev))
        scores.append(200 * len(gold & found) / (len(gold) + len(found)))
        errors.append(len(arguments(corrections) ^ arguments(labelled(model, corrections))))
    print(f"EWT dev F1: {scores}. Wrong or missing arguments in the corrections: {errors}.")
    assert scores[0] - scores[1] <= 0.5
    assert errors[1] <= errors[0] / 2
