"""The values of cells that have been through a spreadsheet."""

import re
from typing import Any

from srl_plugins.corrections.report import EditError

# Excel writes these words in the language of its menus.
_TRUE = frozenset(["true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"])
_FALSE = frozenset(["false", "0", "no", "falsch", "faux", "falso", "onwaar"])
_CONVERTED = re.compile(
    r"(?i)[-+(]?[$€£]?\d[\d\s.,:/-]*(e[-+]\d+|[%)€]| ?[ap]m)?"
    r"|(\d+[-. ]+)?[^\W\d]{3,4}[-. ]+\d+|\d+[-. ]+[^\W\d]{3,4}"
)


def as_text(cell: Any) -> str:
    """Empty for a missing value. pandas and Excel give a whole number as a float."""
    if cell is None or cell != cell:
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def as_count(text: str, column: str) -> int | None:
    if not text:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,15})([.,]00?)?", text)):
        raise EditError(f"Its {column}, {text!r}, is not a whole number from 0.")
    return int(match[1])


def as_score(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def as_truth(text: str) -> bool | None:
    return True if text.lower() in _TRUE else False if text.lower() in _FALSE else None


def may_be_converted(text: str, original: str) -> bool:
    """Whether a spreadsheet could have made `text` of `original`, as `5-May` of `May 5`."""
    if text.isdecimal():  # as a person would type another number
        return original.replace(",", "").lstrip("+0").removesuffix(".00") == text.lstrip("0")
    if as_truth(text) is not None:
        return original.lower() in ("true", "false") and as_truth(text) == as_truth(original)
    return bool(_CONVERTED.fullmatch(text) and re.search(r"\d", original))
