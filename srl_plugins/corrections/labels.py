"""Which roles and rolesets a correction may use."""

from collections.abc import Sequence
from difflib import get_close_matches

from srl_plugins.corpus.roles import CORE_ROLES, VERB_ROLES, long_role
from srl_plugins.corrections.report import EditError
from srl_plugins.lexicon.frame_lexicon import Candidate
from srl_plugins.lexicon.role_names import base_role, modifier_name
from srl_plugins.lexicon.rolesets import split_roleset
from srl_plugins.models.srl import SrlModel

_NEW_LABEL_HINT = "If it is a label of your own, give --new-labels."
_MAX_LISTED_ROLESETS = 8


class Labels:
    """Those of a model and its frame files. With `allow_new`, any other is taken too."""

    def __init__(self, model: SrlModel, allow_new: bool = False) -> None:
        self._chooser, self._allow_new = model.roleset_chooser, allow_new
        self._lexicon = self._chooser.lexicon
        self.roles = {base_role(role) for label in model.labels[1:] for role in label.split("|")}
        self._by_capitals = {role.upper(): role for role in self.roles}
        self.unique_roles = CORE_ROLES if model.unique_core_roles else ()

    def role(self, name: str) -> str:
        """The role in its long spelling."""
        role = long_role(name)
        base = base_role(role)
        if known := self._by_capitals.get(base.upper()):
            return role.removesuffix(base) + known
        if role in VERB_ROLES or "|" in role or len(role.split()) != 1:
            raise EditError(f"{name!r} cannot be an argument's role.")
        is_propbank = "ARG0" in self.roles and (base in CORE_ROLES or modifier_name(base))
        if is_propbank or self._allow_new:
            return role
        close = get_close_matches(base.upper(), sorted(self.roles), n=1, cutoff=0.6)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise EditError(f"There is no role {name!r}.{hint} {_NEW_LABEL_HINT}")

    def check_role_of(self, roleset: str | None, role: str) -> None:
        """A numbered role means something only if its roleset defines it."""
        entry, base = self._lexicon and self._lexicon.get(roleset), base_role(role)
        if entry and base[-1].isdigit() and base not in entry.roles and not self._allow_new:
            roles = "; ".join(f"{label}, {role.meaning}" for label, role in entry.roles.items())
            raise EditError(f"{roleset} has no {base}. Its numbered roles are: {roles or 'none'}.")

    def roleset(self, name: str, words: Sequence[str], position: int) -> Candidate | None:
        """The word's roleset of that name, with its particles. No name stands for its only one."""
        word, candidates = words[position], self._chooser.candidates(words, position)
        if not name and len(candidates) <= 1:
            return next(iter(candidates), None)
        spelt = "_".join(name.split())
        if found := [c for c in candidates if c.roleset.lower() == spelt.lower()]:
            return found[0]
        listed = f"{word!r} can have {self._listed(candidates)}." if candidates else ""
        if not name:
            raise EditError(f"It needs a roleset. {listed}")
        if self._lexicon is None:  # without frame files, only its form can be checked
            fits = split_roleset(spelt)[1] is not None
        else:  # a misspelt word has no rolesets of its own
            fits = spelt in self._lexicon and not self._lexicon.entries(word)
        if fits or self._allow_new:
            return Candidate(spelt)
        if self._chooser.knows(spelt):
            raise EditError(f"{spelt} is not a roleset of this word here. {listed}")
        raise EditError(f"There is no roleset {name!r}. {listed} {_NEW_LABEL_HINT}")

    def _listed(self, candidates: Sequence[Candidate]) -> str:
        names = []
        for candidate in candidates[:_MAX_LISTED_ROLESETS]:
            entry = self._lexicon and self._lexicon.get(candidate.roleset)
            names.append(candidate.roleset + (f" ({entry.meaning})" if entry else ""))
        more = len(candidates) - len(names)
        return ", ".join(names) + (f" and {more} more" if more else "")
