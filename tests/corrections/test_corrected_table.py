"""Every edit of a table is honoured, or refused with its row."""

import csv
import datetime
import json

import pytest
from allennlp.common.checks import ConfigurationError

import srl_plugins
from srl_plugins.tables import write_table
from tests.data import FIXTURES, ROOT, spans_of
from tests.runs import allennlp, run_metrics, train

SALE = "Owls hunt mice. The baker sold warm bread to a sailor on Monday."
SOLD = {"ARG0": "The baker", "ARG1": "warm bread", "ARG2": "to a sailor", "ARGM-TMP": "on Monday"}
AWKWARD = [
    SALE,
    'She said, "We sold it. They paid. I left."',
    "The mayor, who had called the meeting off, thanked the man that he met.",
    "Prices, she said, will fall. - Ann paid +5 euros for it; -3 said “no”… and left.",
    "The coun-\r\ncil  approved the\r\n    ﬁnal plan of the\r\n    \ufb01rm &amp; its owner.",
]


def rows_of(srl, *texts, **options):
    return [row for id, text in enumerate(texts) for row in srl(text).to_rows(id, **options)]


def save(path, rows, format="csv"):
    with path.open("wb") as file:
        write_table(file, format, list({key: None for row in rows for key in row}), rows)
    return path


def row_of(rows, role, predicate="sold"):
    return next(row for row in rows if (row["predicate"], row.get("role")) == (predicate, role))


def predicted(srl, *texts):
    return [s.to_sentence().frames for text in texts for s in srl(text).sentences if s.frames]


@pytest.fixture
def sale(srl):
    return rows_of(srl, SALE)


@pytest.mark.parametrize(
    ("name", "format", "wide"),
    [
        ("a.csv", "csv", False),
        ("a.tsv", "tsv", False),
        ("a.xlsx", "excel", False),
        ("a.parquet", "parquet", False),
        ("a.jsonl", "jsonl", False),
        ("wide.csv", "csv", True),
    ],
)
def test_an_unedited_table_gives_the_models_frames(name, format, wide, srl, convert, tmp_path):
    sentences = convert(save(tmp_path / name, rows_of(srl, *AWKWARD, wide=wide), format))
    expected = predicted(srl, *AWKWARD)
    assert [sentence.frames for sentence in sentences] == expected
    assert convert.result["edits"] == []
    assert all("layout was mended" in note["text"] for note in convert.result["unused_edits"])
    assert any(a.role.startswith("R-") for frames in expected for f in frames for a in f.arguments)


@pytest.mark.parametrize(
    ("role", "cells", "changes"),
    [
        ("ARG1", {"text": "bread"}, {"ARG1": "bread"}),
        ("ARG1", {"text": " BREAD ", "char_start": None, "char_end": None}, {"ARG1": "bread"}),
        ("ARG1", {"text": "bread", "char_start": 36}, {"ARG1": "bread"}),
        ("ARG1", {"char_start": 36}, {"ARG1": "bread"}),
        ("ARG0", {"char_start": 20}, {"ARG0": "baker"}),
        ("ARG2", {"text": "to ... sailor"}, {"ARG2": "to", "C-ARG2": "sailor"}),
        ("ARG2", {"role": "a4"}, {"ARG2": None, "ARG4": "to a sailor"}),
        ("ARG2", {"role": "argm-gol"}, {"ARG2": None, "ARGM-GOL": "to a sailor"}),
        ("ARG2", {"role": None, "text": None}, {"ARG2": None}),
    ],
)
def test_an_edit_is_honoured(role, cells, changes, sale, convert, tmp_path):
    row_of(sale, role).update(cells)
    _, sentence = convert(save(tmp_path / "a.csv", sale))
    assert spans_of(sentence, "sold") == {r: text for r, text in (SOLD | changes).items() if text}
    assert len(convert.result["edits"]) == 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"text": "warm rolls"}, "not in the sentence as whole words"),
        ({"text": "arm bread"}, "not in the sentence as whole words"),
        ({"text": "bread to"}, "overlap the ARG"),
        ({"text": "sold warm bread"}, "include the predicate's"),
        ({"text": None}, "a role and no text"),
        ({"role": None}, "a text and no role"),
        ({"role": "ARG9"}, "no role 'ARG9'"),
        ({"role": "AGR1"}, "Did you mean ARG1"),
        ({"role": "ARG5"}, "sell.01 has no ARG5"),
        ({"role": "ARG0"}, "has its ARG0 in row 4"),
        ({"role": "V"}, "cannot be an argument's role"),
        ({"roleset": "sell.77"}, "no roleset 'sell.77'. 'sold' can have sell.01"),
        ({"roleset": "buy.01"}, "not a roleset of this word"),
        ({"char_start": 33}, "enclose no other whole words"),
        ({"char_end": 9999}, "enclose no other whole words"),
        ({"char_start": "x"}, "not a whole number"),
        ({"char_start": 41, "char_end": 31}, "not less than"),
        ({"text": "bread", "char_end": 35}, "offsets enclose 'warm'"),
        ({"predicate_index": 4}, "has the predicate_index 2, not 4"),
        ({"predicate": "bought"}, "not one word of the sentence"),
        ({"sentence": "The baker sold warm bread to a tailor on Monday."}, "differs from that of"),
    ],
)
def test_a_bad_edit_names_its_row_and_nothing_is_written(cells, cause, sale, convert, tmp_path):
    row_of(sale, "ARG1").update(cells)
    with pytest.raises(ConfigurationError, match=rf"a\.csv, row [56]: .*{cause}") as refusal:
        convert(save(tmp_path / "a.csv", sale))
    assert "row 5" in str(refusal.value)
    assert not (tmp_path / "corrected.jsonl").exists()


