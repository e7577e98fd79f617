"""The manual's examples run, its other commands parse, and its links lead somewhere."""

import io
import re
import shlex
import sys
from unittest import mock

import pytest
from allennlp.commands import parse_args

from tests.data import ROOT
from tests.runs import allennlp

PAGES = [str(path.relative_to(ROOT)) for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
# These need a corpus, a download or a file of the reader's, or take minutes.
NOT_QUICK = re.compile(
    r"\b(ARCHIVE|BASELINE|CONFIG|GOLD|MODEL|SRL_\w+)\b|training_config/|data/ewt|runs/(?!tiny)"
    r"|srl-(bulk|experiment)|inputs\.jsonl|srl-convert frames| model\.tar\.gz| dev\.conll05"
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
