"""What became of each edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from srl_plugins.corpus import CorpusError

_MOST_LISTED = 30


class EditError(ValueError):
    """An edit cannot be honoured. The message gives the cause and the remedy."""


class Place(NamedTuple):
    """A row as a spreadsheet numbers it, or a line of JSON."""

    source: str
    number: int
    unit: str = "row"

    def __str__(self) -> str:
        return f"{self.source}, {self.unit} {self.number}"


class Note(NamedTuple):
    place: Place
    text: str


@dataclass
class Report:
    """The outcome of reading a corrected file.

    Attributes:
        edits: the differences from the model's frames, which are all honoured.
        unused: edited cells that change no frame, and why.
        refusals: the edits that keep the file from being converted.
        filters: the options with which the table was found to be made.
    """

    edits: list[Note] = field(default_factory=list)
    unused: list[Note] = field(default_factory=list)
    refusals: list[Note] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)

    @contextmanager
    def refusing(self, place: Place) -> Iterator[None]:
        """Records an `EditError` and goes on, so that one run names every bad row."""
        try:
            yield
        except EditError as error:
            self.refusals.append(Note(place, str(error)))

    def check(self) -> None:
        """Raises `CorpusError` if any edit was refused."""
        if notes := sorted(set(self.refusals)):
            lines = [f"{note.place}: {note.text}" for note in notes[:_MOST_LISTED]]
            if len(notes) > _MOST_LISTED:
                lines.append(f"... and {len(notes) - _MOST_LISTED:,} more.")
            raise CorpusError("\n".join(["Nothing was written. Mend these first:", *lines]))
