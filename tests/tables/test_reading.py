"""Tables and folders as people save them."""

import csv
import gzip
import io
import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.corpus import CorpusError
from srl_plugins.corpus.files import COMPRESSED_SUFFIXES, corpus_files, open_file
from srl_plugins.tables import DocumentReader
from srl_plugins.tables.delimited import delimited_table
from srl_plugins.tables.output_columns import OutputColumns

OWLS, BIRDS = "Owls hunt mice.", "Birds sing."


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(*locations, **options):
    reader = DocumentReader(**options)
    return list(reader.documents(reader.files(locations)))


def texts(documents):
    return [(document.id, document.text) for document in documents]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save("in.xlsx")
    return "in.xlsx"


@given(
    st.lists(st.text('ab ,;|"\r\n', min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(cells, delimiter, quoting):
    rows = [{"id": f"r{n}", "text": cell, "by": "Ann"} for n, cell in enumerate(cells)]
    writer = csv.writer(file := io.StringIO(newline=""), delimiter=delimiter, quoting=quoting)
    writer.writerows([rows[0], *(row.values() for row in rows)])
    file.seek(0)
    assert list(delimited_table(file, "in", None, ["text"]).rows(())) == rows


def test_a_cell_keeps_its_lines_and_spaces():
    name = write("a.tsv", f'id\ttext\tauthor\n1\t"{OWLS}\n{BIRDS}"\tAnn\n2\tDogs bark.\tBo\n')
    first, _ = read(name, keep_columns=["author"])
    assert (first.text, first.kept) == (f"{OWLS}\n{BIRDS}", {"author": "Ann"})
    letter = "Dear Sam,\r\n\r\nThanks, Bo"
    name = write("a.csv", f'id,text\r\na,"{letter}"\r\nb,  {OWLS}\r\n')
    assert texts(read(name)) == [("a", letter), ("b", f"  {OWLS}")]


def test_a_cell_too_many_is_reported_even_if_it_is_empty():
    bad, good = read(write("a.csv", f"id,text,author\n1,Today, it rained.,\n2,{OWLS},Ann\n"))
    assert (bad.location, bad.error[:33]) == ("a.csv, row 1", "It has 4 cells, and the header 3.")
    assert good.text == OWLS
    assert texts(read(write("b.csv", f"id,text\n1,{OWLS},\n2,{BIRDS},\n"))) == [
        *(("1", OWLS), ("2", BIRDS))
    ]


@pytest.mark.parametrize("delimiter", "\t,")
def test_stray_quotation_marks_swallow_no_row(delimiter, caplog):
    content = 'id|text\n1|"We won\n\n2|Birds sing.\n3|It was over"\n4|"No" he said.\n'
    documents = read(write("a.tsv", content.replace("|", delimiter)))
    assert [d.text for d in documents] == ['"We won', BIRDS, 'It was over"', '"No" he said.']
    assert "a.tsv: the quotation marks from line 2 to line 5" in caplog.text


@pytest.mark.parametrize(
    ("content", "due"),
    [
        ("sep=,\ntext\nGo.\n", [("1", "Go.")]),
        ("Type:,Text\nid,text,n\na,Go.,1\n", [("a", "Go.")]),
        ('id,text,"Why\nnot?",n\na,Go.,b,c\n', [("a", "Go.")]),
        ('id,text\na,"Say \\"no\\", Bo."\nb,"C:\\"\n', [("a", 'Say "no", Bo.'), ("b", "C:\\")]),
        ('id,text,by\n"a","Go." ,"Ann"\n', [("a", "Go.")]),
        ("id,text\na,Go.,,\nb,Run.,,\n", [("a", "Go."), ("b", "Run.")]),
        ("id,text,\na,Today, it rained.\nb,Go.,\n", [("row 1", ""), ("b", "Go.")]),
        (",answer\n0,Go.\n1,Run.\n", [("1", "Go."), ("2", "Run.")]),
        ("Review\nGo, Bo.\nRun, Ann.\n", [("1", "Go, Bo."), ("2", "Run, Ann.")]),
        (
            'id\ttext\tby\na\t"Go\tAnn\nb\tRun.\nc\tStop"\tBo\n',
            [("a", '"Go'), ("b", "Run."), ("c", 'Stop"')],
        ),
    ],
)
def test_tables_as_programs_save_them(content, due):
    assert texts(read(write("a.csv", content))) == due


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sep=;\nid;answer\n1;Go.\n", "columns are 'id', 'answer'"),
        ("Survey,,\n,,\nid,answer,n\n1,Go.,1\n", "columns are 'id', 'answer', 'n'"),
        (",,\n,Survey,\n,id,answer\n,1,Go.\n", "columns are '', 'id', 'answer'"),
        ("Survey\nid;answer\n1;Go.\n", "columns are 'id', 'answer'"),
        (",kind,message\n1,text,Go.\n2,image,Run.\n", "columns are '', 'kind', 'message'"),
        ("id,text;;\n1,Go.;;\n", "whole header is one cell"),
        (b"PK\x03\x04\x14\x00", "Office file"),
    ],
)
def test_no_other_column_is_taken_for_the_text(content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(write("a.csv", content))


@pytest.mark.parametrize(
    ("content", "due"),
    [
        ('text\n"We won\nIt ended"\nSay "no".\n', ['"We won', 'It ended"', 'Say "no".']),
        ('text\n"We won.\nGo.\n', ['"We won.', "Go."]),
        ('text\n"We won.\nGo."\n"Run, Bo."\n', ["We won.\nGo.", "Run, Bo."]),
        ('"text"\n"We won.\nGo."\nSay "no".\n', ["We won.\nGo.", 'Say "no".']),
        ('text\r\n"We won.\nGo."\r\n', ["We won.\nGo."]),
        ('text\n"Say ""no"".\nGo."\n', ['Say "no".\nGo.']),
        ('text\n"We won.\nGo."\n"Run.\nHide."\n', ["We won.\nGo.", "Run.\nHide."]),
        ("My export\ntext\nGo.\n", ["Go."]),
        ("Survey of May, final\ntext\nGo, Bo.\n", ["Go, Bo."]),
        ("Export,\ntext,\nGo.,\n", ["Go."]),
    ],
)
def test_one_column(content, due):
    assert [document.text for document in read(write("a.csv", content))] == due


def test_quotation_marks_that_may_join_the_rows_of_one_column_are_reported(caplog):
    documents = read(write("a.csv", f'text\n{OWLS}\n"It broke.\nI sent it back."\n'))
    assert texts(documents) == [("1", OWLS), ("2", "It broke.\nI sent it back.")]
    assert "from line 3 to line 4 are read as one cell" in caplog.text


@pytest.mark.parametrize(
    "rows", [["review", "Excellent", OWLS], ["Review", "Great product", OWLS], ["Q1", "No", "Yes"]]
)
def test_a_short_first_answer_is_no_header(rows):
    assert [document.text for document in read(write("a.csv", "\n".join(rows)))] == rows[1:]


@pytest.mark.parametrize(
    "top", ["Export\nreview", "Export\n\nreview", "Survey\nMade in May.\ntext", "Content\ntext"]
)
def test_a_title_that_may_be_the_header_of_one_column_is_refused(top):
    name, header = write("a.csv", f"{top}\n{OWLS}\n"), top.split()[-1]
    with pytest.raises(CorpusError, match=f"title above the header '{header}'"):
        read(name)
    assert texts(read(name, text_column=header)) == [("1", OWLS)]


def test_a_title_above_one_column_of_a_sheet():
    assert texts(read(workbook(a=[["Export"], ["text"], [OWLS]]))) == [("1", OWLS)]


def test_a_byte_order_mark_shows_a_wrong_encoding():
    with pytest.raises(CorpusError, match="--encoding"):
        read(write("a.csv", "\ufeffid,text\n1,Owls don’t.\n"), encoding="cp1252")


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("id,text\na,They never\nleft.\n", "row 2 has only 1 of the 2 cells"),
        ('id,text\nab,"We won\ncd,Go.\nef,It ended"\n', "line 2 to line 4 are read as one cell"),
        ('id,text\nab,"Dear Sam,\nYes, we won.\nThanks, Bo"\n', ""),
    ],
)
def test_rows_that_may_be_cut_or_joined_are_named(content, warning, caplog):
    read(write("a.csv", content))
    assert len(caplog.records) == bool(warning) and warning in caplog.text