def test_every_bad_row_is_named_as_the_spreadsheet_numbers_it(sale, convert, tmp_path):
    sale[0]["role"], sale[-1]["text"] = "AGENT", "on Friday"
    path = save(tmp_path / "a.csv", sale)
    path.write_text("My corrections\n\n" + path.read_text("utf-8-sig"))
    with pytest.raises(ConfigurationError, match=r"row 4: There is no role.*\n.*row 9: Its text"):
        convert(path)


def test_swapped_texts_keep_their_stale_offsets(sale, convert, tmp_path):
    sale[0]["text"], sale[1]["text"] = "mice", "Owls"
    sentence, _ = convert(save(tmp_path / "a.csv", sale))
    assert spans_of(sentence, "hunt") == {"ARG0": "mice", "ARG1": "Owls"}


def test_rows_and_predicates_are_added_and_deleted(srl, convert, tmp_path):
    rows = rows_of(srl, "Ann said that the wind broke the gate.")
    rows = [row for row in rows if row["predicate"] == "broke" and row["role"] != "ARG1"]
    rows.append({"role": "ARGM-DIS", "text": "Ann"})
    rows.append({"predicate": "gate", "roleset": "gate.01"})
    (sentence,) = convert(save(tmp_path / "a.csv", rows), "--new-labels")
    assert [sentence.words[position] for position in sentence.predicates] == ["broke", "gate"]
    assert set(spans_of(sentence, "broke").values()) == {"Ann", "the wind"}
    assert len(convert.result["edits"]) == 4


def test_one_row_changes_the_roleset_and_two_must_agree(srl, convert, tmp_path):
    rows = rows_of(srl, "Ann called the doctor up.")
    rows = [row | {"roleset": rows[0]["roleset"]} for row in rows if row["text"] != "up"]
    rows[0]["roleset"] = "CALL.01"
    (sentence,) = convert(save(tmp_path / "a.csv", rows))
    assert sentence.frames[0].roleset == "call.01"
    assert [(p.start, p.end) for p in sentence.frames[0].verb_pieces] == [(1, 2)]
    rows[1]["roleset"] = "call.03"
    with pytest.raises(ConfigurationError, match="row 3 gives the same predicate call"):
        convert(save(tmp_path / "a.csv", rows))


def test_a_relative_pronoun_follows_its_noun(srl, convert, tmp_path):
    rows = rows_of(srl, "I met the man who sold bread.")
    row_of(rows, "ARG0")["role"] = "ARG2"
    (sentence,) = convert(save(tmp_path / "a.csv", rows))
    assert spans_of(sentence, "sold") == {"ARG2": "the man", "R-ARG2": "who", "ARG1": "bread"}
    rows.remove(row_of(rows, "ARG2"))
    (sentence,) = convert(save(tmp_path / "a.csv", rows))
    assert spans_of(sentence, "sold") == {"ARG1": "bread"}


