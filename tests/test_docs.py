"""The manual's examples run, its other commands parse, and its links lead somewhere."""

import io
import re
import shlex
import sys
from unittest import mock

import pytest
from allennlp.commands import parse_args

from srl_plugins.corpus import read_corpus
from tests import reference
from tests.data import ROOT
from tests.runs import allennlp

PAGES = [str(path.relative_to(ROOT)) for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
# These need a corpus, a download or a file of the reader's, or take minutes.
NOT_QUICK = re.compile(
    r"\b(ARCHIVE|BASELINE|CONFIG|GOLD|MODEL|SRL_\w+)\b|training_config/|data/(ewt|text)|runs/(?!tiny)"
    r"|srl-(bulk|experiment|prepare)|push-to-hf|allennlp serve|articles/|posts\."
    r"|inputs\.jsonl|srl-convert (frames|checked)| model\.tar\.gz| dev\.conll05"
)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def commands(page):
    joined = text_of(page).replace("\\\n", " ")
    return re.findall(r"(?m)^    ((?:echo .*\| |(?:SRL_\w+=\S+ )*)allennlp .*)$", joined)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    for command in commands(page):
        words = shlex.split(command, comments=True)
        arguments = words[words.index("allennlp") + 1 :]
        if NOT_QUICK.search(command):
            with mock.patch.object(sys, "argv", ["allennlp", *arguments]):
                assert parse_args()[1].func
        else:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(words[1].encode())))
            allennlp(*arguments)
    names = {"__name__": "example"}
    for example in re.findall(r"(?s)```python\n(.*?)```", text_of(page)):
        exec(example, names)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@pytest.mark.parametrize("page", reference.PAGES)
def test_every_key_flag_and_public_name_is_documented(page):
    generated = reference.PAGES[page]()
    assert [line for line in generated.splitlines() if reference.MISSING in line] == []
    assert generated == text_of(page), "run python -m tests.reference"


def test_the_training_file_in_the_manual_is_a_corpus(tmp_path):
    (text,) = re.findall(r"(?s)```text\n(.*?)```", text_of("docs/data.md"))
    (tmp_path / "train.conll05").write_text(text)
    frames = [own.frames for own in read_corpus(tmp_path / "train.conll05")]
    assert [[frame.roleset for frame in own] for own in frames] == [
        ["hunt.01"],
        ["want.01", "sell.01"],
    ]
