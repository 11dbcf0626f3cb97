"""What the Python API returns. Months are written YYYY-MM."""

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """Part of a list. `note` says what is missing when the store cannot give a full answer."""

    items: list[T]
    total: int
    note: str | None = None

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


@dataclass(frozen=True)
class Chain:
    first: str
    then: str
    class_: str
    probability: float
    seasons: list[str]
    posts: int
    sources: int
    years: int
    labelled: bool
    lower_bounds: bool
    first_month: str
    last_month: str
    id: str


@dataclass(frozen=True)
class Example:
    """A passage of a post. The spans are the nouns and verbs to highlight, as [start, end) in `text`."""

    text: str
    date: str
    url: str | None
    first_spans: list[tuple[int, int]]
    then_spans: list[tuple[int, int]]


@dataclass(frozen=True)
class Cause:
    """A cause and its effect. `score` is a probability (online), the magnitude (threshold) or a margin (svm).

    `cues` counts posts, and `vector` holds the scores of the active cues. `months` and `examples` come on request.
    """

    cause: str
    effect: str
    score: float
    active_cues: int
    magnitude: float
    vector: dict[str, float]
    cues: dict[str, int]
    posts: int
    sources: int
    labelled: bool
    lower_bounds: bool
    first_month: str
    last_month: str
    id: str
    months: dict[str, int] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


@dataclass(frozen=True)
class EventCounts:
    """The true number of posts is between `posts - error` and `posts`. `rates` are per 1,000 posts."""

    event: str
    posts: int
    error: int
    months: dict[str, int]
    seasons: dict[str, int]
    rates: dict[str, float]
    season_rates: dict[str, float]
    sources: int
    years: int
    spellings: dict[str, int]
    lower_bounds: bool


@dataclass(frozen=True)
class Reason:
    """One feature's push, in log-odds, on the question "chain" (is it one?) or "season" (is it tied to its season?)."""

    question: str
    feature: str
    value: float
    push: float


@dataclass(frozen=True)
class Pair:
    """What the store has counted of an ordered pair of events, and what the model makes of that.

    `features` are the paper's 67. `seasonality` maps each kind of evidence ("pair", "first event", "first noun",
    "first prior", ...) to its share per season, so that the store's counts and the shipped prior can be told apart.
    """

    first: str
    then: str
    class_: str
    probability: float
    listed: bool
    verdict: str
    label: str | None
    label_origin: str | None
    posts: int
    error: int
    sources: int
    years: int
    cues: dict[str, int]
    reverse_cues: dict[str, int]
    windows: dict[str, int]
    windows_estimated: bool
    lower_bounds: bool
    seasons: dict[str, int]
    months: dict[str, int]
    profile: list[float]
    seasonality: dict[str, dict[str, float]]
    features: dict[str, float]
    probabilities: dict[str, float]
    reasons: list[Reason]
    examples: list[Example]


@dataclass(frozen=True)
class Change:
    """`change` is "appeared", "faded" or "changed"; `before` and `after` are classes, or None when not listed."""

    first: str
    then: str
    change: str
    before: str | None
    after: str | None
    probability: float
    month: str
    id: str


@dataclass(frozen=True)
class Label:
    """A user's judgement. `kind` is "chain", or "cause" with the class "cause" or "none"."""

    first: str
    then: str
    class_: str
    kind: str = "chain"


@dataclass(frozen=True)
class Question:
    """A pair worth labelling. `why` is "confident" or "uncertain"."""

    first: str
    then: str
    class_: str
    probability: float
    why: str
    examples: list[Example]


@dataclass(frozen=True)
class Learning:
    """How the model did on each of the user's labels before learning it. `shifts` index `curve` where ADWIN fired."""

    labels: int
    accuracy: float | None
    curve: list[float]
    shifts: list[int]


@dataclass
class Summary:
    """What one call did with its records."""

    posts: int = 0
    sentences: int = 0
    duplicates: int = 0
    rejected: int = 0
    skipped: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Status:
    posts: int
    sentences: int
    duplicates: int
    rejected: int
    first_month: str | None
    last_month: str | None
    current_month: str | None
    memory_bytes: int
    memory_budget: int
    exact: bool
    examples: bool
    half_life: float
    format: int
    chains: int
    labels: int
    posts_since_refresh: int
    months: dict[str, int]
    rejections: list[dict[str, str]]
    feeds: list[dict[str, Any]]
    partitions: list[dict[str, Any]]
    note: str | None


def as_json(result: Any) -> dict[str, Any]:
    """The JSON form of a result, in which `class_` is `class`."""
    return {
        name.rstrip("_"): list(map(as_json, value))
        if type(value) is list and value and is_dataclass(value[0])
        else value
        for name, value in vars(result).items()
    }