def test_a_repeated_column_is_refused_if_it_is_used():
    with pytest.raises(CorpusError, match=r"a\.csv: It has 2 columns named 'id'"):
        read(write("a.csv", f"id,text,id\np,{OWLS},u\n"))
    assert texts(read(write("b.csv", f"id,text,x,x\np,{OWLS},1,2\n"))) == [("p", OWLS)]


def test_blank_rows_and_repeated_headers_are_no_texts():
    name = write("a.csv", f"id,text\n1,{OWLS}\n,\n\n\ufeffid,text\n2,{BIRDS}\n")
    assert texts(read(name)) == [("1", OWLS), ("2", BIRDS)]


def test_a_long_cell_is_one_cell_and_the_hosts_limit_stays():
    limit, long = csv.field_size_limit(), "Go on.\n" * 400_000
    assert texts(read(write("a.csv", f'id,text\n1,"{long}"\n2,{OWLS}'))) == [
        *(("1", long), ("2", OWLS))
    ]
    assert csv.field_size_limit() == limit


def test_every_visible_sheet_and_no_hidden_one():
    def hide(book):
        book["old"].sheet_state, book.active = "hidden", 1

    sheets = {name: [["id", "text"], [1, f"Of {name}."]] for name in ("old", "a", "b")}
    name = workbook(hide, **sheets, empty=[], notes=[["Notes"], ["Ask Ann."]])
    *found, notes = read(name)
    assert [(d.source, d.text) for d in found] == [({"sheet": s}, f"Of {s}.") for s in "ab"]
    assert notes.id == "in.xlsx, sheet 'notes'" and "--text-column" in notes.error
    assert [(d.source, d.text) for d in read(name, sheet="old")] == [({}, "Of old.")]


