"""The meanings of AnCora's numbered roles."""

import pytest

from srl_plugins.corpus import Argument, CorpusError, Frame
from srl_plugins.corpus.thematic_roles import ThematicRoles
from srl_plugins.predictors.result_builder import Glossary
from tests.data import sentence

SEEN = [
    ("vender.a3", "ARG2", "beneficiary"),
    ("vender.a3", "ARG2", "beneficiary"),
    ("poner.a3", "ARG2", "beneficiary"),
    ("poner.a3", "ARG2", "place"),
    ("poner.a3", "ARG2", "place"),
    ("poner.a3", "ARG0", "doer"),
]
ROLES = ThematicRoles.from_sentences(
    sentence(2, Frame(0, (Argument(1, 2, role, meaning=meaning),), roleset))
    for roleset, role, meaning in SEEN
)


@pytest.mark.parametrize(
    ("roleset", "role", "meaning"),
    [
        ("poner.a3", "ARG2", "place"),
        ("vender.a3", "ARG0", "doer"),
        ("tuitear.a3", "ARG2", "beneficiary"),
        ("poner.a3", "ARGM-TMP", "time"),
        ("poner.a3", "ARG4", None),
        ("poner.b1", "ARG2", None),
        ("poner.a3", None, None),
    ],
)
def test_the_commonest_meaning_in_the_roleset_or_else_in_its_class(roleset, role, meaning):
    assert Glossary(None, "es", ROLES).meaning(roleset, role) == meaning


@pytest.mark.parametrize("content", ["", "[]", '{"ir.b1": "doer"}', '{"ir.b1": {"ARG0": 1}}'])
def test_a_file_of_another_kind_is_refused(content, tmp_path):
    (tmp_path / "roles.json").write_text(content)
    with pytest.raises(CorpusError, match="is not a table"):
        ThematicRoles.read(tmp_path / "roles.json")
