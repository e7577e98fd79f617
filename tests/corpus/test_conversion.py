import json
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from srl_plugins.corpus import CorpusError, Sentence, Tree, read_corpus
from srl_plugins.corpus.conversion import TARGETS, convert, head_word
from srl_plugins.corpus.formats.detection import DEPENDENCY_FORMATS
from tests.data import as_tree, fixture, frame, head_lists, propositions, random_span_frame, shared

WORDS = st.sampled_from(
    ["owl", "#", "_", "*", "-", "(", "1", "Y", "3.5", "走", "{", "a|b", "(A0*)"]
)
WITHOUT_SENSES = ("words_props", "props", "jsonlines")
COLUMNS = "lose their other columns, such as lemmas and tags"


@st.composite
def sentences(draw, spans):
    tree = as_tree(draw(head_lists()))
    words = tuple(draw(WORDS) for _ in tree.heads)
    positions = st.integers(0, len(words) - 1)
    frames = []
    for predicate in sorted(draw(st.sets(positions, max_size=3))):
        roles = st.sampled_from(["ARG0", "C-ARG1", "ARGM-TMP", "ACT"])
        own = frame(predicate, *draw(st.sets(st.tuples(positions, roles), max_size=4)))
        if spans:
            own = random_span_frame(draw(st.randoms(use_true_random=False)), len(words), predicate)
        frames.append(replace(own, roleset=draw(st.sampled_from(["go.01", "make_up.LV"]))))
    return Sentence(words, tuple(frames), True, tree)


def held_fields(corpus, target):
    return [
        (
            len(s.words) if target == "props" else s.words,
            [(f.predicate, f.arguments, target in WITHOUT_SENSES or f.roleset) for f in s.frames],
            target in DEPENDENCY_FORMATS and s.tree,
        )
        for s in corpus
    ]


@pytest.mark.parametrize("target", TARGETS)
@given(data=st.data())
def test_random_sentences_survive_a_round_trip(target, data, tmp_path_factory):
    corpus = data.draw(
        st.lists(sentences(target not in DEPENDENCY_FORMATS), min_size=1, max_size=3)
    )
    # In its flagged layout, a file without any predicate is plain CoNLL-U.
    assume(target != "universal_propositions_flagged" or any(s.frames for s in corpus))
    path = tmp_path_factory.getbasetemp() / "round-trip"
    convert(corpus, path, target)
    assert held_fields(read_corpus(path), target) == held_fields(corpus, target)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("language", ["en", "other"])
def test_real_files_survive_a_round_trip(target, language, tmp_path):
    names = {"en": "en/srl-span/en_ewt-dev.conll05", "other": "zh/srl-up2/zh_gsd-dev.words-props"}
    if target in DEPENDENCY_FORMATS:
        names = {"en": "en/srl-dep/en_ewt-dev.conll09", "other": "fi/srl-dep/fipb-test.conll09"}
    corpus = list(read_corpus(shared(f"data/{names[language]}.gz")))
    convert(corpus, tmp_path / "out", target)
    assert held_fields(read_corpus(tmp_path / "out"), target) == held_fields(corpus, target)


@pytest.mark.parametrize(
    ("name", "target", "losses"),
    [
        ("span/dev.conll05", "conll2005", {}),
        ("span/dev.conll05", "props", {"lose their words": 5, "lose rolesets": 4, COLUMNS: 5}),
        (
            "dependency/dev.conll09",
            "conll2012",
            {
                "lose their dependency tree": 5,
                "have head words written as spans of one word": 5,
                COLUMNS: 5,
            },
        ),
    ],
)
def test_losses_are_counted(name, target, losses, tmp_path):
    assert convert(fixture(name), tmp_path / "out", target) == losses


@pytest.mark.parametrize("target", ["conll2009", "conll2005", "conll2012"])
def test_words_that_columns_cannot_hold_are_reported(target, tmp_path):
    odd = Sentence(("New\tYork", "", "a\nb"), (frame(0, (1, "ARG0"), roleset="a.01"),), True)
    losses = convert([odd, Sentence((), (), True)], tmp_path / "out", target)
    assert losses == {"have blanks in words changed": 1, "are empty, and are left out": 1}
    assert [s.frames for s in read_corpus(tmp_path / "out")] == [odd.frames]


def test_spans_become_head_words_given_trees(tmp_path):
    spans, trees = fixture("span/dev.conll05"), fixture("dependency/dev.conll09")
    with pytest.raises(CorpusError, match=r"line 1: .*--trees"):
        convert(spans, tmp_path / "out", "conll2009")
    losses = convert(spans, tmp_path / "out", "conll2009", trees)
    assert losses["have spans reduced to head words"] == 4
    assert list(read_corpus(tmp_path / "out")) == trees


def test_the_head_of_a_span_that_is_no_subtree_dominates_most_of_it():
    assert head_word(Tree((4, 3, 4, 0), ("dep",) * 4), 0, 3) == 2


def test_allennlp_models_reads_the_conll2012_output(tmp_path):
    from allennlp_models.common.ontonotes import Ontonotes

    convert(fixture("span/dev.jsonlines"), tmp_path / "dev.gold_conll", "conll2012")
    first, *_ = Ontonotes().sentence_iterator(str(tmp_path / "dev.gold_conll"))
    assert first.srl_frames == [("fixed", ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"])]


def predicted(tmp_path, *records):
    (tmp_path / "in").write_text("\n".join(map(json.dumps, records)))
    return list(read_corpus(tmp_path / "in"))


def test_predictions_are_read(predictor_of, tmp_path):
    inputs = [{"text": ""}, {"text": "Owls hunt mice. Chapter nine."}, {"tokens": ["Chapter"]}]
    found = predicted(tmp_path, *predictor_of("span_baseline").predict_batch_json(inputs))
    hunt = frame(1, (0, "ARG0"), (2, "ARG1"), roleset="hunt.01")
    assert [sentence.frames for sentence in found[:2]] == [(hunt,), ()]
    assert len(found) == 3


def test_tags_alone_are_enough(tmp_path):
    verbs = [{"verb": "c", "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "B-ARG1"]}]
    expected = frame(2, (0, 2, "ARG0"), (3, "ARG1"), (4, "ARG1"))
    found = predicted(tmp_path, {"verbs": verbs, "words": list("abcde")})
    assert propositions(found) == [(tuple("abcde"), [(2, expected.arguments)])]


@pytest.mark.parametrize(
    ("verb", "message"),
    [
        ({"tags": ["B-V", "O"], "arguments": [{"role": "A", "start": 1, "end": 2}]}, "disagree"),
        ({"tags": ["B-V", "B-A"], "arguments": []}, "disagree"),
        ({"index": 0, "arguments": [{"role": "A", "start": 1, "end": 3}]}, "within 2 words"),
        ({"tags": ["B-V"]}, "one tag for each"),
        ({"tags": ["B-V", "ARG0"]}, "not a BIO tag"),
        ({"arguments": []}, "'index'"),
    ],
)
def test_a_bad_correction_names_its_line(verb, message, tmp_path):
    with pytest.raises(CorpusError, match=f"in, line 2: .*{message}"):
        predicted(tmp_path, {"words": [], "verbs": []}, {"words": ["a", "b"], "verbs": [verb]})
