"""The parts of a roleset such as `serve.02`, by the rule of the CoNLL-2009 scorer."""


def split_roleset(roleset: str) -> tuple[str, str | None]:
    """(lemma, sense). There is a sense only if exactly one dot has text on both sides."""
    parts = roleset.split(".")
    return (parts[0], parts[1]) if len(parts) == 2 and all(parts) else (roleset, None)


def sense_key(roleset: str | None) -> str | None:
    """What the scorer compares: `b.01`, `x.1` and `01` all have the same key."""
    if roleset is None:
        return None
    sense = split_roleset(roleset)[1] or roleset
    return sense.lstrip("0") if sense.isascii() and sense.isdigit() else sense
