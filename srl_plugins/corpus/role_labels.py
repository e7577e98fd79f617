"""A frame's arguments as one class label per span. Two roles on a span make one label, `A|B`."""

from collections import defaultdict

from srl_plugins.corpus.sentence import Argument, Frame


def span_labels(frame: Frame) -> dict[tuple[int, int], str]:
    roles = defaultdict(list)
    for argument in frame.arguments:
        roles[argument.start, argument.end].append(argument.role)
    return {span: "|".join(sorted(names)) for span, names in roles.items()}


def label_arguments(start: int, end: int, label: str, score: float) -> list[Argument]:
    return [Argument(start, end, role, score) for role in label.split("|")]
