"""AnCora's XML, and the corpus that `srl-prepare ancora` makes of it."""

import gzip
import math

import pytest
from allennlp.common.checks import ConfigurationError

from srl_plugins.corpus import CorpusError, detect_format, read_corpus
from srl_plugins.corpus.formats.ancora import parse_document
from srl_plugins.corpus.formats.syntax_columns import constituents, lemmas, tags
from srl_plugins.corpus.thematic_roles import ThematicRoles
from srl_plugins.dataset_readers.span import AncoraReader
from srl_plugins.preparation.ancora import prepare_ancora
from tests.data import FIXTURES, ancora_release, frame, shared
from tests.runs import allennlp, run_metrics, train

DOCUMENT = FIXTURES / "ancora/owls.tbf.xml"
TEXT = DOCUMENT.read_text(encoding="utf-8")


@pytest.fixture
def release(tmp_path):
    return ancora_release(tmp_path)


def test_spans_have_the_english_names():
    said, clapped = read_corpus(DOCUMENT)
    assert " ".join(said.words) == "Ana Vidal no ha dicho que llevó a cabo el censo de búhos ayer ."
    assert said.frames == (
        frame(4, (0, 2, "ARG0"), (2, "ARGM-NEG"), (5, 14, "ARG1"), roleset="decir.a3"),
        frame(6, (9, 13, "ARG1"), (13, "ARGM-TMP"), roleset="llevar_a_cabo.a2"),
    )
    assert [(piece.start, piece.end) for piece in said.frames[1].verb_pieces] == [(6, 9)]
    assert clapped.frames == (
        frame(0, (2, 4, "ARGM-PRP"), roleset="dar.a2"),
        frame(3, roleset="avisar.d1"),
    )
    assert (detect_format(DOCUMENT), said.source.line) == ("ancora", 4)


def test_the_head_rules():
    said, _ = read_corpus(DOCUMENT)
    assert said.checked_tree().heads == (5, 1, 5, 5, 0, 7, 5, 7, 7, 11, 7, 11, 12, 7, 5)
    assert said.tree.relations[:5] == ("suj", "mwe", "mod", "v", "sentence")


def test_with_content_heads_a_preposition_hangs_on_its_noun():
    said, clapped = parse_document(TEXT.encode(), "owls", content_heads=True)
    assert said.checked_tree().heads[10:13] == (7, 13, 11)
    assert said.tree.relations[11:13] == ("prep", "cn")
    assert clapped.checked_tree().heads == (0, 1, 4, 1)
    assert [said.frames, clapped.frames] == [own.frames for own in read_corpus(DOCUMENT)]


def test_only_numbered_arguments_have_a_thematic_role():
    said, _ = read_corpus(DOCUMENT)
    meanings = [[argument.meaning for argument in own.arguments] for own in said.frames]
    assert meanings == [["doer", None, "thing acted on"], ["thing acted on", None]]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        TEXT.replace("UTF-8", "UTF-16").encode("utf-16"),
        ("\ufeff" + TEXT.replace("\n", "\r\n")).encode(),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=["latin-1", "utf-16", "windows", "gzip"],
)
def test_files_as_people_save_them(content, tmp_path):
    (tmp_path / "a.XML").write_bytes(content)
    assert list(read_corpus(tmp_path)) == list(read_corpus(DOCUMENT))


def test_a_broken_document_is_named(tmp_path):
    (tmp_path / "a.xml").write_text(TEXT.replace("</neg>", ""), encoding="utf-8")
    with pytest.raises(CorpusError, match=r"a\.xml: .*line 30"):
        list(read_corpus(tmp_path))


def test_the_reader_takes_the_release_as_it_is_unpacked(release):
    assert len(list(AncoraReader().read(release))) == 6


def test_prepare_writes_spans_and_head_words(release, tmp_path):
    allennlp("srl-prepare", "ancora", tmp_path / "out", "--from", release)
    source, _ = read_corpus(DOCUMENT)
    (spans, _), (heads, _) = (
        read_corpus(tmp_path / f"out/es_ancora-test.{suffix}") for suffix in ("conll05", "conll09")
    )
    assert (spans.frames, heads.tree) == (source.frames, source.tree)
    assert heads.frames[1] == frame(6, (10, "ARG1"), (13, "ARGM-TMP"), roleset="llevar_a_cabo.a2")
    assert tags(spans) == tags(heads) == tags(source)
    assert (tags(heads)[4], lemmas(heads)[12]) == ("VERB", "búho")
    assert (11, 13, "sp") in [(p.start, p.end, p.role) for p in constituents(spans)]


def test_prepare_writes_what_the_ready_model_needs_of_the_training_set(release, tmp_path):
    allennlp("srl-prepare", "ancora", tmp_path, "--from", release)
    parsed = parse_document(TEXT.encode(), "owls", content_heads=True)
    trees = read_corpus(tmp_path / "es_ancora-train.conllu")
    assert [(s.words, s.tree) for s in trees] == [(s.words, s.tree) for s in parsed]
    roles = ThematicRoles.read(tmp_path / "es_ancora-thematic-roles.json")
    assert [roles.meaning("decir.a3", role) for role in ("ARG0", "ARG1")] == [
        "doer",
        "thing acted on",
    ]


def test_prepare_says_where_to_get_the_corpus(tmp_path):
    with pytest.raises(ConfigurationError, match="from CLiC"):
        allennlp("srl-prepare", "ancora", tmp_path / "out")


def test_a_model_trains_on_the_xml_and_writes_its_predictions(tmp_path):
    options = {"dataset_reader.type": "srl_ancora", "train_data_path": str(DOCUMENT)}
    archive = train("span_baseline", tmp_path / "run", options | {"trainer.max_steps": 1})
    assert 0 < run_metrics(archive)["training_loss"] < math.inf
    allennlp("evaluate", archive, DOCUMENT, "--predictions-output-file", tmp_path / "out")
    assert [sentence.predicates for sentence in read_corpus(tmp_path / "out")] == [[4, 6], [0, 3]]


@pytest.mark.slow
def test_the_counts_of_the_release(tmp_path):
    counts = {}
    for path, sentences in prepare_ancora(tmp_path, [shared("data/es/ancora")]):
        if path.suffix == ".conllu":
            assert len(sentences) == 14_018
            continue
        frames = [frame for sentence in read_corpus(path) for frame in sentence.frames]
        roles = [argument.role for frame in frames for argument in frame.arguments]
        words = sum(len(sentence.words) for sentence in sentences)
        found = len(sentences), words, len(frames), len(roles) - roles.count("ARGM-NEG")
        assert counts.setdefault(path.stem, found) == found
    assert counts == {
        "es_ancora-train": (14_018, 442_584, 42_511, 86_015),
        "es_ancora-dev": (1_638, 52_173, 4_897, 10_037),
        "es_ancora-test": (1_690, 52_434, 5_024, 10_267),
    }
