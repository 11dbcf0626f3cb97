"""The Python API to a store. The command line and the HTTP API are both built on it."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

from saijiki.agents import labels
from saijiki.agents.learn import Learner
from saijiki.causes import CauseLists
from saijiki.chain_lists import ChainLists
from saijiki.export import field_names
from saijiki.models.causes.listing import Judge
from saijiki.models.errors import SaijikiError
from saijiki.models.feedback import accuracy_curve, accuracy_shifts
from saijiki.models.seasons import parse_month
from saijiki.records import Given, checked
from saijiki.results import (
    Cause,
    Chain,
    Change,
    EventCounts,
    Label,
    Learning,
    Page,
    Pair,
    Question,
    Status,
    Summary,
    as_json,
)
from saijiki.status import status_of
from saijiki.streams.post import Rejected, tallied
from saijiki.streams.store import changes, published
from saijiki.streams.store.server import embedded, holds_store
from saijiki.streams.store.store import Store, redis_errors

T = TypeVar("T")


def open_almanac(
    data: str | Path | None = None,
    *,
    redis: str | None = None,
    prefix: str = "saijiki",
    memory: int | None = None,
    examples: bool | None = None,
    half_life: float | None = None,
    create: bool = True,
) -> "Almanac":
    """Open the store in the folder `data`, starting its server, or the one under `prefix` at the URL `redis`.

    A setting left as None is what the store recorded. With `create=False`, a missing store is an error.
    """
    if data is not None and redis is not None:
        raise SaijikiError("give a data folder or a Redis URL, not both")
    if "://" in str(data):
        raise SaijikiError("a data folder is a path: give a server's URL as redis=, or --redis")
    with ExitStack() as stack:
        if redis is None:
            folder = Path(data or "saijiki-data").expanduser()
            if not create and not holds_store(folder):
                raise SaijikiError(f"the store {folder} is empty: fill it with `saijiki replay PATH`")
            redis = stack.enter_context(embedded(folder))
        store = Store(redis, prefix, memory=memory, examples=examples, half_life=half_life, create=create)
        stack.callback(store.close)
        return Almanac(store, stack.pop_all())


class Almanac:
    """An open store. Threads may share it. Months are written YYYY-MM, and `as_of` leaves out every later post."""

    def __init__(self, store: Store, resources: ExitStack) -> None:
        self.store, self._resources = store, resources
        self._learner, self._lists = Learner(store), ChainLists(store)
        self._causes = CauseLists(store)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._resources.__exit__(kind, error, trace)

    def close(self) -> None:
        self._resources.close()

    @redis_errors()
    def add(
        self,
        records: Given,
        *,
        workers: int = 1,
        progress: Callable[[Summary], None] | None = None,
        on_reject: Callable[[Rejected], None] | None = None,
    ) -> Summary:
        """Count posts, given as `Post`s or as their JSON fields. `refresh` then brings the chains up to date."""
        from saijiki.agents.pool import count_all

        summary = Summary()
        for counted in count_all(self.store, tallied(checked(records), summary, on_reject), workers):
            summary.posts += counted.posts
            summary.sentences += counted.sentences
            summary.duplicates += counted.duplicates
            if progress:
                progress(summary)
        return summary

    @redis_errors()
    def refresh(self) -> int:
        """Rescore every candidate, and return the number of chains that appeared, changed or faded."""
        return self._learner.refresh()

    @redis_errors()
    def refresh_if_due(self) -> bool:
        """Refresh if something has changed and the last refresh is long enough ago. Call it often as posts arrive."""
        return self._learner.refresh_if_due()

    @redis_errors()
    def chains(
        self,
        query: str | None = None,
        *,
        season: str | None = None,
        as_of: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        min_probability: float | None = None,
    ) -> Page[Chain]:
        """Chains, best first. `query` is a word, its reading in kana, or an event in any spelling."""
        _check(limit, offset, min_probability)
        plain = not query and as_of is None and min_probability is None
        if plain and limit is not None and (opening := self._lists.opening(season, offset + limit)):
            return Page(_all(Chain, opening.items[offset:]), opening.total, opening.note)
        entries, note = self._lists.search(query, season, _month(as_of), min_probability)
        return Page(_all(Chain, entries[offset:][:limit]), len(entries), note)

    @redis_errors()
    def neighbours(self, event: str, *, as_of: str | None = None) -> tuple[list[Chain], list[Chain]]:
        """The chains that lead to an event, and those that follow from it."""
        before, after = self._lists.neighbours(event, _month(as_of))
        return _all(Chain, before), _all(Chain, after)

    @redis_errors()
    def rising(self, *, as_of: str | None = None, limit: int = 10) -> list[Chain]:
        """The chains that the last two months hold more of than usual."""
        _check(limit)
        return _all(Chain, self._lists.rising(_month(as_of))[:limit])

    @redis_errors()
    def drift(self, start: str, end: str) -> list[Change]:
        """How the chains as of `end` differ from those as of `start`."""
        return _all(Change, self._lists.drift(parse_month(start), parse_month(end)))

    @redis_errors()
    def changes(
        self, after: str | None = None, *, block: float = 0, limit: int = 1000
    ) -> list[tuple[str, Change]] | None:
        """Announced changes with their positions: those after a position, or the newest. None if `after` is too old."""
        found = changes.read(self.store, after, block, limit)
        return None if found is None else [(position, _one(Change, change)) for position, change in found]

    @redis_errors()
    def event(self, text: str, *, as_of: str | None = None) -> EventCounts:
        """How often an event occurs, however it is spelt."""
        from saijiki.event_counts import one_event

        return one_event(self.store, text, _month(as_of))

    @redis_errors()
    def events(self, query: str | None = None, *, limit: int | None = None, offset: int = 0) -> Page[EventCounts]:
        """Events, commonest first. A query, and a page among them, search the 30,000 commonest."""
        from saijiki.event_counts import event_page

        _check(limit, offset)
        return event_page(self.store, self._lists, query, limit, offset)

    @redis_errors()
    def pair(self, first: str, then: str, *, as_of: str | None = None) -> Pair:
        """The counts and examples behind a pair, and the reasons for its class."""
        from saijiki.explanation import explain

        return explain(self.store, self._lists, first, then, _month(as_of))

    @redis_errors()
    def causes(
        self,
        noun: str | None = None,
        *,
        side: str | None = None,
        method: str = "online",
        as_of: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        min_probability: float | None = None,
        min_cues: int | None = None,
        min_magnitude: float | None = None,
    ) -> Page[Cause]:
        """Causal pairs, best first. Those of a `noun`, or only its "causes" or "effects", have months and examples."""
        _check(limit, offset, min_probability)
        judge = Judge(method, min_probability, min_cues, min_magnitude)
        return self._causes.page(noun, side, judge, _month(as_of), limit, offset)

    @redis_errors()
    def cause(self, cause: str, effect: str, *, as_of: str | None = None) -> Cause:
        """One pair, listed or not, with its months and examples."""
        return self._causes.one(cause, effect, _month(as_of))

    @redis_errors()
    def questions(self, limit: int = 20, *, kind: str = "chain") -> list[Question]:
        """Unlabelled pairs whose labels would help most: in turn the most confident and the most uncertain."""
        from saijiki.questions import cause_questions, questions

        _check(limit, kind=kind)
        return cause_questions(self._causes, limit) if kind == "cause" else questions(self.store, self._lists, limit)

    def label(self, first: str, then: str, class_: str, *, kind: str = "chain") -> Label:
        """Record a label. On return it decides the pair's class, and the model has learned it."""
        label = Label(first, then, class_, kind)
        self.add_labels([label])
        return label

    @redis_errors()
    def add_labels(self, new: Iterable[Label]) -> int:
        """Record all the labels, or none if one is bad."""
        entries = [as_json(label) for label in new]
        labels.record(self.store, entries, shown=self._lists.today().ids)
        self._learner.learn_labels()
        return len(entries)

    @redis_errors()
    def unlabel(self, first: str, then: str, *, kind: str = "chain") -> bool:
        """Take back the pair's latest label. False if it has none."""
        undone = labels.undo(self.store, {"first": first, "then": then, "kind": kind}, self._lists.today().ids)
        self._learner.learn_labels()
        return undone

    @redis_errors()
    def labels(self) -> list[Label]:
        """The user's labels that stand, oldest first within each kind."""
        log = labels.read(self.store)
        kinds = sorted({entry["kind"] for entry in log}, reverse=True)
        return _all(Label, [entry for kind in kinds for entry in labels.standing(log, kind).values()])

    @redis_errors()
    def learning(self, kind: str = "chain") -> Learning:
        _check(kind=kind)
        right = (published.read(self.store, f"{kind}:checkpoint") or {}).get("right", [])
        curve = accuracy_curve(right)
        return Learning(len(right), curve[-1] if curve else None, curve, accuracy_shifts(right))

    @redis_errors()
    def status(self) -> Status:
        return status_of(self.store, self._lists)

    @redis_errors()
    def version(self) -> tuple[int, int]:
        """The posts counted and the lists published so far. It is cheap, so poll it to notice a change."""
        counters = self.store.counters()
        return counters["posts"], counters["published"]


def _check(limit: int | None = None, offset: int = 0, probability: float | None = None, kind: str = "chain") -> None:
    if min(limit or 0, offset) < 0:
        raise SaijikiError("a limit or an offset cannot be negative")
    if not 0 <= (probability or 0) <= 1:
        raise SaijikiError(f"a probability is between 0 and 1, not {probability}")
    if kind not in ("chain", "cause"):
        raise SaijikiError(f"a kind is chain or cause, not {kind!r}")


def _month(text: str | None) -> int | None:
    return None if text is None else parse_month(text)


def _one(result: type[T], entry: dict[str, Any]) -> T:
    return _all(result, [entry])[0]


def _all(result: type[T], entries: Iterable[dict[str, Any]]) -> list[T]:
    values = itemgetter(*field_names(result))
    return [result(*values(entry)) for entry in entries]
