"""PropBank's modifiers in plain words. Unlike numbered roles, they mean the same everywhere."""

_NAMES = {
    "ARGA": "causer",
    "ARGM-ADJ": "description",
    "ARGM-ADV": "circumstance",
    "ARGM-CAU": "cause",
    "ARGM-COM": "companion",
    "ARGM-CXN": "comparison",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "connective",
    "ARGM-DSP": "direct speech",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "place",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal verb",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "accompanying state",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "the light verb's noun",
    "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
}
NEGATION = "ARGM-NEG"


def base_role(role: str) -> str:
    """Without the `C-` of a continuation, or the `R-` of a pronoun that refers to an argument."""
    return role.removeprefix("C-").removeprefix("R-").removeprefix("C-")


def modifier_name(role: str) -> str | None:
    return _NAMES.get(role)