def test_merged_cells_are_shared_but_a_text_counts_once():
    def merge(book):
        for cells in "A1:C1", "A3:A5", "B3:B4", "C4:C5":
            book["a"].merge_cells(cells)

    rows = [["Report"], ["id", "by", "text"], ["A", "Ann", OWLS], ["", "", BIRDS], ["", "Bo"]]
    assert [(d.id, d.kept, d.text) for d in read(workbook(merge, a=rows), keep_columns=["by"])] == [
        ("A", {"by": "Ann"}, text) for text in (OWLS, BIRDS)
    ]


def test_cells_are_read_as_they_are_shown():
    def style(book):
        formats = "000000", "00000\\-0000", '"No. "000', "0.00", "yyyy-mm-dd", "d/m/yy h:mm"
        for cell, format in zip(book["a"][2], formats, strict=False):
            cell.number_format = format

    day = datetime(2024, 3, 5)
    rows = [["id", *"abcde", "text"], [123, 5010001, 1234, 5, day, day, "Go_x000D_\non."]]
    (document,) = read(workbook(style, a=rows), keep_columns=list("abcde"))
    assert (document.id, document.text) == ("000123", "Go\r\non.")
    assert list(document.kept.values()) == ["00501-0001", "No. 1234", 5, date(2024, 3, 5), day]


def test_a_formula_without_a_value_is_reported():
    rows = [["id", "text"], ['="k"&1', OWLS], [2, '=CONCAT("Birds"," sing.")'], [3, "#N/A"]]
    first, second, third = read(workbook(a=rows))
    assert (first.id, first.text) == ("row 1", OWLS)
    assert first.warnings[0].startswith("Cell A2 is a formula without a stored value")
    assert second.error.startswith("Cell B3 is a formula without a stored value")
    assert "#N/A" in third.error


@pytest.mark.parametrize(("is_empty", "texts"), [(True, 1), (False, 2)])
def test_a_damaged_sheet_costs_no_other(is_empty, texts):
    rows = [["text"], [OWLS], [BIRDS * 30]]
    with (
        zipfile.ZipFile(workbook(a=rows, b=rows[:2])) as whole,
        zipfile.ZipFile("b.xlsx", "w") as cut,
    ):
        for part in whole.namelist():
            content = whole.read(part)
            is_first = part.endswith("sheet1.xml")
            end = is_empty or content.rfind(b"<row") + 10
            cut.writestr(part, content[:end] if is_first else content)
    documents = read("b.xlsx")
    assert [d.text for d in documents if d.text] == [OWLS] * texts
    (bad,) = [d for d in documents if d.error]
    assert "b.xlsx, sheet 'a'" in (bad.location or bad.id) and "damaged" in bad.error


