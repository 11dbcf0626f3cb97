"""The learn step: one writer learns the user's labels, rescores the candidates and publishes the lists."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from saijiki.agents import labels
from saijiki.agents.drift import announce
from saijiki.agents.subjects import Study, Subject, subjects
from saijiki.models.calendar import Calendar
from saijiki.models.chains.listing import opening
from saijiki.models.feedback import Checkpoint, learn
from saijiki.models.online import Model
from saijiki.models.threads import each
from saijiki.streams.store import published
from saijiki.streams.store.lease import Lease
from saijiki.streams.store.store import Store

# Between refreshes the learner rests for this many times as long as one takes: less after a big change than a small.
REST_AFTER_MUCH, REST_AFTER_LITTLE, MUCH = 3, 20, 0.01
NEVER = {
    "posts": -1,
    "labels": 0,
    "learned": 0,
    "month": None,
    "recipe": None,
    "finished": 0,
    "seconds": 0,
    "changes": 0,
}


def state(store: Store) -> dict[str, Any]:
    """What the published lists take in: `posts` and `labels` at the last refresh, and the labels `learned` since."""
    return published.read(store, "state") or NEVER


def current_model(store: Store, subject: Subject) -> Model:
    return _checkpoint(store, subject).model(subject.teacher.shipped)


def _checkpoint(store: Store, subject: Subject) -> Checkpoint:
    return Checkpoint(**published.read(store, f"{subject.kind}:checkpoint") or {})


class Learner:
    def __init__(self, store: Store) -> None:
        self._store, self._lease, self._turn = store, Lease(store), threading.Lock()

    def step(self) -> bool:
        """Take the lease if it is free, and keep it; learn new labels; refresh if due. False if another holds it."""
        with self._turn:
            if not self._lease.take():
                return False
            self._learn_new_labels()
            if self.due():
                self._refresh()
            return True

    def close(self) -> None:
        """Free the lease for the next learner at once."""
        self._lease.release()

    def refresh(self) -> int:
        """Bring the lists up to the store's present state, here or through the lease's holder; count the changes."""
        wanted, changes = self._now(), state(self._store)["changes"]

        def done(last: dict[str, Any]) -> bool:
            return last["recipe"] == wanted["recipe"] and all(
                last[name] >= wanted[name] for name in ("posts", "labels")
            )

        self._until(done, self._refresh, lambda: self._store.notes("tuning").put("wanted", wanted))
        return state(self._store)["changes"] - changes

    def refresh_if_due(self) -> bool:
        return self.due() and self._alone(self._refresh)

    def learn_labels(self) -> None:
        """Return once every label recorded so far is learned, and shows in the lists."""
        recorded = self._store.counters()["labels"]
        self._until(lambda last: last["learned"] >= recorded, self._learn_new_labels, lambda: None)

    def due(self) -> bool:
        last, now = state(self._store), self._now()
        if all(last[name] == value for name, value in now.items()):
            return False
        wanted = self._store.notes("tuning").get("wanted") or NEVER
        if last["recipe"] != now["recipe"] or any(
            last[name] < wanted[name] <= now[name] for name in ("posts", "labels")
        ):
            return True
        much = abs(now["posts"] - last["posts"]) >= MUCH * last["posts"] or now["month"] != last["month"]
        return abs(time.time() - last["finished"]) >= last["seconds"] * (REST_AFTER_MUCH if much else REST_AFTER_LITTLE)

    def _now(self) -> dict[str, Any]:
        counters = self._store.counters()
        recipe = [self._store.half_life(), *(subject.teacher.shipped.fingerprint for subject in subjects().values())]
        month = Calendar(self._store.totals("posts")).now
        return {"posts": counters["posts"], "labels": counters["labels"], "month": month, "recipe": recipe}

    def _until(self, done: Callable[[dict[str, Any]], bool], work: Callable[[], None], ask: Callable[[], None]) -> None:
        while not done(state(self._store)):
            if not self._alone(work):
                ask()
                time.sleep(0.05)

    def _alone(self, work: Callable[[], None]) -> bool:
        with self._turn:
            if not self._lease.take():
                return False
            try:
                work()
            finally:
                self._lease.release()
            return True

    def _refresh(self) -> None:
        """Relearn every label on today's evidence, and rescore every candidate."""
        started, now, log = time.time(), self._now(), labels.read(self._store)

        def rescore(subject: Subject) -> tuple[dict[str, Any], list[dict[str, Any]]]:
            study = subject.study(self._store)
            own = self._teach(subject, study, log, list(labels.classes(log, subject.kind)), Checkpoint())
            return own, announce(self._store, study, own, now["month"]) if subject.kind == "chain" else []

        rescored = each(rescore, subjects().values())
        documents = {name: document for own, _ in rescored for name, document in own.items()}
        changes = [change for _, some in rescored for change in some]
        timing = {"finished": time.time(), "seconds": time.time() - started}
        self._publish(documents, changes, now | timing | {"labels": len(log), "learned": len(log)})

    def _learn_new_labels(self) -> None:
        """Learn the labels that came since the last time, and rescore only their own pairs."""
        last = state(self._store)
        if last["learned"] == self._store.counters()["labels"]:
            return
        if last["recipe"] != self._now()["recipe"]:
            return self._refresh()
        log = labels.read(self._store)
        documents: dict[str, Any] = {}
        changes = []
        for subject in subjects().values():
            if ids := sorted({entry["id"] for entry in log[last["learned"] :] if entry["kind"] == subject.kind}):
                study, old = subject.study(self._store, ids), published.read(self._store, subject.kind)
                documents |= self._teach(subject, study, log, ids, _checkpoint(self._store, subject))
                relabelled = set(ids)
                others = [entry for entry in old["entries"] if entry["id"] not in relabelled]
                documents[subject.kind] = old | {
                    "entries": subject.ordered(others + documents[subject.kind]["entries"])
                }
                changes += announce(self._store, None, documents, last["month"]) if subject.kind == "chain" else []
        self._publish(documents, changes, {"learned": len(log)})

    def _teach(
        self, subject: Subject, study: Study, log: Sequence[labels.Entry], ids: list[str], start: Checkpoint
    ) -> dict[str, Any]:
        """The subject's documents. A label's features are kept, so it goes on teaching after its pair is evicted."""
        classes = labels.classes(log, subject.kind)
        frozen = (published.read(self._store, f"{subject.kind}:frozen") or {}) | study.freeze(ids)
        frozen = {id_: frozen[id_] for id_ in classes if id_ in frozen}
        checkpoint = learn(subject.teacher, start, [(id_, classes[id_], features) for id_, features in frozen.items()])
        return {
            subject.kind: study.rank(checkpoint.model(subject.teacher.shipped), classes),
            f"{subject.kind}:checkpoint": asdict(checkpoint),
            f"{subject.kind}:frozen": frozen,
        }

    def _publish(self, documents: dict[str, Any], changes: list[dict[str, Any]], update: dict[str, Any]) -> None:
        last = state(self._store)
        new = last | update | {"changes": last["changes"] + len(changes)}
        if "chain" in documents:
            documents["chain:opening"] = opening(documents["chain"])
        published.publish(self._store, self._lease.token, documents | {"state": new}, changes)
