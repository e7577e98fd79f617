"""What the numbered roles mean, in a corpus that has thematic roles and no frame files."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from srl_plugins.corpus.files import CorpusError, StrPath, read_text
from srl_plugins.corpus.sentence import Sentence
from srl_plugins.lexicon.rolesets import split_roleset


class ThematicRoles:
    """The commonest meaning of each role: in a roleset, and in a class of rolesets.

    `table` maps `vender.a3`, and the class `.a3`, to such as `{"ARG0": "doer"}`.
    """

    def __init__(self, table: Mapping[str, Mapping[str, str]]) -> None:
        self._table = table

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> "ThematicRoles":
        counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for frame in (frame for sentence in sentences for frame in sentence.labelled_frames):
            for argument in frame.arguments:
                if frame.roleset and argument.meaning:
                    for name in (frame.roleset, _class_of(frame.roleset)):
                        counts[name, argument.role][argument.meaning] += 1
        table: dict[str, dict[str, str]] = defaultdict(dict)
        for (name, role), meanings in sorted(counts.items()):
            table[name][role] = meanings.most_common(1)[0][0]
        return cls(dict(table))

    @classmethod
    def read(cls, path: StrPath) -> "ThematicRoles":
        try:
            table = json.loads(read_text(path))
            if all(isinstance(own, str) for roles in table.values() for own in roles.values()):
                return cls(table)
        except (json.JSONDecodeError, AttributeError):
            pass
        raise CorpusError(f'{path} is not a table such as {{"vender.a3": {{"ARG0": "doer"}}}}.')

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self._table, ensure_ascii=False, indent=1), encoding="utf-8")

    def meaning(self, roleset: str, role: str) -> str | None:
        """A role that the corpus never shows in the roleset has its class's meaning."""
        own = self._table.get(roleset, {}).get(role)
        return own or self._table.get(_class_of(roleset), {}).get(role)


def _class_of(roleset: str) -> str:
    return f".{split_roleset(roleset)[1]}"
