"""Lists of causes as plain JSON, and the ways to judge a pair."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from saijiki.models.errors import SaijikiError

Entry = dict[str, Any]
CLASSES = ("cause", "none")
# A pair is listed by default from this probability. The paper's thresholds follow.
LISTED, MIN_CUES, MIN_MAGNITUDE = 0.85, 6, 15.0
METHODS = ("online", "threshold", "svm")


@dataclass(frozen=True)
class Judge:
    """A method with its settings. One left as None has its default."""

    method: str = "online"
    min_probability: float | None = None
    min_cues: int | None = None
    min_magnitude: float | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise SaijikiError(f"a method is one of {', '.join(METHODS)}, not {self.method[:40]!r}")
        settings = (
            ("probability", self.min_probability, "online", 1),
            ("number of cues", self.min_cues, "threshold", 24),
            ("magnitude", self.min_magnitude, "threshold", math.inf),
        )
        for name, value, method, most in settings:
            if value is not None and method != self.method:
                raise SaijikiError(f"a minimum {name} applies only to the method {method}")
            if value is not None and not 0 <= value <= most:
                raise SaijikiError(f"a minimum {name} is from 0 to {most}, not {value}")

    @property
    def probability(self) -> float:
        return LISTED if self.min_probability is None else self.min_probability

    @property
    def cues(self) -> int:
        return MIN_CUES if self.min_cues is None else self.min_cues

    @property
    def magnitude(self) -> float:
        return MIN_MAGNITUDE if self.min_magnitude is None else self.min_magnitude


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry["score"], -entry["sources"], -entry["posts"], entry["id"]))
