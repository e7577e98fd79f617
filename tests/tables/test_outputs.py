"""What `srl-label` writes for documents, and how it treats its output file."""

import csv
import io
import json
import stat
import sys
from datetime import UTC, date, datetime
from pathlib import Path
from unittest import mock

import openpyxl
import pandas
import pyarrow.parquet
import pytest
from allennlp.common.checks import ConfigurationError
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins import InputError
from srl_plugins.documents import extract_text
from srl_plugins.predictors import tabulation
from srl_plugins.tables import write_table
from srl_plugins.tables.journal import Journal
from tests.document_files import column, in_each_format, pdf

SALE = "The baker sold warm bread to a sailor."
FRAME = ["sentence_index", "sentence", "predicate", "roleset", "negated", "role", "text"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for suffix, content in in_each_format().items():
        (tmp_path / f"in/a.{suffix}").write_bytes(content)
    return "in"


def test_one_text_gives_the_same_frames_in_each_format(folder, label, srl):
    label(folder, "--output-file", "out.parquet", "--save-texts", "texts.jsonl")
    table = pandas.read_parquet("out.parquet")
    files = dict(list(table.groupby("id")))
    texts = dict(pandas.read_json("texts.jsonl", lines=True)[["id", "text"]].to_numpy())
    assert len(files) == 7
    for name, rows in files.items():
        assert rows[FRAME].equals(files["in/a.txt"][FRAME].set_index(rows.index)), name
        assert texts[name] == extract_text(name).text
        for row in rows.dropna(subset="char_start").itertuples():
            sliced = texts[name][int(row.char_start) : int(row.char_end)]
            assert "…" in row.text or sliced.split() == row.text.split()
    assert set(files["in/a.pdf"]["page"]) == {1, 2}
    assert files["in/a.srt"]["time"].iloc[0] == "00:00:00.000"
    assert files["in/a.srt"]["time"].tolist() == files["in/a.vtt"]["time"].tolist()
    assert files["in/a.docx"][["page", "time"]].isna().all(axis=None)
    in_python = srl.files_to_frame(Path(folder))
    assert list(in_python.columns) == list(table.columns)
    assert in_python["page"].dropna().tolist() == table["page"].dropna().tolist()


def test_a_hyphen_at_the_end_of_a_pdfs_line_cuts_no_sentence(srl, tmp_path):
    long = "The agency has found that a change of the existing FAA-"
    lines = column(f"{long} approved list takes an hour. {SALE} " + f"{SALE} " * 9, width=55)
    (tmp_path / "a.pdf").write_bytes(pdf([lines]))
    sentences = srl(extract_text(tmp_path / "a.pdf").text).sentences
    assert sentences[0].clean_text == f"{long}approved list takes an hour."


def test_a_bad_document_is_named_and_costs_no_other(label, tmp_path, caplog):
    Path("a.pdf").write_bytes(b"%PDF-1.4 cut")
    Path("b.txt").write_text(SALE)
    Path("c.csv").write_text(f"id,text\n7,{'a' * 1_000_001}\n8,{SALE}")
    label("a.pdf", "b.txt", "c.csv", "--output-file", "out.csv")
    assert set(pandas.read_csv("out.csv")["id"]) == {"b.txt", "8"}
    assert "a.pdf: It is damaged" in caplog.text
    assert "c.csv, row 1, id 7: The document has 1,000,001 characters" in caplog.text


def test_a_long_file_is_labelled_in_parts(srl, tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text(f"{SALE} Birds sing.\n\n" * 5)
    whole = srl.files_to_frame(path)
    monkeypatch.setattr(tabulation, "MAX_DOCUMENT_CHARACTERS", 120)
    monkeypatch.setattr(tabulation, "MAX_BATCH_CHARACTERS", 120)
    with mock.patch.object(srl.pipeline, "run", wraps=srl.pipeline.run) as run:
        pandas.testing.assert_frame_equal(srl.files_to_frame(path), whole, atol=1e-3)
    assert sum(len(call.args[0]) for call in run.call_args_list) == 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl.gz"])
def test_an_earlier_output_is_no_input(suffix, label, caplog):
    Path("a.txt").write_text(SALE)
    for name in "first", "first", "second":
        label(".", "--output-file", f"{name}.{suffix}", "--save-texts", "texts.jsonl")
    assert "2 earlier output" in caplog.text and "could not" not in caplog.text
    Path("mine.csv").write_text(content := f"text\n{SALE}")
    with pytest.raises(ConfigurationError, match="is an input"):
        label(".", "--output-file", "mine.csv")
    assert Path("mine.csv").read_text() == content


def test_sources_and_kept_columns_of_the_same_name(label):
    for name in "a.csv", "b.csv":
        Path(name).write_text("id,text,file,time\n1,Birds sing.,mine,noon")
    label("a.csv", "b.csv", "--keep-columns", "file", "time", "--output-file", "out.csv")
    assert pandas.read_csv("out.csv")[["id", "file", "input_file", "time"]].to_numpy().tolist() == [
        [1, name, "mine", "noon"] for name in ("a.csv", "b.csv")
    ]


def test_standard_input_has_a_plain_id(label, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SALE.encode())))
    label("--output-file", "out.csv")
    assert set(pandas.read_csv("out.csv")["id"]) == {"stdin"}


