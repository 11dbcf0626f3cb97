"""Lists of chains, as plain JSON, and the differences between two of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

Entry = dict[str, Any]
# A chain is listed by default from this probability. A small store also publishes the less likely, down to KEPT.
LISTED, KEPT = 0.7, 0.25
# The stream of changes lets a chain sink this far below LISTED before it calls it faded, so that none flaps.
SLACK = 0.1
# A list longer than LONG is published with its opening, the first OPENING chains of each class, which is quick to read.
LONG, OPENING = 5000, 100


def pair_id(first: int, then: int) -> str:
    return f"{first:016x}{then:016x}"


def event_keys(id_: str) -> tuple[int, int]:
    return int(id_[:16], 16), int(id_[16:], 16)


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry["probability"], -entry["sources"], -entry["posts"], entry["id"]))


def is_listed(entry: Entry, probability: float = LISTED) -> bool:
    return entry["probability"] >= probability and not entry["faded"]


def listed(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry["id"]: entry for entry in entries if is_listed(entry)}


def ids_by_text(entries: Iterable[Entry]) -> dict[tuple[str, str], str]:
    """Out of their sentence, a few of the texts that a list shows would be read as other events."""
    return {(entry["first"], entry["then"]): entry["id"] for entry in entries}


def opening(document: Mapping[str, Any]) -> dict[str, Any] | None:
    """The first listed chains of each class, in order, and how many each class has. None for a short list."""
    if len(entries := document["entries"]) <= LONG:
        return None
    first, totals = [], Counter[str]()
    for entry in filter(is_listed, entries):
        totals[entry["class"]] += 1
        if totals[entry["class"]] <= OPENING:
            first.append(entry)
    return {"entries": first, "totals": totals, "floor": document["floor"]}


def differences(
    before: Mapping[str, Entry], entries: Iterable[Entry], evicted: Iterable[str] = (), slack: float = 0
) -> tuple[list[Entry], dict[str, Entry]]:
    """The changes from the chains listed `before` to a new list, and the chains that stand after them.

    What eviction took has neither faded nor changed, and a chain that came back after it has not appeared.
    """
    now = {entry["id"]: entry for entry in entries}
    standing = listed(now.values())
    changes, evicted = [], set(evicted)
    for id_, entry in standing.items():
        if id_ not in before and not entry["readmitted"]:
            changes.append(_change("appeared", entry, None, entry["class"]))
        elif id_ in before and before[id_]["class"] != entry["class"] and id_ not in evicted:
            changes.append(_change("changed", entry, before[id_]["class"], entry["class"]))
    for id_, old in before.items():
        if id_ in standing:
            continue
        new = now.get(id_)
        if new and is_listed(new, LISTED - slack) and new["class"] == old["class"]:
            standing[id_] = new
        elif id_ not in evicted:
            changes.append(_change("faded", new or old | {"probability": 0.0}, old["class"], None))
    return changes, standing


def _change(change: str, entry: Entry, before: str | None, after: str | None) -> Entry:
    named = {field: entry[field] for field in ("id", "first", "then", "probability")}
    return named | {"change": change, "before": before, "after": after}
