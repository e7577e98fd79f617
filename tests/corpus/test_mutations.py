"""Whatever is done to a file, reading it gives sentences or our own error."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugins.corpus import CorpusError, read_corpus
from srl_plugins.corpus.formats.chinese_propbank import read_chinese_propbank
from srl_plugins.corpus.formats.detection import FORMATS
from srl_plugins.corpus.formats.syntax_columns import constituents, tags
from tests.data import FIXTURES

CORPORA = sorted(
    str(path.relative_to(FIXTURES))
    for pattern in (
        "dependency/[cd]*",
        "span/dev.*",
        "treebanks/*dev*",
        "published/*",
        "archives/lisa.jsonl",
    )
    for path in FIXTURES.glob(pattern)
)
PIECES = [
    *'\t\n\r ()*-_|#.:,"[]{}0179Y\0',
    *["\n\n", "-1", "99", "1-2", "1.1", "²", "(V*)", "(A0*", "null", "true", "1e9", "[]", "é"],
    *["9" * 5000, "[" * 3000, "(" * 3000, "\\ud800"],
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 10**6),
        st.sampled_from([0, 0, 1, 1, 2, 5, 40, 10**6]),
        st.sampled_from([b"", b"", b"\xff", *(piece.encode() for piece in PIECES)]),
    ),
    min_size=1,
    max_size=4,
)


def mutated(content, edits):
    for place, removed, inserted in edits:
        place %= len(content) + 1
        content = content[:place] + inserted + content[place + removed :]
    return content


def check(sentences):
    for sentence in sentences:
        size = len(sentence.words)
        for frame in sentence.frames or ():
            assert all(0 <= piece.start < piece.end <= size for piece in frame.pieces)
        if sentence.tree:
            assert len(sentence.checked_tree().heads) == size
        assert len(tags(sentence)) in (0, size)
        assert all(phrase.end <= size for phrase in constituents(sentence))
        "".join(sentence.words).encode()


@pytest.mark.parametrize("name", CORPORA)
@given(edits=EDITS, expected=st.sampled_from([None, *FORMATS]))
def test_a_mutated_corpus(name, edits, expected, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "mutated"
    path.write_bytes(mutated((FIXTURES / name).read_bytes(), edits))
    with suppress(CorpusError):
        check(read_corpus(path, expected_format=expected))


@pytest.mark.parametrize("words", ["[" * 3000, r'[["\ud800"]]'], ids=["deep", "half a character"])
def test_json_that_python_half_accepts(words, tmp_path):
    (tmp_path / "corpus").write_text(f'{{"sentences": {words}}}')
    with pytest.raises(CorpusError, match="line 1"):
        list(read_corpus(tmp_path / "corpus"))


@pytest.mark.parametrize("name", ["cpb1.0.txt", "bracketed/chtb_081.fid"])
@given(edits=EDITS)
def test_a_mutated_chinese_propbank(name, edits, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "mutated-chinese"
    shutil.copytree(FIXTURES / "chinese", folder, dirs_exist_ok=True)
    (folder / name).write_bytes(mutated((folder / name).read_bytes(), edits))
    with suppress(CorpusError):
        check(
            read_chinese_propbank(folder / "cpb1.0.txt", folder / "bracketed", encoding="gb18030")
        )
