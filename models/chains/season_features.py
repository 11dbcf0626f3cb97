"""Features for the question "does this chain belong to this season?", asked of each season with the same weights."""

import numpy as np

from saijiki.models.chains.event_features import EventFeatures
from saijiki.models.chains.evidence import Pairs
from saijiki.models.chains.known import SAME, known_chains
from saijiki.models.chains.lexicon import Meanings, lexicon
from saijiki.models.online import Features, capped
from saijiki.models.seasons import SEASONS

# How many witnesses the shipped prior is worth, and how far a season word tilts it.
PRIOR_WITNESSES, PRIOR_TILT = 6.0, 8.0
# The log-odds of a pair's own counts begin to count from the first of these, and level off at the second.
WEAKEST, STRONGEST = 1, 10
OWN_SEASONS = "pair's own seasons, over several years"
WRITTEN_SEASON = "itself a known chain of the season (shipped prior)"


def _lift(shares: np.ndarray | np.floating) -> np.ndarray:
    return np.log(np.clip(shares * len(SEASONS), 0.2, None))


class EventSeasons:
    """[event, season] arrays that back off from an event's own counts to its noun's, and from there to the prior."""

    def __init__(self, pairs: Pairs, side: str, meanings: Meanings) -> None:
        self.event, self.noun, self.verb = (pairs.seasons[f"{side} {name}"] for name in ("event", "noun", "verb"))
        events = getattr(pairs, side)
        words = np.maximum(meanings.noun_seasons[events], meanings.verb_seasons[events])
        self.prior = (1 + PRIOR_TILT * words**2) / (1 + PRIOR_TILT * words**2).sum(1, keepdims=True)
        self.shares = self.event.shares(self.noun.shares(self.prior, PRIOR_WITNESSES), PRIOR_WITNESSES)
        # The prior speaks only until the store has seen the event often and contradicted it.
        doubt = capped(self.event.observed.sum(1, keepdims=True), 2 * PRIOR_WITNESSES)
        belief = 1 - doubt * np.clip(1 - _lift(self.event.shares()) / _lift(np.float32(0.4)), 0, 1)
        self.word = words * belief
        self.leaning = lexicon().leanings[meanings.noun[events]] / np.float32(255) * belief

    def numbers(self) -> dict[str, np.ndarray]:
        return {
            "season word (shipped prior)": self.word,
            "sure season word (shipped prior)": np.maximum(2 * self.word - 1, 0),
            "word of another season (shipped prior)": self.word.max(1, keepdims=True) - self.word,
            "like a season word (shipped prior)": np.sqrt(self.leaning),
            "rate, backed off to noun and prior": _lift(self.shares),
            "event's rate": _lift(self.event.shares()),
            "event's rate, over several years": _lift(self.event.shares()) * self._recurs(self.event.years),
            "noun's rate": _lift(self.noun.shares(strength=8)),
            "noun's rate, over several years": _lift(self.noun.shares(strength=8)) * self._recurs(self.noun.years),
            "noun's share of years": _lift((self.noun.years + 1) / (self.noun.years + 1).sum(1, keepdims=True)),
            "verb's rate": _lift(self.verb.shares(strength=12)),
        }

    @staticmethod
    def _recurs(years: np.ndarray) -> np.ndarray:
        return capped(np.maximum(years - 1, 0), 1)


class SeasonFeatures:
    """Rows are pair * 4 + season."""

    def __init__(self, pairs: Pairs, events: EventFeatures) -> None:
        self.pairs, sides = pairs, (pairs.first, pairs.then)
        self.first, self.then = (EventSeasons(pairs, side, events.meanings) for side in ("first", "then"))
        self.likeness = known_chains().likeness(*(events.gists[side] for side in sides))
        self.pair = pairs.seasons["pair"]

    def features(self) -> Features:
        first, then, pair = self.first.numbers(), self.then.numbers(), self.pair
        several = capped(np.maximum(self.pairs.evidence.voices[self.pairs.pair] - 1, 0))[:, np.newaxis]
        numbers = {
            **{f"stronger event: {name}": np.maximum(first[name], then[name]) for name in first},
            **{f"weaker event: {name}": np.minimum(first[name], then[name]) for name in first},
            "second event: season word (shipped prior)": self.then.word,
            "second event: rate": _lift(self.then.shares),
            "pair seen in the season": pair.observed > 0,
            "pair's rate": _lift(pair.shares()),
            "pair's rate, over several sources": _lift(pair.shares()) * several,
            OWN_SEASONS: self._own_seasons(),
            **self._known_seasons(),
        }
        words = self.pairs.evidence.words
        slots = {
            f"{side} {slot}": np.repeat(words[column][events], len(SEASONS))
            for side, events in (("first", self.pairs.first), ("second", self.pairs.then))
            for slot, column in (("noun", "head"), ("verb", "lemma"))
        }
        return Features.of({name: values.ravel() for name, values in numbers.items()}, slots)

    def _known_seasons(self) -> dict[str, np.ndarray]:
        best = np.maximum(self.likeness.best[:, 0] - SAME / 3, 0)
        seasons, all_year = best[:, :-1], best[:, -1:].repeat(len(SEASONS), 1)
        return {
            "like a known chain of the season (shipped prior)": seasons,
            "more like one of another class (shipped prior)": best.max(1, keepdims=True) - seasons,
            "like a known all-year chain (shipped prior)": all_year,
            WRITTEN_SEASON: self.likeness.written[:, :1] == np.arange(len(SEASONS)),
        }

    def _own_seasons(self) -> np.ndarray:
        """The pair's own counts as log-odds. With enough of them they overrule every word."""
        odds, repeated = np.zeros(self.pair.again.shape), np.flatnonzero(self.pair.again.any(1))
        odds[repeated] = self.pair[repeated].log_odds()
        return STRONGEST * np.tanh((odds - np.clip(odds, -WEAKEST, WEAKEST)) / STRONGEST)

    def allowed(self) -> np.ndarray:
        """[pair, season]. News of one year is no season: it takes a season word, or a rise that came back."""
        if self.pairs.evidence.calendar.missing_seasons:
            return np.zeros(self.pair.years.shape, bool)
        sides = (self.first, self.then)
        recurring = [part.recurs() & (part.shares() > 0.3) for side in sides for part in (side.event, side.noun)]
        return np.any([*recurring, self.pair.recurs(), *(side.word > 0 for side in sides)], 0)

    def explained(self) -> dict[str, np.ndarray]:
        """[pair, season] shares for each kind of evidence, the store's apart from the shipped prior."""
        shares = {"pair": self.pair.shares()}
        for name, side in (("first", self.first), ("then", self.then)):
            shares |= {
                f"{name} event": side.event.shares(),
                f"{name} noun": side.noun.shares(),
                f"{name} prior": side.prior,
            }
        return shares
