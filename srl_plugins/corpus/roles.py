"""PropBank's roles have a long spelling (`ARG0`, `ARGM-TMP`) and a short one (`A0`, `AM-TMP`).

The data model uses the long one. Roles of other inventories pass through both functions.
"""

import re
from functools import lru_cache

VERB_ROLES = ("V", "C-V")
CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARG5", "ARGA")

_ROLE = re.compile(r"((?:[CR]-)*)A(?:RG)?([0-9AM](?:-.*)?)")


@lru_cache(maxsize=4096)
def long_role(role: str) -> str:
    match = _ROLE.fullmatch(role)
    return f"{match[1]}ARG{match[2]}" if match else role


@lru_cache(maxsize=4096)
def short_role(role: str) -> str:
    match = _ROLE.fullmatch(role)
    return f"{match[1]}A{match[2]}" if match else role
