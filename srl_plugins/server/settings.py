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
        host: the address or name that the service listens on.
        allowed_hosts: its other names, in lower case and without a port; `*` is any.
        allowed_origins: other sites whose pages may call it, as browsers name them; `*` is any.
        max_body_bytes: a larger request gets 413.
        max_queue: with this many requests under way, another gets 503.
        patience_seconds: how long a client may pause while it sends a body or reads an answer.
    """

    title: str = "Who did what to whom"
    field_names: Sequence[str] = ("text",)
    static_dir: Path | None = None
    host: str = "127.0.0.1"
    allowed_hosts: Sequence[str] = ()
    allowed_origins: Sequence[str] = ()
    max_body_bytes: int = 1_000_000
    max_queue: int = 256
    patience_seconds: float = 15.0
