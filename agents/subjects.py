"""What the learner learns about. Chains and causes differ only in what this interface hides."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from saijiki.models.feedback import Teacher
from saijiki.models.online import Model
from saijiki.streams.store.store import Store


class Study(Protocol):
    """A store's evidence, loaded once, about all its pairs or only some."""

    def freeze(self, ids: Sequence[str]) -> dict[str, Any]:
        """The features, as JSON, of those of the pairs that the store has evidence for."""

    def rank(self, model: Model, labels: Mapping[str, str]) -> dict[str, Any]:
        """The document to publish. Its "entries" are dictionaries with an "id"; `labels` are the user's."""


class Subject(Protocol):
    kind: str
    classes: tuple[str, ...]
    teacher: Teacher

    def identify(self, first: str, then: str) -> str:
        """The id of a pair as a user types it, or SaijikiError."""

    def study(self, store: Store, ids: Sequence[str] | None = None) -> Study:
        """The evidence about these pairs, or about all."""

    def ordered(self, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Entries, best first."""


def subjects() -> dict[str, Subject]:
    # Not at the top, since reading a published list needs no Numba.
    from saijiki.agents.causes import Causes
    from saijiki.agents.chains import Chains

    return {subject.kind: subject for subject in (Chains(), Causes())}