def test_repeated_words_need_an_offset(srl, convert, tmp_path):
    rows = rows_of(srl, "Hello. Today Ann said that today Bo sold bread.")
    rows = [row for row in rows if (row["predicate"], row["role"]) != ("sold", "ARG0")]
    rows = [row for row in rows if (row["predicate"], row["role"]) != ("sold", "ARGM-TMP")]
    rows.append(row_of(rows, "ARG1") | {"role": "ARGM-LOC", "char_start": None, "char_end": None})
    rows[-1]["text"] = "TODAY"
    rows = [row for row in rows if row["predicate"] == "sold"]
    rows.append(rows[-1] | {"predicate": "bread", "predicate_index": None, "roleset": "bread.01"})
    with pytest.raises(ConfigurationError, match=r"more than once.* char_start 7 or 27"):
        convert(save(tmp_path / "a.csv", rows), "--new-labels")
    rows[-1]["char_start"] = 27
    (sentence,) = convert(save(tmp_path / "a.csv", rows[:1] + rows[-1:]), "--new-labels")
    assert sentence.frames[-1].arguments[0].start == 4


def test_a_cell_that_is_worked_out_is_named_and_not_used(sale, convert, tmp_path):
    row_of(sale, "ARG1").update(negated=True, head="warm")
    _, sentence = convert(save(tmp_path / "a.csv", sale))
    assert spans_of(sentence, "sold") == SOLD
    head, negated = convert.result["unused_edits"]
    assert (head["row"], negated["row"]) == (5, 5)
    assert "Its head is 'warm'" in head["text"] and "ARGM-NEG" in negated["text"]


