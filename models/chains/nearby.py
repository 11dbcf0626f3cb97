"""Links between events that no cue joins. Seasonal chains are scarce, so a word of a season casts a wider net."""

import numpy as np

from saijiki.models.japanese.extraction import LINK

# An event with a season word is linked to this many events on each side, within three sentences.
REACH, SENTENCES_APART = 5, 2
_STEPS = np.arange(1, REACH + 1)


def nearby_links(events: np.ndarray, seasonal: np.ndarray, cue: int) -> np.ndarray:
    """`events` are in the order of their verbs, and `seasonal` marks those with a season word."""
    centres = np.flatnonzero(seasonal)[:, np.newaxis]
    first = np.append(np.repeat(centres, REACH), centres - _STEPS)
    then = np.append(centres + _STEPS, np.repeat(centres, REACH))
    inside = (first >= 0) & (then < len(events))
    first, then = first[inside], then[inside]
    near = events["post"][first] == events["post"][then]
    near &= events["sentence"][then] - events["sentence"][first] <= SENTENCES_APART
    near &= events["verb_start"][first] < events["verb_start"][then]
    links = np.zeros(np.count_nonzero(near), LINK)
    links["first"], links["then"], links["cue"] = first[near], then[near], cue
    return links