def test_ids_stay_whole_and_dates_stay_dates(label):
    day, moment = date(2024, 3, 5), datetime(2024, 3, 5, 10)
    Path("in.jsonl").write_text(
        "".join(json.dumps({"id": id, "text": "Birds sing."}) + "\n" for id in (2**60 + 1, 1.5))
    )
    label("in.jsonl", "--output-file", "out.parquet")
    assert pandas.read_parquet("out.parquet")["id"].tolist() == [str(2**60 + 1), "1.5"]
    cells = {"day": day, "at": moment, "zoned": moment.replace(tzinfo=UTC)}
    table = pyarrow.Table.from_pylist([{"text": "Birds sing.", **cells}])
    pyarrow.parquet.write_table(table, "in.parquet")
    for suffix in "parquet", "xlsx":
        label("in.parquet", "--keep-columns", *cells, "--output-file", f"out.{suffix}")
    assert pyarrow.parquet.read_table("out.parquet", columns=list(cells)).to_pylist() == [cells]
    *_, first, second, zoned = openpyxl.load_workbook("out.xlsx").active[2]
    assert (first.value.date(), second.value, zoned.value) == (day, moment, str(cells["zoned"]))


@given(
    st.lists(st.text('a =+-@;,"\t\r\n'), min_size=2, max_size=2), st.sampled_from(["csv", "tsv"])
)
def test_no_separator_makes_a_formula(cells, format):
    write_table(file := io.BytesIO(), format, ["id", "text"], [{"id": cells[0], "text": cells[1]}])
    for delimiter in ";\t" + "," * (format == "csv"):
        lines = io.StringIO(file.getvalue().decode("utf-8-sig"), newline="")
        found = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
        assert not [cell for cell in found if cell.strip().startswith(tuple("=+-@"))]


def test_a_second_job_on_one_output_is_refused(label):
    Path("a.txt").write_text(SALE)
    Path("link.csv").symlink_to("out.csv")
    add = Journal.add

    def meanwhile(journal, batch):
        for arguments in ["out.csv", "--resume"], ["out.csv"], ["link.csv", "--resume"]:
            with pytest.raises(ConfigurationError, match="Another job is writing"):
                label("a.txt", "--output-file", *arguments)
        add(journal, batch)

    with mock.patch.object(Journal, "add", meanwhile):
        label("a.txt", "--output-file", "out.csv")
    assert len(pandas.read_csv("out.csv")) == 3
    assert {path.name for path in Path().iterdir()} == {"a.txt", "link.csv", "out.csv"}


def test_a_private_output_stays_private(label):
    Path("a.txt").write_text(SALE)
    Path("out.csv").touch(0o600)
    with mock.patch.object(Journal, "rows", side_effect=OSError), pytest.raises(Exception):  # noqa: B017
        label("a.txt", "--output-file", "out.csv")
    assert stat.S_IMODE(Path("out.csv.unfinished").stat().st_mode) == 0o600
    label("a.txt", "--output-file", "out.csv", "--resume")
    assert stat.S_IMODE(Path("out.csv").stat().st_mode) == 0o600
    assert SALE in Path("out.csv").read_text(encoding="utf-8")


def test_parquet_without_its_extra_is_refused_at_once(label):
    Path("a.txt").write_text(SALE)
    with mock.patch.dict(sys.modules, pyarrow=None):
        with pytest.raises(ConfigurationError, match="extra 'parquet'"):
            label("a.txt", "--output-file", "out.parquet")
        label("a.txt", "--output-file", "out.csv")
    assert {path.name for path in Path().iterdir()} == {"a.txt", "out.csv"}


def test_to_frame_keeps_columns(srl):
    days = pandas.to_datetime(["2024-03-05", "2024-03-06"])
    posts = pandas.DataFrame({"text": [SALE, "Birds sing."], "day": days}, index=[0, 0])
    table = srl.to_frame(posts, "text", keep_columns=["day", "text"])
    assert table["day"].dt.day.tolist() == [5, 5, 5, 6]
    assert table["input_text"].tolist() == table["sentence"].tolist()
    with pytest.raises(InputError, match="'night'"):
        srl.to_frame(posts, "text", keep_columns=["night"])
