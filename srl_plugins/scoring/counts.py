"""The three counts behind precision, recall and F1."""

from collections import Counter
from collections.abc import Callable, Set
from dataclasses import asdict, dataclass
from typing import TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key")


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True, slots=True)
class Counts:
    """Correct, predicted and gold items, which give precision, recall and F1."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of_sets(cls, predicted: Set[object], gold: Set[object]) -> "Counts":
        return cls(len(predicted & gold), len(predicted), len(gold))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, self.predicted + self.gold)

    def to_json(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1} | asdict(self)


def counts_by(key: Callable[[Item], Key], found: Set[Item], due: Set[Item]) -> dict[Key, Counts]:
    parts = found & due, found - due, due - found
    right, excess, missed = (Counter(map(key, part)) for part in parts)
    return {
        group: Counts(right[group], right[group] + excess[group], right[group] + missed[group])
        for group in right + excess + missed
    }
