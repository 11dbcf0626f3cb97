"""The term that a phrase names: a whole compound noun (原油価格), or a change with its subject (来客数の減少).

Everything is an array of token numbers. A phrase is given by its stop: its first verb, adjective or particle.
"""

from functools import cached_property

import numpy as np

from saijiki.models.causes import vocabulary as words
from saijiki.models.errors import SaijikiError
from saijiki.models.hashing import combine, text_key
from saijiki.models.japanese.extraction import PARTICLES, Extraction, Pos
from saijiki.models.japanese.sentences import split_sentences
from saijiki.models.japanese.tokens import tokenise
from saijiki.models.japanese.typed import MAX_LENGTH
from saijiki.models.japanese.words import Flag
from saijiki.models.tally import run_starts

# Tokens in a compound and in a bunsetsu, and bunsetsu between a verb and its subject.
COMPOUND, BUNSETSU, REACH = 7, 12, 6
WA, MO, GA, WO, NI, TO = map(PARTICLES.index, "はもがをにと")
NOWHERE = 0  # No noun ends before the first token.
# Tokens [first, end) are the head, and [of_first, of_end) say of what. `verb` is a position in VERBS, or -1.
TERM = np.dtype(
    [*[(edge, "i8") for edge in ("of_first", "of_end", "first", "end", "verb")], ("negated", "?"), ("found", "?")]
)


