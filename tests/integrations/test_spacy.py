import json
import pickle
import shutil
from unittest import mock

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from srl_plugins.predictors.pipeline import Pipeline

TEXT = "Birds sing.\n\nOwls  hunt mice."
HUNT = ("hunt", "hunt.01", "verb", [("ARG0", "Owls"), ("ARG1", "mice")])


def pipeline(archive, *before):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("srl", config={"archive": str(archive), "cuda_device": -1})
    return nlp


def summary(frames):
    return [
        (f.predicate.text, f.roleset, f.pos, [(a.label_, a.text) for a in f.arguments])
        for f in frames
    ]


@pytest.fixture(scope="module")
def nlp(archive_of):
    return pipeline(archive_of("span_joint"))


@pytest.mark.parametrize("before", [[], ["sentencizer"]])
def test_frames_are_on_the_docs_own_tokens(before, archive_of):
    doc = pipeline(archive_of("span_joint"), *before)(TEXT)
    assert summary(doc._.srl_frames)[-1] == HUNT
    assert summary(doc[4:]._.srl_frames) == [HUNT]
    assert doc._.srl_frames[-1].predicate.i == 6


def test_it_keeps_to_given_words_and_sentences(nlp):
    words, starts = ["New York", "Owls", "hunt", "mice", "."], [True, True, False, False, False]
    assert summary(nlp(Doc(nlp.vocab, words, sent_starts=starts))._.srl_frames)[-1] == HUNT


def test_pipe_batches_and_marks_what_it_cannot_label(nlp):
    real = Pipeline.run
    with mock.patch.object(Pipeline, "run", autospec=True, side_effect=real) as call:
        docs = list(nlp.pipe([TEXT, "", " \n", "x" * 20_001, TEXT]))
    assert call.call_count == 1
    assert [summary(doc._.srl_frames)[-1:] for doc in docs] == [[HUNT], [], [], [], [HUNT]]
    assert "20,001 characters" in docs[3].spans["srl"].attrs["errors"][0]["error"]


def test_frames_survive_a_docbin(nlp):
    doc = nlp(TEXT)
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert summary(copy._.srl_frames) == summary(doc._.srl_frames)
    assert copy._.srl_frames[-1].scores == doc._.srl_frames[-1].scores


def test_a_saved_pipeline_stands_alone(archive_of, tmp_path):
    pipeline(shutil.copy(archive_of("span_joint"), tmp_path), "sentencizer").to_disk(
        tmp_path / "saved"
    )
    (tmp_path / "model.tar.gz").unlink()
    loaded = spacy.load(tmp_path / "saved")
    assert summary(loaded(TEXT)._.srl_frames)[-1] == HUNT
    loaded.to_disk(tmp_path / "saved")
    assert summary(pickle.loads(pickle.dumps(loaded))(TEXT)._.srl_frames)[-1] == HUNT


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:4])
    return doc


def read(doc):
    assert doc._.srl_frames
    return doc


CHANGES = {
    "merging": merged,
    "joining": lambda doc: Doc.from_docs([doc.copy(), doc]),
    "cutting": lambda doc: list(doc.sents)[-1].as_doc(),
    "JSON": lambda doc: Doc(spacy.blank("en").vocab).from_json(
        json.loads(json.dumps(doc.to_json()))
    ),
    "bytes": lambda doc: Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
    "merging, then JSON": lambda doc: CHANGES["JSON"](read(merged(doc))),
    "cutting, then bytes": lambda doc: CHANGES["bytes"](read(CHANGES["cutting"](doc))),
    "pickling": lambda doc: pickle.loads(pickle.dumps(doc)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_frames_survive(change, archive_of):
    doc = CHANGES[change](pipeline(archive_of("span_framed"))(TEXT))
    last = doc._.srl_frames[-1]
    assert summary([last]) == [HUNT]
    assert (last.meaning, last.role_meanings, last.heads[1].text) == (
        "chase as prey",
        ("hunter", "prey"),
        "mice",
    )


def test_its_sentences_are_set_and_their_frames_are_read_once(nlp):
    doc = nlp(TEXT)
    with mock.patch("srl_plugins.integrations._spacy_frames._frames_in") as reading:
        assert [len(own._.srl_frames) for own in doc.sents] == [1, 1]
    assert not reading.called


def test_a_bad_archive_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        pipeline(tmp_path / "nowhere", "sentencizer")


def test_worker_processes_do_not_load_the_model_again(nlp):
    with mock.patch("srl_plugins.load", side_effect=AssertionError):
        docs = list(nlp.pipe([TEXT] * 2, n_process=2, batch_size=1))
    assert [summary(doc._.srl_frames)[-1] for doc in docs] == [HUNT] * 2
