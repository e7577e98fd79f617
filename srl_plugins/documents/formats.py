"""The kinds of document, and the reader of each.

A reader's module starts with an underscore, which keeps AllenNLP from importing it and its library.
"""

import re
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import IO

from srl_plugins.corpus.encodings import decode
from srl_plugins.corpus.files import StrPath, open_file, suffix_of
from srl_plugins.documents.extraction import (
    MAX_FILE_BYTES,
    MAX_MARKUP_BYTES,
    OTHER_ENCODING,
    DocumentError,
    ExtractedText,
    check_length,
    check_not_binary,
    check_size,
    is_garbled,
)

DOCUMENT_OF_SUFFIX = {
    **dict.fromkeys([".txt", ".text", ""], "text"),
    ".pdf": "pdf",
    ".docx": "word",
    **dict.fromkeys([".html", ".htm", ".shtml", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
}
DOCUMENT_FORMATS = tuple(dict.fromkeys(DOCUMENT_OF_SUFFIX.values()))
# The column of a table that says where in such a document a row came from.
PLACE_COLUMNS = {"pdf": "page", "subtitles": "time"}

# Read as plain text, these would be labelled markup and all.
_UNREAD_SUFFIXES = (
    ".ass .doc .eml .epub .ipynb .json .mht .mhtml .odp .ods .odt .pages .ppt .pptx .rtf .sbv "
    ".smi .ssa .sub .tex .ttml .xls .xml .zip"
)
# How files start that are not the plain text which their name, or standard input, suggests.
_SIGNATURES = {
    "html": rb"<(!doctype html|html[\s>])",
    "subtitles": rb"WEBVTT|\d+\s+\d\d:\d\d:\d\d,\d+ -->",
    "jsonl": rb'\{\s*"[^"\n]+"\s*:',
    "csv": rb'(?=[^\n]*[,;\t])(["\w]*+[,;\t])*"?text"?([,;\t]["\w]*+)*[\r\n]',
}


def extract_text(
    file: StrPath | IO[bytes],
    format: str | None = None,
    encoding: str | None = None,
    name: str = "",
) -> ExtractedText:
    """The text of a document, which is what the offsets of its rows refer to.

    `format` is `text`, `pdf`, `word`, `html`, `markdown` or `subtitles`; by default what the path,
    or a stream's `name`, says. Raises `DocumentError` if the file is damaged, encrypted or too
    large, or if the extra `documents` is missing.
    """
    if isinstance(file, str | PathLike):
        with open_file(file) as stream:
            return extract_text(stream, format, encoding, str(file))
    suffix = suffix_of(Path(name))
    if format is None and suffix in _UNREAD_SUFFIXES.split():
        raise DocumentError(
            f"A {suffix} file cannot be read. Save it as PDF, .docx, plain text, CSV or .xlsx."
        )
    is_given, format = bool(format), format or DOCUMENT_OF_SUFFIX.get(suffix, "text")
    if format not in DOCUMENT_FORMATS:
        raise ValueError(f"format must be one of {', '.join(DOCUMENT_FORMATS)}.")
    is_binary = format in ("pdf", "word")
    limit = MAX_FILE_BYTES if is_binary else MAX_MARKUP_BYTES
    check_size(len(data := file.read(limit + 1)), limit)
    if not data:
        raise DocumentError("It is empty.")
    if not is_binary:
        check_not_binary(data)
    if format == "text" and not is_given:
        _refuse_markup(data)
    # A web page declares its encoding.
    keeps_bytes = is_binary or (format == "html" and not encoding)
    content = data if keeps_bytes else decode(data, encoding)
    if isinstance(content, str):
        if is_garbled(content):
            raise DocumentError(OTHER_ENCODING)
        if format == "text":
            check_length(len(content))
            return ExtractedText(content)
    try:
        reader = import_module(f"{__package__}._{format}")
    except ImportError as error:
        raise DocumentError(
            f"Reading it needs the extra 'documents' ({error}). In the folder of srl_plugins, "
            "run: pip install '.[documents]'"
        ) from None
    return reader.read(content)


def _refuse_markup(data: bytes) -> None:
    start = data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for format, signature in _SIGNATURES.items():
        if re.match(signature, start, re.IGNORECASE):
            raise DocumentError(
                f"It does not look like plain text. Give --format {format}, or else --format text."
            )
