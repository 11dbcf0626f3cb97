"""A learner that leaves the cores to counting while there is a backlog."""

import time

from saijiki.agents import learn
from saijiki.streams.kafka import lag


class PatientLearner(learn.Learner):
    """Under a backlog a refresh is out of date as it ends, so the rests are long ones, unless someone is waiting."""

    def due(self) -> bool:
        last, wanted = learn.state(self._store), self._store.notes("tuning").get("wanted") or learn.NEVER
        awaited = any(last[name] < wanted[name] for name in ("posts", "labels"))
        rested = abs(time.time() - last["finished"]) >= last["seconds"] * learn.REST_AFTER_LITTLE
        return (awaited or rested or not lag.behind(self._store)) and super().due()
