"""PropBank's roles have a long spelling (`ARG0`, `ARGM-TMP`) and a short one (`A0`, `AM-TMP`).

The data model uses the long one. Roles of other inventories pass through both functions.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

VERB_ROLES = ("V", "C-V")
CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5", "ARGA")

Spelling = Callable[[str], str]

_ROLE = re.compile(r"((?:[CR]-)*)A(?:RG)?([0-9AM](?:-.*)?)")

# Catalan and Spanish corpora have an inventory of their own, with `arg0-agt` and `argM-tmp`.
_IN_ANY_CASE = re.compile(r"(?!argM-[a-z])(?i:(?:[CR]-)*(?:A(?:RG)?(?:[0-9]|M-\w+)|V))")


@lru_cache(maxsize=4096)
def long_role(role: str) -> str:
    role = role.upper() if _IN_ANY_CASE.fullmatch(role) else role
    match = _ROLE.fullmatch(role)
    return f"{match[1]}ARG{match[2]}" if match else role


@lru_cache(maxsize=4096)
def short_role(role: str) -> str:
    match = _ROLE.fullmatch(role)
    return f"{match[1]}A{match[2]}" if match else role


def are_short(roles: Iterable[str]) -> bool | None:
    """How the first PropBank role among these is spelt; None if there is none."""
    return next((role == short_role(role) for role in roles if _ROLE.fullmatch(role)), None)