def test_a_table_as_a_german_excel_saves_it(srl, convert, tmp_path):
    text = "Zoë sold 1,000 rolls. May 5 passed. True came first."
    rows = rows_of(srl, text)
    spelt = {True: "WAHR", False: "FALSCH", "May 5": "05. Mai", "True": "WAHR"}
    with (tmp_path / "a.csv").open("w", encoding="cp1252", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow([*map(str.title, rows[0]), "my notes"])
        for row in sorted(rows, key=lambda row: row["score"]):
            cells = [spelt.get(c, c) if isinstance(c, bool | str) else c for c in row.values()]
            writer.writerow([str(c).replace(".", ",") if type(c) is float else c for c in cells])
        writer.writerow([""] * len(row))
    with pytest.raises(ConfigurationError, match=r"row \d+: .*encoding"):
        convert(tmp_path / "a.csv")
    sentences = convert(tmp_path / "a.csv", "--encoding", "cp1252")
    assert {sentence.frames for sentence in sentences} == set(predicted(srl, text))
    assert convert.result["edits"] == convert.result["unused_edits"] == []


def test_a_workbook_with_typed_cells_and_a_sheet_of_notes(srl, convert, tmp_path):
    import openpyxl

    rows = rows_of(srl, text := "May 5 passed. 2019 ended.")
    book = openpyxl.Workbook()
    book.active.append(["Checked by", "Ann"])
    sheet = book.create_sheet("frames")
    typed = {"May 5": datetime.date(2031, 5, 5), "2019": 2019.0}
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        sheet.append([typed.get(cell, cell) for cell in row])
    book.save(tmp_path / "a.xlsx")
    assert [s.frames for s in convert(tmp_path / "a.xlsx")] == predicted(srl, text)


def test_a_wide_table_is_edited_by_its_columns(srl, convert, tmp_path):
    rows = rows_of(srl, SALE, wide=True)
    rows[1] |= {"ARG1": "bread", "ARG2": None, "ARGM-TMP": "on Monday | warm", "A4": "a sailor"}
    _, sentence = convert(save(tmp_path / "a.csv", rows))
    found = [(a.role, sentence.words[a.start]) for a in sentence.frames[0].arguments]
    assert found[1:] == [("ARGM-TMP", "warm"), ("ARG1", "bread"), ("ARG4", "a"), ("ARGM-TMP", "on")]


NOUNS = [f"The {noun} of the plan has angered us." for noun in ("approval", "failure", "rejection")]


def test_what_a_filter_left_out_is_no_deletion(srl, convert, tmp_path):
    path = save(tmp_path / "a.csv", rows_of(srl, *NOUNS, verbs_only=True, auxiliaries=False))
    assert [sentence.frames for sentence in convert(path)] == predicted(srl, *NOUNS)
    assert convert.result["filters"][:2] == ["--verbs-only", "--no-auxiliaries"]
    assert [len(sentence.frames) for sentence in convert(path, "--unfiltered")] == [1, 1, 1]


def test_a_light_verbs_rows_are_its_nouns_under_verbs_only(srl, convert, tmp_path):
    rows = rows_of(srl, text := "The union made an offer to the firm.", verbs_only=True)
    assert [s.frames for s in convert(save(tmp_path / "a.csv", rows))] == predicted(srl, text)
    row_of(rows, "ARG0", "made")["text"] = "union"
    with pytest.raises(ConfigurationError, match="row 2: Its predicate is a light verb"):
        convert(save(tmp_path / "a.csv", rows), "--verbs-only")


def test_factual_is_learnt_so_it_needs_a_format_that_holds_it(sale, convert, tmp_path):
    row_of(sale, "ARG1")["factual"] = False
    unedited, sentence = convert(path := save(tmp_path / "a.csv", sale))
    assert (unedited.rated, sentence.rated, sentence.frames[0].factual_score) == (False, True, 0)
    with pytest.raises(ConfigurationError, match="cannot hold the edits of 'factual'"):
        convert(path, output="a.conll05")


def test_min_score_and_an_excerpt_are_not_guessed(srl, convert, tmp_path):
    texts = [SALE] * 10
    rows = rows_of(srl, *texts)
    least = sum(sorted({row["score"] for row in rows})[:2]) / 2
    path = save(tmp_path / "a.csv", rows_of(srl, *texts, min_score=least))
    with pytest.raises(ConfigurationError, match="made with --min-score"):
        convert(path)
    assert [s.frames for s in convert(path, "--min-score", least)] == predicted(srl, *texts)
    with pytest.raises(ConfigurationError, match="lacks 40 of the 60 arguments"):
        convert(save(tmp_path / "a.csv", [row for row in rows if row["role"] == "ARG0"]))


def test_another_table_is_refused_with_its_columns(convert):
    with pytest.raises(ConfigurationError, match=r"no table of srl-label's.*'outlet'"):
        convert(FIXTURES / "articles.csv")


def test_from_a_table_through_edits_to_a_model_that_has_learnt_them(
    srl, convert, tmp_path, monkeypatch, capsys
):
    """The analyst's buyers are goals, and she leaves `on` out of a time."""
    people, goods = ["Ann", "The baker", "We", "A firm"], ["bread", "two boats", "the house"]
    texts = {
        "train": [f"{a} sold {b} to the town on Monday." for a in people for b in goods],
        "dev": ["Omar sold a kite to a sailor on Friday.", "They sold oil to us on Sunday."],
    }
    for split, lines in texts.items():
        (tmp_path / "texts.txt").write_text("\n".join([*lines, "Owls hunt mice."]))
        table = tmp_path / f"{split}.csv"
        allennlp("srl-label", tmp_path / "texts.txt", "--lines", "--output-file", table)
        edited = table.read_text("utf-8").replace(",ARG2,", ",ARGM-GOL,").replace(",on ", ",")
        table.write_text(edited, "utf-8")
        assert len(convert(table, "--edited-only", output=f"{split}.jsonl")) == len(lines)
        monkeypatch.setenv(f"SRL_{split.upper()}", str(tmp_path / f"{split}.jsonl"))
    config = ROOT / "training_config/custom/fine_tune.jsonnet"
    archive = train(config, tmp_path / "run", {"data_loader.batch_sampler.max_wordpieces": 60})

    metrics = run_metrics(archive)
    assert metrics["start_validation_f1"] == pytest.approx(0.5)
    assert not metrics["kept_starting_model"]
    new, old = srl_plugins.load(archive)("Mei sold tea to Bo on Tuesday. Owls hunt mice.").sentences
    expected = {"ARG0": "Mei", "ARG1": "tea", "ARGM-GOL": "to Bo", "ARGM-TMP": "Tuesday"}
    assert spans_of(new.to_sentence(), "sold") == expected
    assert spans_of(old.to_sentence(), "hunt") == {"ARG0": "Owls", "ARG1": "mice"}

    capsys.readouterr()
    allennlp("srl-compare", tmp_path / "dev.jsonl", "srl://en", archive, "--json")
    before, after = json.loads(capsys.readouterr().out)["systems"]
    assert (before["name"], before["f1"], after["f1"]) == ("srl://en", 0.5, 1)
