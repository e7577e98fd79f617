"""What a table says, from Python and from the command."""

import gzip
import io
import json
import sys
from unittest import mock

import numpy
import openpyxl
import pandas
import pytest
from allennlp.common.checks import ConfigurationError

import srl_plugins
from srl_plugins.corpus import CorpusError
from srl_plugins.predictors.pipeline import Pipeline
from srl_plugins.tables import Document, DocumentReader, RowMaker, write_table
from srl_plugins.tables.journal import Journal
from srl_plugins.tables.rows import COLUMNS

SALE = "The baker sold warm bread to a sailor."
READERS = {
    "csv": pandas.read_csv,
    "csv.gz": pandas.read_csv,
    "tsv": lambda path: pandas.read_csv(path, sep="\t"),
    "xlsx": pandas.read_excel,
    "parquet": pandas.read_parquet,
    "jsonl": lambda path: pandas.read_json(path, lines=True),
}


def test_a_row(srl):
    text = f"Birds sing. {SALE}"
    *_, row = srl(text).to_rows("a")
    assert 0.5 < row.pop("score") <= 1
    del row["factual"], row["factual_score"]
    assert list(row.values()) == [
        *("a", 1, SALE, 2, "sold", "sell", "verb", "sell.01", "hand over for money"),
        *(False, "active", False, "ARG2", "buyer", "to a sailor", "sailor", 38, 49),
        *(None, None, None, None, None, "sailor"),
    ]
    frame = srl(text).frames[-1]
    assert (frame.sentence.text, text[frame.char_start : frame.char_end]) == (SALE, "sold")
    assert srl.roleset("sell.01").roles["ARG2"].meaning == "buyer"


def test_negation_filters_and_wide_rows(srl):
    result = srl("Ines couldn't sleep. Noor has left.")
    wide = result.to_rows(wide=True)
    assert [(row["predicate"], row["negated"], row.get("ARG0")) for row in wide] == [
        *(("sleep", True, "Ines"), ("has", False, None), ("left", False, "Noor")),
    ]
    assert {row["role_meaning"] for row in result.to_rows()} == {None, "modal verb", "negation"}
    assert "has" not in [row["predicate"] for row in result.to_rows(auxiliaries=False)]
    assert result.to_rows(min_score=1.1) == []
    nouns = srl("The council's approval of the plan surprised us.")
    assert {row["predicate"] for row in nouns.to_rows(verbs_only=True)} == {"surprised"}


def test_pieces_are_joined_and_pronouns_give_way(srl):
    said = srl("Prices, she said, will fall.").frames[0].whole_arguments
    assert ("ARG1", "Prices … will fall", 0, 27) in [
        (a.role, a.text, a.char_start, a.char_end) for a in said
    ]
    rows = srl("The courier who carried a crate signed the form.").to_rows()
    assert [row["text"] for row in rows if row["predicate"] == "carried"] == [
        "The courier",
        "a crate",
    ]


def test_a_plain_model_leaves_cells_empty(predictor_of):
    predictor = predictor_of("mixture")
    row = next(RowMaker().rows(predictor.pipeline.run_one({"sentence": "Owls hunt mice."})))
    assert [key for key, cell in row.items() if cell is None] == [
        *("id", "pos", "meaning", "voice", "auxiliary", "role_meaning", "head"),
        *("factual", "factual_score", "modal", "parent_index", "parent_lemma", "parent_role"),
        *("said_by", "short_text"),
    ]
    with pytest.raises(ConfigurationError, match="auxiliaries"):
        predictor.check_filters(RowMaker(auxiliaries=False))


def test_pandas(srl):
    posts = pandas.DataFrame({"body": [SALE, None, numpy.nan, pandas.NA]}, index=list("wxyz"))
    table = srl.to_frame(posts, "body")
    assert (list(table.columns), table["id"].tolist()) == (list(COLUMNS), ["w"] * 3)
    assert srl.to_frame([SALE], wide=True)["ARG2"].tolist() == ["to a sailor"]
    assert srl.to_frame([]).empty
    assert [(len(own.sentences), own.error) for own in srl.pipe(posts["body"])][1:] == [
        (0, None)
    ] * 3
    ((result, context),) = srl.pipe([(SALE, 7)], as_tuples=True)
    assert (result, context) == (srl(SALE), 7)
    for call in srl.pipe, srl.to_frame:
        with pytest.raises(srl_plugins.InputError, match="column"):
            call(posts)