def test_an_unused_parquet_column_cannot_fail_the_file():
    far = pyarrow.array([2**62, 0], pyarrow.timestamp("us"))
    pyarrow.parquet.write_table(pyarrow.table({"text": [OWLS, BIRDS], "at": far}), "a.parquet")
    assert [(d.text, d.warnings) for d in read("a.parquet")] == [(OWLS, ()), (BIRDS, ())]
    first, second = read("a.parquet", keep_columns=["at"])
    assert "'at' cannot be read" in first.warnings[0]
    assert second.kept == {"at": datetime(1970, 1, 1)}


@pytest.mark.parametrize("suffix", COMPRESSED_SUFFIXES)
def test_every_compression_whole_and_cut(suffix):
    with open_file(name := f"a.csv{suffix}", "wb") as file:
        file.write(f"id,text\n1,{OWLS}\n".encode())
    assert texts(read(name)) == [("1", OWLS)]
    assert corpus_files("a.csv") == [Path(name)]
    for damaged in Path(name).read_bytes()[:-9], Path(name).read_bytes()[:6] + b"\xff" * 30:
        *_, bad, good = read(write(f"b.csv{suffix}", damaged), write("c.txt", BIRDS))
        assert f"b.csv{suffix}" in (bad.location or bad.id) and "damaged" in bad.error
        assert good.text == BIRDS


def test_the_rows_before_a_cut_are_read():
    whole = gzip.compress(("text\n" + "".join(f"Row {n}.\n" for n in range(200_000))).encode())
    documents = DocumentReader().documents([Path(write("a.csv.gz", whole[: len(whole) // 2]))])
    assert next(documents).text == "Row 0."


def test_the_same_id_in_two_files():
    documents = read(*(write(name, f"id,text\n1,{OWLS}") for name in ("a.csv", "b.csv")))
    assert [(d.id, d.source) for d in documents] == [("1", {"file": f"{n}.csv"}) for n in "ab"]


@pytest.mark.parametrize("location", ["in", "in/**/*.txt"])
def test_links_neither_double_nor_loop(location, caplog):
    for name in "in/z/a.txt", "outside/b.txt", "in/c.png", "in/d.png", "in/.e.txt", "in/f.zip":
        write(name, OWLS)
    links = {
        "a.txt": "z/a.txt",
        "b": "z",
        "loop": ".",
        "z/up": "..",
        "out": "../outside",
        "g": "no",
    }
    for name, target in links.items():
        Path("in", name).symlink_to(target)
    assert [d.id for d in read(location, "./in/z/a.txt")] == ["in/out/b.txt", "in/z/a.txt"]
    counts = "4 second link", "2 .png", "1 .zip", "1 hidden", "1 broken link"
    assert location != "in" or all(count in caplog.text for count in counts)


def test_metadata_is_joined_by_file_name(caplog):
    for name in "in/a.txt", "in/old/Cafe\u0301.txt", "in/c.txt":
        write(name, OWLS)
    table = write("in/meta.csv", "File;year;score\na;1999;1\nold\\café.txt;2001;2\nd.txt;2002;3\n")
    assert [d.kept for d in read("in", metadata=table)] == [
        {"year": year, "input_score": score}
        for year, score in [("1999", "1"), (None, None), ("2001", "2")]
    ]
    assert "no input, such as 'd.txt'" in caplog.text and "metadata, such as in/c" in caplog.text
    assert read("in", metadata=table, keep_columns=["year"])[0].kept == {"year": "1999"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("file,n\na.txt,1\n", "fits both"),
        ("file,n\nx/a.txt,1\nx/a,2\n", "two different rows"),
        ("file,n\nb.txt,1\n", "None of its names"),
        ("title,n\na.txt,1\n", "--file-column"),
    ],
)
def test_metadata_that_does_not_fit_is_refused(content, cause):
    with pytest.raises(CorpusError, match=rf"meta\.csv: .*{cause}"):
        read(write("x/a.txt", OWLS), write("y/a.txt", OWLS), metadata=write("meta.csv", content))


def test_a_renamed_column_never_takes_the_place_of_another(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,input_text,page,input_page\nOwls hunt.,a,b,c\n")
    reader = DocumentReader(keep_columns=["text", "input_text", "page", "input_page"])
    (document,) = reader.documents([path])
    columns = OutputColumns()
    columns.add(1, rows := [{"page": 7}], document.kept)
    assert list(columns.joined(rows, document.kept)) == [
        {
            "page": 7,
            "input_input_text": "Owls hunt.",
            "input_text": "a",
            "input_input_page": "b",
            "input_page": "c",
        }
    ]
