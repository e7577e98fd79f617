"""What a service shows, allows and refuses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """
    Attributes:
        field_names: the inputs' keys that the page asks for.
        static_dir: served at `/`, in place of our page.
        max_body_bytes: a larger request gets 413.
        max_queue: with this many requests under way, another gets 503.
    """

    title: str = "Who did what to whom"
    field_names: Sequence[str] = ("text",)
    static_dir: Path | None = None
    allowed_origins: Sequence[str] = ()
    max_body_bytes: int = 1_000_000
    max_queue: int = 256
