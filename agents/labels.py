"""The user's labels: an append-only log in the store, which eviction never touches."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from saijiki.agents.subjects import subjects
from saijiki.models.chains.listing import event_keys
from saijiki.models.errors import SaijikiError
from saijiki.streams.store.store import Advance, Store

Entry = dict[str, Any]
# The ids of the chains that a list shows, by their two texts.
Shown = Mapping[tuple[str, str], str] | None


def check(label: Mapping[str, Any], shown: Shown = None) -> Entry:
    """A label as the log holds it, or SaijikiError."""
    entry = identify(label, shown)
    classes = subjects()[entry["kind"]].classes
    if label.get("class") not in classes:
        raise SaijikiError(f"a label's class is one of {', '.join(classes)}, not {str(label.get('class'))[:40]!r}")
    return entry | {"class": label["class"]}


def identify(label: Mapping[str, Any], shown: Shown) -> Entry:
    if not isinstance(label, Mapping) or not all(isinstance(label.get(side), str) for side in ("first", "then")):
        raise SaijikiError('a label is an object with the texts "first", "then" and "class"')
    kind, known = label.get("kind") or "chain", subjects()
    if not isinstance(kind, str) or kind not in known:
        raise SaijikiError(f"a label's kind is {' or '.join(known)}")
    first, then = (label[side].strip().encode("utf-8", "replace").decode() for side in ("first", "then"))
    id_ = shown.get((first, then)) if shown and kind == "chain" else None
    id_ = id_ or known[kind].identify(first, then)
    if len(set(event_keys(id_))) == 1:
        raise SaijikiError(f"a label is for two different things, and {first[:40]} and {then[:40]} are the same")
    return {"kind": kind, "id": id_, "first": first, "then": then}


def record(
    store: Store, labels: Sequence[Mapping[str, Any]], advances: Sequence[Advance] = (), shown: Shown = None
) -> None:
    """Append the labels and move the offsets, or do nothing if one label is bad."""
    _append(store, [check(label, shown) for label in labels], advances)


def undo(store: Store, label: Mapping[str, Any], shown: Shown = None) -> bool:
    """Take back the pair's latest label, so that the one before it stands again. False if it has none."""
    entry = identify(label, shown)
    if entry["id"] not in standing(read(store), entry["kind"]):
        return False
    _append(store, [entry | {"class": None}], ())
    return True


def read(store: Store) -> list[Entry]:
    return [orjson.loads(entry) for entry in store.redis.lrange(store.key("labels"), 0, -1)]


def standing(log: Sequence[Entry], kind: str) -> dict[str, Entry]:
    """Each pair's label that has been neither replaced nor undone, oldest first."""
    history: dict[str, list[int]] = {}
    for position, entry in enumerate(log):
        if entry["kind"] == kind:
            positions = history.setdefault(entry["id"], [])
            if entry["class"]:
                positions.append(position)
            elif positions:
                positions.pop()
    return {log[i]["id"]: log[i] for i in sorted(positions[-1] for positions in history.values() if positions)}


def classes(log: Sequence[Entry], kind: str) -> dict[str, str]:
    return {id_: entry["class"] for id_, entry in standing(log, kind).items()}


def _append(store: Store, entries: Sequence[Entry], advances: Sequence[Advance]) -> None:
    store.run("label", [orjson.dumps(entry).decode() for entry in entries], advances=advances)