class Parse:
    def __init__(self, found: Extraction) -> None:
        self.tokens = found.source
        self._firsts, self._ends = found.bunsetsu["first"].astype(np.int64), found.bunsetsu["end"]
        self.heads = found.bunsetsu["head"]

    def word(self, tokens: np.ndarray) -> np.ndarray:
        return self.tokens.words.take(tokens, mode="clip")

    def bunsetsu(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._firsts, tokens.clip(0), "right") - 1

    def together(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Whether both are tokens of one sentence."""
        sentence = self.tokens.sentence
        exist = (np.minimum(first, second) >= 0) & (np.maximum(first, second) < len(sentence))
        return exist & (sentence.take(first, mode="clip") == sentence.take(second, mode="clip"))

    def stop(self, bunsetsu: np.ndarray) -> np.ndarray:
        """Where each bunsetsu's noun, if any, gives way to the rest."""
        window = self._firsts[bunsetsu, np.newaxis] + np.arange(BUNSETSU + 1)
        pos = np.where(window < self._ends[bunsetsu, np.newaxis], self.word(window)["pos"], Pos.PARTICLE)
        inflects = (pos[:, :-1] == Pos.VERB) | (pos[:, :-1] == Pos.ADJECTIVE)
        stops = inflects & (pos[:, 1:] != Pos.SUFFIX) | (pos[:, :-1] == Pos.PARTICLE) | (pos[:, :-1] == Pos.AUXILIARY)
        stop = window[:, 0] + stops.argmax(1)
        return stop + (words.TRAILING.has(self.word(stop)["key"]) & (stop < self._ends[bunsetsu]))

    def noun_before(self, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The compound [first, end) that ends at each stop. It is empty where there is none."""
        floor, end = self._firsts[self.bunsetsu(stop - 1)], stop
        for _ in range(2):
            last = self.word(end - 1)
            end = end - ((end - 1 > floor) & ((last["pos"] == Pos.SYMBOL) | words.TRAILING.has(last["key"])))
        window = end[:, np.newaxis] - 1 - np.arange(COMPOUND + 1)  # leftwards
        word = self.word(window)
        pos, flags = word["pos"], word["flags"]
        noun = pos <= Pos.ADJECTIVAL_NOUN
        noun[:, 1:] |= (pos[:, 1:] <= Pos.ADJECTIVE) & (pos[:, :-1] == Pos.SUFFIX)  # 暑さ
        noun[:, 1:] |= (flags[:, 1:] & Flag.JOINER > 0) & (flags[:, :-1] & Flag.LATIN > 0)  # Wi-Fi
        noun[:, 1:] &= (flags[:, 1:] & Flag.TEMPORAL == 0) | (pos[:, :-1] == Pos.SUFFIX)
        size = np.logical_and.accumulate(noun & (window >= floor[:, np.newaxis]), 1).sum(1)
        return end - size * (size <= COMPOUND), end

    def subject(self, verb: np.ndarray, particles: tuple[int, ...] = (GA, WO)) -> np.ndarray:
        """The stop of the nearest noun that depends on each bunsetsu with one of these particles, or else は or も."""
        window = verb[:, np.newaxis] - 1 - np.arange(REACH)
        rows, columns = np.nonzero((window >= 0) & (self.heads[window.clip(0)] == verb[:, np.newaxis]))
        children = window[rows, columns]
        stops = self.stop(children)
        particle = self.word(stops)["particle"] * ((self._firsts[children] < stops) & (stops < self._ends[children]))
        found = np.full((2, len(verb)), NOWHERE)
        for best, wanted in zip(found, (particles, (WA, MO)), strict=True):
            fits = (particle[:, np.newaxis] == wanted).any(1)
            np.maximum.at(best, rows[fits], stops[fits])
        return np.where(found[0] == NOWHERE, found[1], found[0])

    def terms(self, stop: np.ndarray, bunsetsu: np.ndarray, depth: int = 3) -> np.ndarray:
        """The TERM of each phrase, given its stop and its bunsetsu."""
        terms = np.zeros(len(stop), TERM)
        first, end = self.noun_before(stop)
        is_verb = stop == self._firsts[bunsetsu]
        first, end = np.where(is_verb, stop, first), np.where(is_verb, stop + 1, end)
        key = self.word(first)["key"] * (end - first == 1)
        attached = words.OF.has(self.word(first - 1)["key"]) & self.together(first - 1, first)
        subject = self.subject(bunsetsu)
        argument = np.where(attached, first - 1, subject)
        terms["first"], terms["end"], terms["verb"] = first, end, np.where(is_verb, words.VERBS.find(key), -1)
        terms["negated"] = self._negated(stop, bunsetsu)
        is_quality = (self.word(end - 1)["pos"] == Pos.ADJECTIVAL_NOUN) & (end - first == 1)  # 慎重になる
        terms["found"] = ~is_verb & ~is_quality & self._names_a_thing(first, end)
        self._complete(terms, argument)

        light = np.flatnonzero(words.LIGHT.has(key))
        terms["found"][light] = False
        if depth and len(light):
            key, before = key[light], bunsetsu[light] - 1
            leans = (before >= 0) & (self.heads[before] == bunsetsu[light])
            previous = self.stop(before.clip(0))
            becomes = words.BECOME.has(key) & np.isin(self.word(previous)["particle"], (NI, TO))
            is_clause = words.CLAUSE.has(key) | words.BECOME.has(key) & (self.word(previous)["pos"] == Pos.ADJECTIVE)
            inner = np.where(leans & (becomes | is_clause), previous, argument[light])
            owner = np.where(leans & (becomes | is_clause), before, self.bunsetsu(inner - 1))
            light, inner, owner = (part[inner != NOWHERE] for part in (light, inner, owner))
            inside = self.terms(inner, owner, depth - 1)
            inside["negated"] ^= terms["negated"][light]
            self._complete(inside, np.where(subject[light] < inside["first"], subject[light], NOWHERE))
            terms[light] = inside
        return terms

    def _complete(self, terms: np.ndarray, argument: np.ndarray) -> None:
        """Tell the changes that lack a subject of what they are."""
        is_change = (terms["end"] - terms["first"] == 1) & words.CHANGES.has(self.word(terms["first"])["key"])
        rows = np.flatnonzero((is_change | (terms["verb"] >= 0)) & (terms["of_end"] == 0) & (argument != NOWHERE))
        first, end = self.noun_before(argument[rows])
        is_measure = (end - first == 1) & words.MEASURES.has(self.word(first)["key"])
        owner = self.noun_before(first - 1)
        owned = words.OF.has(self.word(first - 1)["key"]) & self.together(owner[0], first) & self._names_a_thing(*owner)
        found = np.where(is_measure, owned, self._names_a_thing(first, end))
        rows = rows[found]
        terms["of_first"][rows], terms["of_end"][rows] = np.where(is_measure, owner[0], first)[found], end[found]
        terms["found"][rows] = True

    def _names_a_thing(self, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        opening, last = self.word(first), self.word(end - 1)
        formal = last["flags"] & np.where(end - first == 1, Flag.FORMAL, Flag.FORMAL_ENDING) > 0
        opens = ~np.isin(opening["pos"], (Pos.PRONOUN, Pos.NUMERAL, Pos.SUFFIX, Pos.SYMBOL))
        return (end > first) & opens & ~formal & (last["pos"] != Pos.PREFIX)

    def _negated(self, stop: np.ndarray, bunsetsu: np.ndarray) -> np.ndarray:
        window = stop[:, np.newaxis] + np.arange(6)
        rows, columns = np.nonzero(window < self._ends[bunsetsu, np.newaxis])
        return np.bincount(rows, words.NOT.has(self.word(window[rows, columns])["key"]), len(stop)) % 2 == 1

    def spelt(self, nouns: np.ndarray) -> list[str]:
        """Each of these tokens as the dictionary has it: 引上げ or 引き上げ."""
        known = self.tokens.lexicon.words
        return [known[row].surface for row in self.tokens.rows[nouns].tolist()]

    def wording(self, tokens: np.ndarray) -> np.ndarray:
        """A hash of the words in each token's sentence, which tells copies apart from evidence."""
        return self._wordings[self.tokens.sentence[tokens]]

    @cached_property
    def _wordings(self) -> np.ndarray:
        sentence = self.tokens.sentence
        starts, sums = np.flatnonzero(run_starts(sentence)), np.zeros(sentence[-1] + 1, np.uint64)
        sums[sentence[starts]] = np.add.reduceat(self.tokens.words["key"], starts)
        return sums

    def names(self, terms: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """Each term's key and readable text. Terms repeat, so each is spelt out once."""
        _, once, copies = np.unique(self._fingerprints(terms), return_index=True, return_inverse=True)
        written, normalised = self.tokens.written, self.tokens.normalised
        keys, texts = [], []
        for of_first, of_end, first, end, verb, _, _ in terms[once].tolist():
            if verb < 0:
                text, name = written(first, end), normalised(first, end)
            else:
                text = name = words.VERB_CHANGES[words.VERBS.words[verb]]
            if of_end:
                text, name = f"{written(of_first, of_end)}の{text}", normalised(of_first, of_end) + name
            keys.append(term_key(name))
            texts.append(text)
        return np.array(keys, np.uint64)[copies], [texts[copy] for copy in copies.tolist()]

    def _fingerprints(self, terms: np.ndarray) -> np.ndarray:
        """Equal for terms of the same words in the same characters."""
        tokens, prints = self.tokens, np.zeros(len(terms), np.uint64)
        for first, end in ((terms["of_first"], terms["of_end"]), (terms["first"], terms["end"])):
            start, stop = tokens.starts[first], tokens.ends[end - 1]
            for values, low, size in ((tokens.rows, first, end - first), (tokens.sentences.codes, start, stop - start)):
                term, offset = spread(size * (end > first))
                np.add.at(prints, term, combine(offset, values[low[term] + offset]))
                prints = combine(prints, 0)
        return combine(prints, terms["verb"] + 1)


def spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each position `counts` times over, with the number of the repeat."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def typed_key(text: str) -> int:
    """The key of a term as a user types it."""
    if not 0 < len(text.strip()) <= MAX_LENGTH:
        raise SaijikiError(f"a cause or an effect is a noun of 1 to {MAX_LENGTH} characters, such as 猛暑 or 客の減少")
    tokens = tokenise(split_sentences([text.strip() + "により"]))  # A noun is cut as it is before a cue.
    end = int(np.searchsorted(tokens.ends, tokens.ends.max(initial=0) - len("により"), "right"))
    return term_key(tokens.normalised(0, end))


def term_key(normalised: str) -> int:
    """価格の上昇 and 価格上昇 are one term."""
    return text_key(normalised.replace("の", ""))