@pytest.mark.parametrize("suffix", READERS)
def test_every_output_opens_in_pandas(suffix, label, srl, tmp_path):
    (tmp_path / "texts/old").mkdir(parents=True)
    texts = {"texts/a.txt": SALE, "texts/old/č.txt": "Noor has left."}
    for name, text in {**texts, "texts/a.txt~": SALE, "texts/a.png": "x"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
    label("texts", "--output-file", f"out.{suffix}")
    found, due = READERS[suffix](f"out.{suffix}"), srl.to_frame(pandas.Series(texts))
    assert list(found.columns) == list(COLUMNS)
    for column in "id", "text", "negated", "char_start":
        assert found[column].dropna().tolist() == due[column].dropna().tolist()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_every_input_and_its_bad_rows(suffix, label, caplog):
    posts = pandas.DataFrame(
        {"Key": [7, 8, 9], "post": [SALE, None, "Birds sing."], "score": [-1, 2, 3]}
    )
    writers = {
        "csv": lambda path: posts.to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
        "tsv": lambda path: posts.to_csv(path, sep="\t", index=False),
        "xlsx": lambda path: posts.to_excel(path, index=False),
        "parquet": posts.to_parquet,
        "jsonl": lambda path: posts.to_json(path, orient="records", lines=True),
    }
    writers[suffix](f"in.{suffix}")
    with pytest.raises(ConfigurationError, match="columns are 'Key', 'post', 'score'"):
        label(f"in.{suffix}")
    options = "--text-column", "post", "--id-column", "key", "--keep-columns", "score"
    label(f"in.{suffix}", "--output-file", "out.csv", "--wide", *options)
    found = pandas.read_csv("out.csv")[["id", "ARG0", "input_score"]]
    assert found.to_numpy().tolist() == [[7, "The baker", -1], [9, "Birds", 3]]
    assert "8: It has no text" in caplog.text


def test_a_broken_row_costs_no_other(label, tmp_path, caplog):
    rows = [
        b"id,text",
        b'a,"Owls hunt mice.',
        b"b,Birds sing, or not",
        b"c,Caf\xe9",
        b"d,Birds sing.",
    ]
    (tmp_path / "in.csv").write_bytes(b"\r\n".join(rows))
    label("in.csv", "--output-file", "out.csv")
    assert set(pandas.read_csv("out.csv")["id"]) >= {"d"}
    assert "row 2: It has 3 cells" in caplog.text and "c: It is not in the expected" in caplog.text
    caplog.clear()
    label("in.csv", "--output-file", "out.csv", "--encoding", "cp1252")
    assert "c: " not in caplog.text


@pytest.mark.parametrize("start", "=+-@")
def test_no_cell_is_a_formula(start, label, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": f"{start}1+1\a", "text": SALE}))
    for suffix in "csv", "xlsx":
        label("in.jsonl", "--output-file", f"out.{suffix}")
    assert pandas.read_csv("out.csv")["id"][0] == f"'{start}1+1\a"
    cell = openpyxl.load_workbook("out.xlsx").active["A2"]
    assert (cell.data_type, cell.value) == ("s", f"{start}1+1 ")


def test_standard_input_to_the_terminal(label, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"\n{SALE}\n".encode())))
    capsys.readouterr()
    label("--lines")
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[2:4] == [f"2: {SALE}", "sold (sell.01) ARG0 seller The baker"]


def test_a_stopped_job_resumes_with_its_own_input_only(label, tmp_path, monkeypatch):
    monkeypatch.setattr(Pipeline, "batch_size", 1)
    (tmp_path / "in.txt").write_text(text := f"{SALE}\nBirds sing.\nNoor has left.\n")
    command = "in.txt", "--lines", "--output-file", "out.tsv"
    with (
        mock.patch.object(Journal, "rows", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        label(*command)
    journal = tmp_path / "out.tsv.unfinished"
    whole = journal.read_bytes()
    for flags, cause in ([], "--resume"), (["--resume", "--wide"], "other options"):
        with pytest.raises(ConfigurationError, match=cause):
            label(*command, *flags)
    (tmp_path / "in.txt").write_text(text.replace("Birds", "Frogs"))
    with pytest.raises(ConfigurationError, match="document 2 differs"):
        label(*command, "--resume")
    assert journal.read_bytes() == whole
    (tmp_path / "in.txt").write_text(text)
    tables = set()
    for size in 0, 9, len(whole) // 2, len(whole) - 1, len(whole):
        journal.write_bytes(whole[:size])
        label(*command, "--resume")
        tables.add((tmp_path / "out.tsv").read_text(encoding="utf-8"))
    assert (len(tables), journal.exists()) == (1, False)
    assert "Noor" in tables.pop()


@pytest.mark.parametrize("top", ["", "Report;\n\n", "# Exported, today\n", "sep=;\r\n"])
def test_rows_above_the_header(top, tmp_path):
    (tmp_path / "in.csv").write_text(f'{top}ID; Text\na;"Owls hunt; mice\nrun."\n')
    assert list(DocumentReader().documents([tmp_path / "in.csv"])) == [
        Document("a", "Owls hunt; mice\nrun.")
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "kind,body\nphoto,Hi.\ntext,Go.\n", [("1", "Hi."), ("2", "Go.")]),
        ("a.csv", "post\nHi.\nContent\n", [("1", "Hi."), ("2", "Content")]),
        ("a.tsv", 'id\ttext\na\t"Hi.\nb\t6 foot 2"\n', [("a", '"Hi.'), ("b", '6 foot 2"')]),
        ("a.csv", "id,text\n2,Hi.\n,Go.\n", [("2", "Hi."), ("row 2", "Go.")]),
        ("a.jsonl", '{"id": ["\\ud83d"], "text": "Hi."}', [(["\ud83d"], "")]),
    ],
)
def test_no_row_is_lost_or_confused(name, content, expected, tmp_path):
    (tmp_path / name).write_text(content)
    assert [(own.id, own.text) for own in DocumentReader().documents([tmp_path / name])] == expected


def test_an_unreadable_file_costs_no_other(tmp_path):
    damaged = gzip.compress(b"x" * 99)[:10] + b"\xff" * 20
    contents = {"a.csv": b"file,author\n1,2", "b.txt.gz": damaged, "c.txt.xz": b"x" * 40}
    for name, content in {**contents, "d.xlsx": b"x", "e.txt": b"Hi."}.items():
        (tmp_path / name).write_bytes(content)
    documents = DocumentReader().documents(sorted(tmp_path.iterdir()))
    assert [bool(own.error) for own in documents] == [True] * 4 + [False]
    with pytest.raises(CorpusError, match="no columns"):
        DocumentReader(text_column="body").files(["-"])


def test_excel_keeps_long_ids_and_stays_readable():
    write_table(
        file := io.BytesIO(), "excel", ["id", "text"], [{"id": 10**18 + 1, "text": "a\uffff"}]
    )
    assert list(openpyxl.load_workbook(file).active.values)[1] == (str(10**18 + 1), "a ")
