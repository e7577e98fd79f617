"""Plain words in place of the jargon, jokes and notes in PropBank's English frame files.

They are for readers alone. A model's features come from the original wording.
"""

import zlib
from functools import cache
from importlib.resources import files

from srl_plugins.lexicon.rolesets import Roleset


def plain_meanings(roleset: Roleset) -> dict[str | None, str]:
    """What to show for each numbered role and, under None, for the roleset itself.

    A wording is replaced only if it is the one that the table was written for, so other frame files
    keep their words even where they use the same names.
    """
    originals: dict[str | None, str] = {None: roleset.meaning}
    originals.update((label, role.meaning) for label, role in roleset.roles.items())
    return {
        label: replacements().get((roleset.name, label or "meaning", checksum(wording)), wording)
        for label, wording in originals.items()
    }


def checksum(wording: str) -> str:
    """The CRC-32 by which the table recognises a wording, as eight hexadecimal digits."""
    return f"{zlib.crc32(wording.encode()):08x}"


@cache
def replacements() -> dict[tuple[str, str, str], str]:
    """The table's wordings, by (roleset, role or `meaning`, checksum of the original)."""
    text = files(__package__).joinpath("plain_meanings.tsv").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    return {(name, label, original): plain for name, label, original, plain in rows}
