"""Online logistic regression: River learns one label at a time, and NumPy scores every candidate at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from saijiki.models.hashing import combine, text_key

WORD_BUCKETS = 1 << 20
LEARNING_RATE = 0.15


@dataclass(frozen=True)
class Features:
    """`values[row, i]` is the number called `names[i]`. `words[row, j]` is a word's bucket in the slot `slots[j]`."""

    names: Sequence[str]
    values: np.ndarray
    slots: Sequence[str]
    words: np.ndarray

    @classmethod
    def of(cls, numbers: dict[str, np.ndarray], words: dict[str, np.ndarray]) -> "Features":
        """Features from columns. A word is any 64-bit key, and weighs differently in each slot."""
        values = np.array(list(numbers.values()), np.float32).T
        buckets = [combine(text_key(slot), keys) % np.uint64(WORD_BUCKETS) for slot, keys in words.items()]
        return cls(list(numbers), values, list(words), np.array(buckets, np.int32).reshape(len(words), len(values)).T)

    def freeze(self, row: int) -> dict[str, float]:
        """One row as River takes it and as labels keep it. A word's name is # and its bucket."""
        numbers = {name: round(v, 3) for name, v in zip(self.names, self.values[row].tolist(), strict=True) if v}
        return numbers | {f"#{bucket}": 1.0 for bucket in self.words[row].tolist()}


@dataclass
class Logistic:
    """Weights with their AdaGrad state: all that a checkpoint holds, as plain JSON.

    `squares` starts as the curvature that training left, so a well-known weight moves little and a new word's a lot.
    """

    weights: dict[str, float] = field(default_factory=dict)
    squares: dict[str, float] = field(default_factory=dict)

    def margins(self, features: Features) -> np.ndarray:
        numbers = np.array([self.weights.get(name, 0.0) for name in features.names], np.float32)
        words = sum(self._word_weights[slot] for slot in features.words.T)
        return features.values @ numbers + words + self.weights.get("bias", 0.0)

    def predict(self, features: Features) -> np.ndarray:
        return sigmoid(self.margins(features))

    def predict_one(self, frozen: dict[str, float]) -> float:
        return float(
            sigmoid(self.weights.get("bias", 0.0) + sum(self.weights.get(n, 0.0) * v for n, v in frozen.items()))
        )

    def pushes(self, features: Features, row: int) -> list[tuple[str, float, float]]:
        """The name, value and push in log-odds of each feature of a row, strongest first."""
        numbers = [
            (n, v, v * self.weights.get(n, 0.0))
            for n, v in zip(features.names, features.values[row].tolist(), strict=True)
        ]
        words = [
            (s, 1.0, self.weights.get(f"#{b}", 0.0)) for s, b in zip(features.slots, features.words[row], strict=True)
        ]
        return sorted((entry for entry in numbers + words if entry[2]), key=lambda entry: -abs(entry[2]))

    def learn(self, examples: Iterable[tuple[dict[str, float], bool]]) -> None:
        model = self._river
        for frozen, truth in examples:
            frozen = frozen | {"bias": 1.0}
            if not np.isfinite(sum(frozen.values())):
                raise ValueError("a feature is not finite, and would poison the model")
            for name in frozen:
                model.optimizer.g2.setdefault(name, 1.0)
            model.learn_one(frozen, truth)
            for name in frozen:
                self.weights[name], self.squares[name] = model._weights[name], model.optimizer.g2[name]
        self.__dict__.pop("_word_weights", None)

    def to_json(self) -> dict[str, Any]:
        return {"weights": self.weights, "squares": self.squares}

    def copy(self) -> "Logistic":
        return Logistic(dict(self.weights), dict(self.squares))

    @cached_property
    def _word_weights(self) -> np.ndarray:
        table = np.zeros(WORD_BUCKETS, np.float32)
        words = {int(name[1:]): weight for name, weight in self.weights.items() if name[0] == "#"}
        table[list(words)] = list(words.values())
        return table

    @cached_property
    def _river(self) -> Any:
        from river import linear_model, optim  # Importing River takes 0.65 s, which most commands never need.

        model: Any = linear_model.LogisticRegression(optimizer=optim.AdaGrad(LEARNING_RATE), intercept_lr=0)
        for name, weight in self.weights.items():
            model._weights[name] = weight
        model.optimizer.g2.update(self.squares)
        return model


def capped(counts: np.ndarray, half: float = 3.0) -> np.ndarray:
    """A count on a scale from 0 to 1, which it is halfway up at `half`."""
    return (counts / (counts + half)).astype(np.float32)


def sigmoid(margins: Any) -> Any:
    return 1 / (1 + np.exp(-np.clip(margins, -30, 30), dtype=np.float64))


# A classifier is one Logistic for each question that it asks, and a lesson is a question, features and the answer.
Model = dict[str, Logistic]
Lesson = tuple[str, dict[str, float], bool]
