import os
import pickle
import shutil
import tarfile
from dataclasses import replace
from unittest import mock

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import srl_plugins
from srl_plugins.integrations import _spacy_pipe
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.text.segmentation import SegmentationError, Segmenter

TEXT = "Birds sing.\n\nOwls  hunt mice."
HUNT = ("hunt", "hunt.01", "verb", [("ARG0", "Owls"), ("ARG1", "mice")])


def pipeline(archive, *before, cuda_device=-1):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("srl", config={"archive": str(archive), "cuda_device": cuda_device})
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
    real = Pipeline.label
    with mock.patch.object(Pipeline, "label", autospec=True, side_effect=real) as call:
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


def test_a_pipeline_from_a_runs_folder_is_saved_whole(archive_of, tmp_path, monkeypatch):
    with tarfile.open(archive_of("span_framed")) as archive:
        archive.extractall(tmp_path / "run", filter="data")
    (tmp_path / "run/weights.th").rename(tmp_path / "run/best.th")
    monkeypatch.chdir(tmp_path)
    built = pipeline("run")
    monkeypatch.chdir(tmp_path / "run/vocabulary")
    built.to_disk(tmp_path / "saved")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("run")
    frame = spacy.load("saved")(TEXT)._.srl_frames[-1]
    assert (summary([frame]), frame.meaning) == ([HUNT], "chase as prey")


@pytest.mark.parametrize("before", [[], ["sentencizer"]])
@pytest.mark.parametrize(
    "text",
    [
        "Two firms co-funded the bridge.",
        "They re-elected her by e-mail on 2020-01-31, didn't they?!",
        "The coun-\ncil sold the \ufb01elds &amp; the farm.",
    ],
)
def test_the_model_reads_the_words_of_our_own_splitting(text, before, archive_of):
    nlp = pipeline(archive_of("span_joint"), *before)
    with mock.patch.object(Pipeline, "label", autospec=True, side_effect=Pipeline.label) as label:
        doc = nlp(text)
    ours, passages = label.call_args.args
    assert [p.sentence.words for p in passages] == [ours.split({"text": text})[0].sentence.words]
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]


def test_the_passages_are_those_of_the_same_text_without_spacy(nlp):
    """A wrapped line between two sentences must not pass for the end of a paragraph."""
    text = (
        '"We sold the farm to a firm from the coast last spring,\n'
        "and it has not paid us for the fields or for the barn.\n"
        "We shall go to court before the end of the year if the\n"
        'money does not come," the farmer said.'
    )
    with mock.patch.object(Pipeline, "label", autospec=True, side_effect=Pipeline.label) as label:
        nlp(text)
    ours, passages = label.call_args.args
    assert passages == [replace(passage, index=0) for passage in ours.split({"text": text})]
    assert [passage.runs_on for passage in passages] == [False, True]


def test_a_split_word_has_one_frame_and_whole_spans():
    (frame,) = pipeline("srl://en")("Two firms co-funded the bridge.")._.srl_frames
    assert (frame.predicate.text, frame.word.text) == ("funded", "co-funded")
    assert [span.text for span in frame.arguments] == ["Two firms", "the bridge"]


def test_a_language_that_we_cannot_split_keeps_its_tokens(nlp):
    doc = Doc(nlp.vocab, ["Owls", "hunt", "mice", "."], sent_starts=[True, False, False, False])
    with mock.patch.object(Segmenter, "split", side_effect=SegmentationError):
        assert summary(nlp(doc)._.srl_frames) == [HUNT]


def test_a_sentence_in_another_language_is_marked(nlp):
    doc = nlp("Owls hunt mice. Der Hund hat die Katze und das Kind gesehen.")
    assert doc.spans["srl"].attrs["foreign"] == [{"start": 4, "end": 14}]


def test_a_bad_archive_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        pipeline(tmp_path / "nowhere", "sentencizer")


def test_worker_processes_do_not_load_the_model_again(nlp):
    with mock.patch("srl_plugins.load", side_effect=AssertionError):
        docs = list(nlp.pipe([TEXT] * 2, n_process=2, batch_size=1))
    assert [summary(doc._.srl_frames)[-1] for doc in docs] == [HUNT] * 2


def test_workers_leave_a_model_on_a_gpu_alone(archive_of, monkeypatch):
    """The model only claims to be on a GPU, and like CUDA it fails in a forked process."""
    parent, load, run = os.getpid(), srl_plugins.load, Pipeline.run

    def loading(archive, cuda_device):
        labeller = load(archive, -1)
        labeller.pipeline.claims_gpu = cuda_device != -1
        return labeller

    def running(self, inputs):
        assert os.getpid() == parent or not self.claims_gpu, "Cannot re-initialize CUDA"
        return run(self, inputs)

    monkeypatch.setattr(srl_plugins, "load", loading)
    monkeypatch.setattr(Pipeline, "run", running)
    monkeypatch.setattr(_spacy_pipe, "_is_on_gpu", lambda pipeline: pipeline.claims_gpu)
    archive = archive_of("span_joint")
    chosen_for_us = pipeline(archive, cuda_device=None)
    docs = chosen_for_us.pipe([TEXT] * 2, n_process=2, batch_size=1)
    assert [summary(doc._.srl_frames)[-1] for doc in docs] == [HUNT] * 2
    asked_for = pipeline(archive, cuda_device=0)
    with pytest.raises(ValueError, match="Leave n_process at 1"):
        list(asked_for.pipe([TEXT], n_process=2))
    spawned = pickle.loads(pickle.dumps(asked_for))
    assert spawned.get_pipe("srl")._loaded is None
    assert summary(spawned(TEXT)._.srl_frames)[-1] == HUNT
