"""The facts at each door, with the ready model and fixed factuality scores."""

import json
from dataclasses import replace

import pytest
import spacy
from allennlp.common.checks import ConfigurationError
from spacy.tokens import DocBin

import srl_plugins
from srl_plugins.predictors import pipeline
from srl_plugins.reports.frame_page import frames_html
from srl_plugins.reports.frame_text import frames_text
from srl_plugins.results import LabelledText
from srl_plugins.tables.rows import COLUMNS, FACT_COLUMNS, RowMaker
from tests.runs import allennlp

DENIAL = "The troubled Royal Mail denied that it won't call off the sale."
SPEECH = '"We sold the ship. It sank," said Ann Lee, the owner.\n\nOwls hunt mice.'
SCORES = {"denied": 0.9, "call": 0.125, "paid": 0.5}


@pytest.fixture(scope="module")
def srl():
    return srl_plugins.load(cuda_device=-1, precision="float32")


@pytest.fixture
def scored(monkeypatch):
    predict = pipeline.predict_unordered

    def with_scores(*arguments):
        for index, found in predict(*arguments):
            frames = (
                replace(frame, factual_score=SCORES.get(found.words[frame.predicate]))
                for frame in found.frames
            )
            yield index, replace(found, frames=tuple(frames), rated=True)

    monkeypatch.setattr(pipeline, "predict_unordered", with_scores)


def test_attributes_json_and_columns(srl, scored):
    result = srl(DENIAL)
    denied, call = result.frames[:2]
    facts = [False, 0.125, "will", 4, "deny", "ARG1", "The troubled Royal Mail"]
    assert [getattr(call, name) for name in FACT_COLUMNS] == facts
    assert (call.lemma, call.negated, denied.factual) == ("call off", True, True)
    assert denied.arguments[0].short_text == "Royal Mail"
    assert list(call.to_json())[-7:] == list(FACT_COLUMNS)
    assert LabelledText.from_json(json.loads(json.dumps(result.to_json()))) == result
    rows = result.to_rows()
    assert all(list(row) == list(COLUMNS) for row in rows)
    assert list(rows[2].values())[-9:] == [call.arguments[0].score, *facts, "it"]
    assert list(result.to_rows(wide=True)[1].values())[-7:] == facts
    assert {row["predicate"] for row in result.to_rows(factual_only=True)} == {"denied"}
    assert result.sentences[0].to_sentence().frames[1].lemma == "call_off"


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("The firm denied it.", 0.9),
        ("The firm never denied it.", 0.1),
        ("Nobody denied it.", 0.1),
        ("The firm not only denied it.", 0.9),
        ("The firm did not call.", 0.125),
        ("Has the firm denied it?", 0.1),
        ("Why has the firm denied it?", 0.9),
        ("The firm almost denied it.", 0.1),
        ("The firm never paid.", 0.499999),
    ],
)
def test_a_negated_or_unasserted_event_did_not_happen(text, score, srl, scored):
    result = srl(text)
    assert result.frames[-1].factual_score == score
    assert bool(result.to_rows(factual_only=True)) == (score > 0.5)


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("It's tough.", "be"),
        ("That’s a tip.", "be"),
        ("I'm late.", "be"),
        ("We've left.", "have"),
        ("She installed a pump.", "install"),
        ("A claim proven in court.", "prove"),
    ],
)
def test_a_contraction_or_a_second_spelling_has_the_usual_lemma(text, lemma, srl):
    assert next(frame.lemma for frame in srl(text).frames if frame.pos == "verb") == lemma


def test_a_modal_with_a_frame_is_no_event(srl):
    facts = [(own.verb, own.modal, own.factual) for own in srl("You ought to call Ann.").frames]
    assert facts == [("ought", None, None), ("call", "ought", False)]


def test_a_speaker_reaches_all_of_a_quotation(srl):
    speakers = {frame.verb: frame.said_by for frame in srl(SPEECH).frames}
    owner = "Ann Lee, the owner"
    assert speakers == {"sold": owner, "sank": owner, "said": None, "hunt": None}


def test_double_spaced_lines_do_not_end_a_quotation(srl):
    text = (
        '"We sold the old ship to a firm in the\n\nnorth for a very good price last May.\n\n'
        'It sank in the first storm of the year\n\nwith all of its cargo still on board,"\n\n'
        "said Ann Lee, who had owned it for ten\n\nyears."
    )
    for version in text, text.replace("\n\n", " "):
        assert [frame.said_by is not None for frame in srl(version).frames[:2]] == [True, True]


def test_the_predictors_three_steps_keep_a_quotations_speaker(srl):
    predictor, item = srl.predictor, {"text": SPEECH}
    records = predictor.label_passages(predictor.passages(item))
    assert predictor.joined(item, records) == predictor.predict_json(item)


def test_spacy_has_the_same_facts_and_keeps_them(srl, scored):
    nlp, text = spacy.blank("en"), f"{SPEECH} {DENIAL}"
    nlp.add_pipe("srl", config={"cuda_device": -1, "options": {"precision": "float32"}})
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(text)]).to_bytes()).get_docs(nlp.vocab)
    names = ["lemma", "negated", *(name for name in FACT_COLUMNS if name != "parent_index")]
    for frame, expected in zip(doc._.srl_frames, srl(text).frames, strict=True):
        assert [getattr(frame, n) for n in names] == [getattr(expected, n) for n in names]
        assert list(frame.short_texts) == [argument.short_text for argument in expected.arguments]

    def parent_of_call(part):
        (frame,) = (frame for frame in part._.srl_frames if frame.lemma == "call off")
        return None if frame.parent_index is None else part[frame.parent_index].text

    royal = [token.text for token in doc].index("Royal")
    assert parent_of_call(doc[royal + 3 :].as_doc()) is None
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[royal : royal + 2])
    assert parent_of_call(doc) == "denied"


def test_views_show_what_did_not_happen_and_who_is_quoted(srl, scored):
    (sentence,) = srl(DENIAL).sentences
    for view in frames_text(sentence), frames_html([(sentence, None)]):
        assert view.count("not stated to have happened") == 1
        assert "happened; said by “The troubled Royal Mail”, under “deny”" in view
    assert "negated" in frames_text(srl("Nobody came.").sentences[0])


def test_factual_only_is_refused_without_the_head(archive_of, tmp_path):
    srl = srl_plugins.load(archive := archive_of("span_joint"))
    (source := tmp_path / "a.txt").write_text("Owls hunt mice.")
    with pytest.raises(ConfigurationError, match="whether events happened"):
        allennlp("srl-label", source, "--model", archive, "--factual-only")
    with pytest.raises(ConfigurationError, match="whether events happened"):
        srl.to_frame(["Owls hunt mice."], factual_only=True)
    with pytest.raises(ValueError, match="whether events happened"):
        list(RowMaker(factual_only=True).rows(srl.tokens(["Owls", "hunt"], [1])))
