"""The predictor's records as the rows of a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from srl_plugins.lexicon.role_names import base_role
from srl_plugins.text import english

Row = dict[str, Any]

PREDICATE_COLUMNS = {
    "id": str,
    "sentence_index": int,
    "sentence": str,
    "predicate_index": int,
    "predicate": str,
    "lemma": str,
    "pos": str,
    "roleset": str,
    "meaning": str,
    "negated": bool,
    "voice": str,
    "auxiliary": bool,
}
ARGUMENT_COLUMNS = {
    "role": str,
    "role_meaning": str,
    "text": str,
    "head": str,
    "char_start": int,
    "char_end": int,
    "score": float,
}
COLUMNS = PREDICATE_COLUMNS | ARGUMENT_COLUMNS

_FRAME_KEYS = tuple(PREDICATE_COLUMNS)[5:]
_GAP, _AND = " … ", " | "
_RELATIVE = ("who", "whom", "which", "that")
_BEFORE_PRONOUN = frozenset(',(-–—"”')


@dataclass(frozen=True)
class RowMaker:
    """One row for each argument, and one for a predicate that has none.

    Args:
        wide: one row for each predicate, with a column for each role.
        min_score: leaves out the predicates and arguments that score less.
        verbs_only: leaves out nouns and adjectives.
        auxiliaries: whether to keep auxiliary verbs.
    """

    wide: bool = False
    min_score: float = 0.0
    verbs_only: bool = False
    auxiliaries: bool = True

    def columns(self, roles: Iterable[str] = ()) -> list[str]:
        """`roles` are those that a wide table is to have: numbered ones first."""
        if not self.wide:
            return list(COLUMNS)
        names = {base_role(own) for role in roles for own in role.split("|") if own}
        ordered = sorted(names, key=lambda role: (not role[-1].isdigit(), role))
        return [*PREDICATE_COLUMNS, "score", *ordered]

    def rows(self, record: dict[str, Any], id: Any = None) -> Iterator[Row]:
        """Of the record of a document or of a sentence. A wide row has only its own roles."""
        for number, sentence in enumerate(record.get("sentences", [record])):
            for frame in filter(self._keeps, sentence["verbs"]):
                row = {
                    "id": record.get("id", id),
                    "sentence_index": frame.get("sentence_index", number),
                    "sentence": sentence.get("text"),
                    "predicate_index": frame["index"],
                    "predicate": frame["verb"],
                    **{key: frame.get(key) for key in _FRAME_KEYS},
                }
                arguments = whole_arguments(frame["arguments"], sentence["words"])
                kept = [own for own in arguments if own["score"] >= self.min_score]
                if self.wide:
                    yield row | {"score": frame["score"]} | _by_role(kept)
                else:
                    for own in kept or [{"score": frame["score"]}]:
                        yield row | {key: own.get(key) for key in ARGUMENT_COLUMNS}

    def _keeps(self, frame: dict[str, Any]) -> bool:
        return (
            frame["score"] >= self.min_score
            and (self.auxiliaries or not frame.get("auxiliary"))
            and not (self.verbs_only and frame.get("pos", "verb") != "verb")
        )


def whole_arguments(arguments: Sequence[Row], words: Sequence[str]) -> list[Row]:
    """With each `C-` piece joined to the piece before it, and without relative pronouns.

    If the model labelled a pronoun but not its noun, the word before it, if any, takes its place.
    """
    if not any(own["role"].startswith(("C-", "R-")) for own in arguments):
        return list(arguments)
    whole: list[Row] = []
    for piece in arguments:
        role = base_role(piece["role"])
        if "R-" in piece["role"][:4]:
            if not any(own["role"] == role for own in [*arguments, *whole]):
                whole += _antecedent(piece | {"role": role}, words)
            continue
        earlier = [place for place, own in enumerate(whole) if own["role"] == role]
        if earlier and piece["role"] != role:
            whole[earlier[-1]] = _joined(whole[earlier[-1]], piece)
        else:
            whole.append(piece | {"role": role})
    return whole


def _joined(first: Row, second: Row) -> Row:
    """It has the head of its longer piece, and the score of its less certain one."""
    longer = max(first, second, key=lambda piece: len(piece["text"]))
    return {
        **first,
        "text": first["text"] + (" " if first["end"] == second["start"] else _GAP) + second["text"],
        "score": min(first["score"], second["score"]),
        **{key: second[key] for key in ("end", "char_end") if key in second},
        **{key: longer[key] for key in ("head", "head_index") if key in longer},
    }


def _antecedent(pronoun: Row, words: Sequence[str]) -> list[Row]:
    before = (at for at in reversed(range(pronoun["start"])) if words[at] not in _BEFORE_PRONOUN)
    place, is_relative = next(before, None), words[pronoun["end"] - 1].lower() in _RELATIVE
    if place is None or not is_relative or words[place].lower() in english.UNFINISHED:
        return [pronoun]
    kept = {key: pronoun[key] for key in ("role", "role_meaning", "score") if key in pronoun}
    head = {"head": words[place], "head_index": place} if "head" in pronoun else {}
    return [kept | head | {"text": words[place], "start": place, "end": place + 1}]


def _by_role(arguments: Iterable[Row]) -> Row:
    cells: Row = {}
    for own in arguments:
        role = own["role"]
        cells[role] = cells[role] + _AND + own["text"] if role in cells else own["text"]
    return cells
