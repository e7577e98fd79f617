"""From states to scores: of predicates, rolesets, roles, spans, tags and trees."""

from srl_plugins.modules.heads.biaffine import PairProjection, RoleBiaffine
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser, Parse
from srl_plugins.modules.heads.predicate_finder import PredicateFinder
from srl_plugins.modules.heads.roleset_chooser import RolesetChooser
from srl_plugins.modules.heads.span_scorer import Beam, SpanScorer
from srl_plugins.modules.heads.tagger import Tagger

__all__ = [
    "Beam",
    "BiaffineParser",
    "PairProjection",
    "Parse",
    "PredicateFinder",
    "RoleBiaffine",
    "RolesetChooser",
    "SpanScorer",
    "Tagger",
]
