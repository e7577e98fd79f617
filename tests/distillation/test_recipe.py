"""The ready models' recipe in miniature, and the command that labels text for it."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from unittest import mock

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.predictors import Predictor

import srl_plugins
from srl_plugins.corpus import Argument, Frame, Sentence, read_corpus, write_corpus
from srl_plugins.distillation import lessons
from srl_plugins.distillation.teacher import with_omitted_modifiers
from tests.data import FIXTURES, ROOT, ancora_release, fixture, frame
from tests.embeddings import write_multilingual
from tests.runs import allennlp, train

TEXT = FIXTURES / "documents.jsonl"


def miniature(folder, encoder):
    """The recipe's data and config, with fixtures for its corpora and `encoder` for both of its."""
    (folder / "data/ewt").mkdir(parents=True)
    for name, source in {
        "en_ewt-train.conll05": "span/train.conll05",
        "en_ewt-dev.conll05": "span/dev.conll05",
        "en_ewt-ud-train.conllu": "dependency/train.conll09",
    }.items():
        shutil.copyfile(FIXTURES / source, folder / "data/ewt" / name)
    rated = [
        Sentence(s.words, tuple(Frame(at, factual_score=1.0) for at in s.predicates), rated=True)
        for s in fixture("span/train.conll05")
    ]
    write_corpus(folder / "data/ewt/en_ewt-factuality-train.jsonl", rated, "annotations")
    allennlp("srl-prepare", "frames", folder / "data/frames", "--from", FIXTURES / "frames")
    for config in shutil.copytree(ROOT / "training_config", folder / "configs").rglob("*sonnet"):
        text = re.sub("FacebookAI/roberta-large|intfloat/e5-small-v2", encoder, config.read_text())
        text = re.sub(r"\blayers: (20|14|6)\b", "layers: 1", text)
        config.write_text(re.sub(r"max_length: \d+", "max_length: 48", text))


def make_commands(*variables):
    """What make would run next. Here those commands run in the tests' process, to save starts."""
    command = ["make", "--dry-run", "--silent", "-f", "configs/ready/Makefile", *variables]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def run(command):
    settings, found, arguments = command.partition("allennlp ")
    if not found:
        subprocess.run(command, shell=True, check=True)
        return
    with mock.patch.dict(os.environ, (setting.split("=") for setting in settings.split())):
        allennlp(*shlex.split(arguments))


@pytest.mark.skipif(not shutil.which("make"), reason="the recipe is a Makefile")
def test_the_whole_recipe_with_a_stop_in_the_middle(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SRL_ENCODER_FOLDER", str(tiny_bert))
    monkeypatch.setattr(lessons, "SENTENCES_PER_FILE", 1)  # stages take only some of the files
    miniature(tmp_path, str(tiny_bert))
    start = train("configs/ewt/ready.jsonnet", tmp_path / "start", {"trainer.num_epochs": 1})
    variables = f"START={start}", f"TEXT={TEXT}", "HELD_OUT=data/ewt/en_ewt-dev.conll05"
    commands = make_commands(*variables)
    stop = commands.index("mv runs/large_2/model.tar.gz runs/large_2.tar.gz")
    for command in commands[:stop]:
        run(command)
    rest = make_commands(*variables)
    assert rest == [commands[stop - 1].replace("--force", "--recover"), *commands[stop:]]
    for command in rest:
        run(command)
    assert make_commands(*variables) == []

    shutil.rmtree("data")
    inputs = {"sentence": "Voters 🎉 re-elected Noor.", "predicates": [2]}
    for archive in "en.tar.gz", "en-large.tar.gz":
        (verb,) = Predictor.from_path(archive).predict_json(inputs)["verbs"]
        assert (verb["roleset"], verb["roleset_known"]) == ("reelect.01", True)
    allennlp("srl-compact", "runs/small.tar.gz", "runs/mean.tar.gz", "--average-with", start)
    paths = "runs/mean.tar.gz", "runs/small.tar.gz", start
    mean, later, earlier = (load_archive(path).model.state_dict() for path in paths)
    shared, added = "tagger.scorer.bias", "factuality.scorer.2.bias"
    torch.testing.assert_close(mean[shared], (later[shared] + earlier[shared]) / 2)
    assert added not in earlier and mean[added].equal(later[added])
    shutil.rmtree("runs")
    later = make_commands("LARGE=srl://en-large", "en-large.tar.gz")
    first = next(command for command in later if "allennlp train" in command)
    assert first.startswith("SRL_STAGE=large_3 SRL_ARCHIVE=srl://en-large ")


@pytest.mark.skipif(not shutil.which("make"), reason="the recipe is a Makefile")
def test_the_spanish_recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "training_config", "configs")
    allennlp("srl-prepare", "ancora", "data/ancora", "--from", ancora_release(tmp_path))
    goal = f"MULTILINGUAL={write_multilingual(tmp_path / 'encoder')}", "es.tar.gz"
    for command in make_commands(*goal):
        run(command)
    assert make_commands(*goal) == []

    for folder in "runs", "encoder":
        shutil.rmtree(folder)
    shutil.move("es.tar.gz", "earlier.tar.gz")
    commands = make_commands("SPANISH=earlier.tar.gz", "es.tar.gz")
    assert sum("allennlp train" in command for command in commands) == 1
    for command in commands:
        run(command)
    for folder in "data", "runs":
        shutil.rmtree(folder)
    pipeline = srl_plugins.load("es.tar.gz").pipeline
    (verb,) = pipeline.run_one({"sentence": "Łucja lo ha dicho.", "predicates": [3]}).frames
    assert (verb.roleset, verb.lemma) == ("decir.a3", "decir")
    assert pipeline.glossary.meaning(verb.roleset, "ARG0") == "doer"


def test_stages_of_one_model_are_averaged(archive_of, trained, tmp_path):
    stage = trained("span_baseline")
    other = train("span_baseline", tmp_path / "run", {"trainer.num_epochs": 1})
    allennlp("srl-compact", other, tmp_path / "mean.tar.gz", "--average-with", stage)
    mean, first, second = (
        load_archive(path).model.encoder.state_dict()
        for path in (tmp_path / "mean.tar.gz", other, stage)
    )
    biases = [name for name in mean if "bias" in name]  # these are not rounded
    assert not all(first[name].allclose(second[name]) for name in biases)
    for name in biases:
        torch.testing.assert_close(mean[name], (first[name] + second[name]) / 2)
    with pytest.raises(ConfigurationError, match="cannot be averaged"):
        allennlp("srl-compact", other, tmp_path / "x.tar.gz", "--average-with", archive_of("lisa"))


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
