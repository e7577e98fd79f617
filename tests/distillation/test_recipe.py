"""The ready model's recipe in miniature, and the command that labels text for it."""

import json
import shutil
from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from srl_plugins.corpus import Argument, read_corpus
from srl_plugins.distillation import lessons
from srl_plugins.distillation.teacher import with_omitted_modifiers
from tests.data import FIXTURES, ROOT, frame
from tests.runs import allennlp, config_of, train

TEXT = FIXTURES / "documents.jsonl"


def test_the_whole_recipe(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/ewt").mkdir(parents=True)
    (tmp_path / "runs").mkdir()
    for name, source in {
        "en_ewt-train.conll05": "span/train.conll05",
        "en_ewt-dev.conll05": "span/dev.conll05",
        "en_ewt-ud-train.conllu": "dependency/train.conll09",
    }.items():
        shutil.copyfile(FIXTURES / source, tmp_path / "data/ewt" / name)

    def stage(name, path=None):
        text = json.dumps(config_of(ROOT / f"training_config/{path or f'distil/{name}'}.jsonnet"))
        for encoder in "FacebookAI/roberta-base", "intfloat/e5-small-v2":
            text = text.replace(encoder, str(tiny_bert))
        config = json.loads(text.replace('"max_length": 128', '"max_length": 48'))
        config["model"]["embedder"]["token_embedders"]["pieces"]["layers"] = 1
        config["trainer"]["num_epochs"] = 1
        return train(config, tmp_path / "runs" / name)

    allennlp("srl-prepare", "frames", "data/frames", "--from", FIXTURES / "frames")
    *_, teacher = map(stage, ["teacher_1", "teacher_2", "teacher_3"])
    allennlp("srl-teach", teacher, TEXT, "data/lessons", "--examples", "data/frames/examples.jsonl")
    stage("student_0", "ewt/ready")
    *_, student = map(stage, ["student_1", "student_2"])
    examples = "--examples", "data/frames/examples.jsonl"
    allennlp("srl-teach", student, TEXT, "data/examples", *examples, "--max-words", 0)
    assert not list(tmp_path.glob("data/examples/text-*"))
    *_, teacher = map(stage, ["teacher_4", "teacher_5"])
    allennlp("srl-ensemble", teacher, student, "--output-file", "runs/both.tar.gz")
    allennlp("srl-teach", "runs/both.tar.gz", TEXT, "data/lessons_2")
    third, last = map(stage, ["student_3", "student_4"])
    allennlp("srl-compact", last, "en.tar.gz", "--average-with", third, student)
    mean, *stages = (
        load_archive(own).model.encoder.state_dict() for own in ("en.tar.gz", last, third, student)
    )
    for name in (name for name in mean if "bias" in name):  # these are not rounded
        torch.testing.assert_close(mean[name], sum(own[name] for own in stages) / 3)
        assert not mean[name].allclose(stages[0][name])
    with pytest.raises(ConfigurationError, match="cannot be averaged"):
        allennlp("srl-compact", last, "other.tar.gz", "--average-with", teacher)
    shutil.rmtree("data")
    inputs = {"sentence": "Voters 🎉 re-elected Noor.", "predicates": [2]}
    (verb,) = Predictor.from_path("en.tar.gz").predict_json(inputs)["verbs"]
    assert (verb["roleset"], verb["roleset_known"]) == ("reelect.01", True)


def test_lessons_resume_and_grow(archive_of, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "SENTENCES_PER_FILE", 2)
    teacher, whole, parts = archive_of("span_framed"), tmp_path / "whole", tmp_path / "parts"
    allennlp("srl-teach", teacher, TEXT, whole)
    allennlp("srl-teach", teacher, TEXT, parts, "--max-words", 1)
    (first,) = parts.glob("*.jsonl")
    written = first.stat().st_mtime_ns
    allennlp("srl-teach", teacher, TEXT, parts)
    taught = list(read_corpus(parts))
    assert (first.stat().st_mtime_ns, taught) == (written, list(read_corpus(whole)))
    assert len(taught) == 6
    assert all(s.checked_tree() and len(s.tags) == len(s.words) for s in taught)
    frames = [own for sentence in taught for own in sentence.frames]
    assert frames and all(set(f.arguments) <= set(f.beliefs.arguments) for f in frames)
    with pytest.raises(ConfigurationError, match="begun with other text"):
        allennlp("srl-teach", teacher, TEXT, parts, "--skip-ids", "town/")


def test_skipped_and_held_out_text_is_not_labelled(archive_of, tmp_path):
    (tmp_path / "dev").write_text('{"sentences": [["Tom", "picked", "up", "the", "key"]]}')
    options = "--skip-ids", "town/", "--held-out", tmp_path / "dev"
    allennlp("srl-teach", archive_of("span_baseline"), TEXT, tmp_path / "out", *options)
    assert sorted(s.words[1] for s in read_corpus(tmp_path / "out")) == ["hunt", "keeper"]


def test_mistakes(archive_of, tmp_path):
    (tmp_path / "text").write_text('{"text": "Owls hunt."}\n{"body": "Owls hunt."}\n')
    for teacher, text, cause in (
        ("span_framed", tmp_path / "text", "line 2"),
        ("span_framed", TEXT, "holds other files"),
        ("mixture", TEXT, "span model"),
    ):
        with pytest.raises(ConfigurationError, match=cause):
            allennlp("srl-teach", archive_of(teacher), text, tmp_path)


def test_an_example_gains_sure_modifiers_only():
    example = frame(1, (0, "ARG0"), (2, 4, "ARG1"))
    found = [(3, "ARGM-LOC", 1), (4, "ARG2", 1), (5, "ARGM-TMP", 0.9), (6, "ARGM-MNR", 0.5)]
    predicted = replace(example, arguments=tuple(Argument(i, i + 1, *rest) for i, *rest in found))
    roles = [argument.role for argument in with_omitted_modifiers(example, predicted).arguments]
    assert roles == ["ARG0", "ARG1", "ARGM-TMP"]
