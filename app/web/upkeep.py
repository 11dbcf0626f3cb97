"""The server's background work: refreshing the lists when due, and loading them before a request has to."""

import logging
import threading
from contextlib import suppress

from saijiki.almanac import Almanac
from saijiki.models.errors import SaijikiError

PAUSE_SECONDS = 0.25


class Upkeep:
    def __init__(self, almanac: Almanac, refresh: bool) -> None:
        self._almanac, self._refresh = almanac, refresh
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join(2)  # A long refresh is abandoned: it publishes all at once or not at all.

    def _work(self) -> None:
        loaded, reported = 0, ""
        while not self._stopped.is_set():
            try:
                if (published := self._almanac.version()[1]) != loaded:
                    self._warm()
                    loaded = published
                if self._refresh:
                    self._almanac.refresh_if_due()
                reported = ""
            except Exception as error:
                if str(error) != reported and not self._stopped.is_set():
                    reported, unexpected = str(error), not isinstance(error, SaijikiError)
                    logging.getLogger(__name__).error("Cannot update the chains: %s", error, exc_info=unexpected)
                self._stopped.wait(1)
            self._stopped.wait(PAUSE_SECONDS)

    def _warm(self) -> None:
        """Ask each kind of question once, which loads the analyser, the model and the search index."""
        for chain in self._almanac.chains(limit=1).items:
            with suppress(SaijikiError):
                self._almanac.pair(chain.first, chain.then)
        self._almanac.chains("あめ", limit=1)
        self._almanac.events("あめ", limit=1)
        self._almanac.causes("あめ", limit=1)
        self._almanac.questions(1)
