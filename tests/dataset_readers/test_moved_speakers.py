from dataclasses import replace

import pytest

from srl_plugins.corpus import Sentence, Tree, write_corpus
from srl_plugins.dataset_readers import moved_speakers
from srl_plugins.dataset_readers.span import JsonLinesReader
from tests.data import frame

SAID = Sentence(
    ("She", "said", "that", "bus", "fares", "will", "fall", "."),
    (frame(1, (0, "ARG0"), (2, 7, "ARG1")), frame(6, (3, 5, "ARG1"), (5, "ARGM-MOD"))),
    labelled=True,
    tree=Tree(
        (2, 0, 7, 5, 7, 7, 2, 2),
        ("nsubj", "root", "mark", "compound", "nsubj", "aux", "ccomp", "punct"),
    ),
    tags=("PRP", "VBD", "IN", "NN", "NNS", "MD", "VB", "."),
)


@pytest.mark.parametrize(
    ("inside", "text", "frames"),
    [
        (
            1,
            "Bus fares , she said , will fall .",
            [
                frame(4, (0, 2, "ARG1"), (3, "ARG0"), (6, 8, "C-ARG1")),
                frame(7, (0, 2, "ARG1"), (6, "ARGM-MOD")),
            ],
        ),
        (
            0,
            "Bus fares will fall , she said .",
            [frame(3, (0, 2, "ARG1"), (2, "ARGM-MOD")), frame(6, (0, 4, "ARG1"), (5, "ARG0"))],
        ),
    ],
)
def test_the_frames_and_tree_follow_the_words(inside, text, frames, monkeypatch):
    monkeypatch.setattr(moved_speakers, "_SHARE_INSIDE", inside)
    moved = moved_speakers.with_moved_speaker(SAID)
    assert (" ".join(moved.words), list(moved.frames)) == (text, frames)
    assert moved.words[moved.checked_tree().heads[1] - 1] == "fall"


def test_the_reader_adds_a_copy_only_of_what_is_reported(tmp_path):
    denied = replace(SAID, frames=(frame(1, (0, "ARG0"), (2, "ARGM-NEG"), (3, 7, "ARG1")),))
    write_corpus(tmp_path / "corpus", [SAID, denied], "annotations")
    read = JsonLinesReader(move_speakers=True).usable_sentences(tmp_path / "corpus")
    assert [sentence.words[0] for sentence in read] == ["She", "Bus", "She"]
