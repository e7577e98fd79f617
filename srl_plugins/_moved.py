"""The one table of what has moved or been renamed since a release, and what keeps it working."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_PACKAGE = __name__.partition(".")[0]

# An old path imports the very module that the new one does, so pickles and mocks find it too.
MODULES = {
    "archive_guard": "archive.guard",
    "corpus.brackets": "corpus.formats.brackets",
    "corpus.chinese_propbank": "corpus.formats.chinese_propbank",
    "corpus.columns": "corpus.formats.columns",
    "corpus.conll2005": "corpus.formats.conll2005",
    "corpus.conll2009": "corpus.formats.conll2009",
    "corpus.conllu": "corpus.formats.conllu",
    "corpus.gold_conll": "corpus.formats.gold_conll",
    "corpus.json_lines": "corpus.formats.json_lines",
    "corpus.layers": "corpus.formats.separate_files",
    "corpus.predictions": "corpus.formats.predictions",
    "corpus.syntax_columns": "corpus.formats.syntax_columns",
    "corpus.universal_propositions": "corpus.formats.universal_propositions",
    "experiments.results": "experiments.report",
    "experiments.runner": "experiments.schedule",
    "models.archived": "archive.model",
    "models.compaction": "archive.compaction",
    "modules.biaffine": "modules.heads.biaffine",
    "modules.bilstm": "modules.encoders.bilstm",
    "modules.characters": "modules.embedders.characters",
    "modules.constituents": "modules.heads.constituents",
    "modules.elmo": "modules.embedders.elmo",
    "modules.highway_bilstm": "modules.encoders.highway_bilstm",
    "modules.int8_linear": "modules.inference.int8_linear",
    "modules.mixture": "modules.heads.mixture_weights",
    "modules.packed_bert": "modules.inference.packed_bert",
    "modules.parser": "modules.heads.biaffine_parser",
    "modules.path_encoder": "modules.heads.path_encoder",
    "modules.precision": "modules.inference.precision",
    "modules.predicate_beam": "modules.heads.predicate_beam",
    "modules.predicate_finder": "modules.heads.predicate_finder",
    "modules.predicate_view": "modules.heads.predicate_view",
    "modules.pretrained_encoder": "modules.embedders.pretrained_encoder",
    "modules.roleset_chooser": "modules.heads.roleset_chooser",
    "modules.span_layers": "modules.heads.span_layers",
    "modules.span_scorer": "modules.heads.span_scorer",
    "modules.tagger": "modules.heads.tagger",
    "modules.transformer_encoder": "modules.encoders.transformer_encoder",
    "modules.tree_gcn": "modules.encoders.tree_gcn",
    "modules.vector_cache": "modules.embedders.vector_cache",
    "modules.word_vectors": "modules.embedders.word_vectors",
    "modules.wordpieces": "modules.embedders.wordpieces",
    "predictors.garbage": "garbage",
    "ready_models": "archive.ready_models",
    "reports.table": "reports.rendering",
    "reports.tables": "reports.score_tables",
    "text.lexicon": "text.corpus_lexicon",
}
# Names that a module no longer holds, by where they are now. `*` stands for all of a module's.
NAMES: dict[str, dict[str, str]] = {
    "archive": {"*": "archive.packing"},
    "corpus.formats": {"*": "corpus.formats.detection"},
    "commands.common": {"corpus_files": "corpus.files"},
    "commands.view": {
        "FramesPredictor": "predictors.frames",
        "UnknownFormatError": "corpus.formats.detection",
    },
    "integrations.bulk": {"INPUT_FORMATS": "integrations.bulk_settings"},
    "models.dependency.transformer": {"PAIRS_AT_A_TIME": "models.srl"},
    "models.span.baseline": {
        "PAIRS_AT_A_TIME": "models.srl",
        "is_gold_span": "models.span.targets",
    },
    "models.trained_parser": {"predict_sentences": "models.prediction"},
    "predictors.frames": {"predict_sentences": "models.prediction"},
}
# The methods of models. A subclass may override or call either name.
METHODS = {
    "_run": "annotate_batch",
    "_embedded_dim": "get_embedded_dim",
    "_build_input_layers": "build_input_layers",
    "_embed": "embed_batch",
    "_encoder_input": "encoder_input",
    "_run_encoder": "run_encoder",
    "_states": "encoder_states",
    "_encode": "encode_batch",
    "_arguments": "find_arguments",
    "_role_scorer": "build_role_scorer",
    "_biaffine_scorer": "biaffine_scorer",
    "_parse": "parse_batch",
    "_given_trees": "given_trees",
    "_head_distribution": "head_distribution",
    "_heads": "head_positions",
    "_build_syntax": "build_syntax",
    "_syntax": "syntax_features",
}


def alias_methods(cls: type) -> None:
    """Gives each of `METHODS` both its names, with the nearest definition under either."""
    for names in METHODS.items():
        owners = (vars(base) for base in cls.__mro__ if not vars(base).keys().isdisjoint(names))
        nearest: Mapping[str, Any] = next(owners, {})
        defined = {name: nearest[name] for name in names if name in nearest}
        if len(defined) == 1:
            for name in names:
                setattr(cls, name, *defined.values())


class _Alias(Loader):
    def __init__(self, target: str) -> None:
        self._target = target

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"{_PACKAGE}.{self._target}")


class _WithOldNames(Loader):
    """Another loader, whose module also answers to the names that it used to have."""

    def __init__(self, loader: Any, path: str) -> None:
        self._loader, self._path = loader, path

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        vars(module).setdefault("__getattr__", partial(old_name, self._path))


def old_name(path: str, name: str) -> Any:
    """What the module at `path`, below the package, used to hold under this name."""
    if moved := MODULES.get(f"{path}.{name}".lstrip(".")):
        return import_module(f"{_PACKAGE}.{moved}")
    homes = NAMES.get(path, {})
    if not name.startswith("__") and (home := homes.get(name) or homes.get("*")):
        module = import_module(f"{_PACKAGE}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    owner = f"{_PACKAGE}.{path}".rstrip(".")
    raise AttributeError(f"module {owner!r} has no attribute {name!r}")


class Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, own = fullname.partition(".")
        if package != _PACKAGE or not own:
            return None
        if own in MODULES:
            return ModuleSpec(fullname, _Alias(MODULES[own]))
        lost_names = own in NAMES or any(old.rpartition(".")[0] == own for old in MODULES)
        if spec := PathFinder.find_spec(fullname, path) if lost_names else None:
            spec.loader = _WithOldNames(spec.loader, own)
        return spec
