"""What the extractor finds in a batch of texts, as arrays."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag, auto
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from saijiki.models.japanese.tokens import Tokens

# The paper's 11 connectives, then the link from the last clause of a sentence to the first of the next.
CUES = ("連用形", "ため", "が", "なら", "から", "ながら", "と", "ば", "たら", "ので", "のに", "次の文")


class Trait(IntFlag):
    """What is true of one occurrence of an event. Stores hold these bits, so add new ones at the end."""

    NEGATED = auto()  # 傘を持たない
    PASSIVE = auto()  # 警報が発令される
    CAUSATIVE = auto()  # 薬を飲ませる
    POTENTIAL = auto()  # 薬を飲める
    PAST = auto()  # 窓を閉めた
    DAROU = auto()  # 雪が降るだろう
    RASHII = auto()  # 雪が降るらしい
    WISHED = auto()  # 海に行きたい, 行こう, 行ってください
    ONGOING = auto()  # 雪が降っている
    NOUN_MODIFIED = auto()  # 客の数が減る: something depends on the noun
    NOUN_PROPER = auto()  # 京都に行く
    NOUN_VERBAL = auto()  # 散歩に行く: a サ変 noun
    NOUN_LATIN = auto()  # Rubyを使う
    NOUN_COMPOUND = auto()  # 花火大会に行く
    ADJACENT = auto()  # the noun's bunsetsu stands right before the verb's
    OTHER_OBJECT = auto()  # 店に(鍵を)忘れる: the verb's を belongs to another noun
    OTHER_NOUN = auto()  # the verb has another noun, with any particle
    COMPLEMENT = auto()  # 部屋を(暖かく)する, (行くと)思う: the verb needs a phrase that the event lacks
    RELATIVE = auto()  # 駅で買った本: the verb modifies a noun
    MAIN_CLAUSE = auto()  # the verb ends its sentence
    DOUBTFUL = auto()  # the parser nearly attached the noun elsewhere
    STOP = auto()  # a temporal, formal or numeral noun, or a light verb


class Pos(IntEnum):
    """Coarse parts of speech. Those up to SUFFIX make up nouns; PARTICLE and later never carry a bunsetsu's content."""

    NOUN = 0
    PROPER_NOUN = 1
    PRONOUN = 2
    NUMERAL = 3
    PREFIX = 4  # 再(開発)
    SUFFIX = 5  # (来客)数, (暑)さ
    ADJECTIVAL_NOUN = 6  # 静か, (基本)的
    VERB = 7
    ADJECTIVE = 8
    ADVERB = 9
    OTHER = 10  # この, しかし, ああ
    PARTICLE = 11
    AUXILIARY = 12
    SYMBOL = 13  # punctuation and emoji


# Offsets count characters of the row's own text, and spans are [start, end).
SENTENCE = np.dtype([("post", "i4"), ("start", "i4"), ("end", "i4")])
EVENT = np.dtype(
    [
        ("post", "i4"),
        ("sentence", "i4"),  # a row of Extraction.sentences
        ("noun_start", "i4"),
        ("noun_end", "i4"),
        ("verb_start", "i4"),
        ("verb_end", "i4"),
        ("key", "u8"),  # equal for all spellings of the event
        ("noun", "u8"),  # text_key of the whole noun, normalised
        ("verb", "u8"),  # text_key of the verb's reading
        ("lead", "u8"),  # the key of the noun's first token: 花火 in 花火大会
        ("head", "u8"),  # text_key of the normalised form of the noun's last word: 大会 in 花火大会
        ("lemma", "u8"),  # text_key of the verb's normalised form: 飼う, 買う, and 散歩 for 散歩する
        ("spelling", "u8"),  # equal when the readable texts are equal
        ("particle", "u1"),  # an index into PARTICLES
        ("traits", "u4"),
    ],
    align=True,
)
PARTICLES = ("", "は", "も", "が", "を", "に", "へ", "で", "と", "から", "より", "まで")
LINK = np.dtype([("first", "i4"), ("then", "i4"), ("cue", "u1")], align=True)
# Tokens [first, end) of one sentence. `head` is a later row, or -1 for the sentence's last bunsetsu.
BUNSETSU = np.dtype([("sentence", "i4"), ("first", "i4"), ("end", "i4"), ("head", "i4")])


@dataclass(frozen=True)
class Extraction:
    """All rows are in text order. A link joins two rows of `events`, `first` the earlier in the text.

    Whitespace makes no tokens, and neither does a sentence without hiragana, which can hold no event or cue.
    """

    sentences: np.ndarray
    events: np.ndarray
    links: np.ndarray
    bunsetsu: np.ndarray
    nouns: list[str]  # for each event, its noun as written: 冷房
    verbs: list[str]  # for each event, its verb in plain form, with voice and polarity: つけない
    readable: list[str]  # for each event, its whole text
    source: "Tokens"

    def texts(self, rows: np.ndarray) -> list[str]:
        """The readable form of these events, such as 冷房をつける."""
        return list(map(self.readable.__getitem__, np.asarray(rows).tolist()))
