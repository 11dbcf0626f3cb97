"""What is known of a word. Sudachi is asked once per word; after that a word is a row number."""

import re
import zlib
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from sudachipy import Morpheme, MorphemeList, Tokenizer

from saijiki.models.hashing import text_key
from saijiki.models.japanese import stop_words
from saijiki.models.japanese.extraction import PARTICLES, Pos
from saijiki.models.japanese.frames import frames
from saijiki.models.japanese.sudachi import FIRST_UNKNOWN_ID, dictionary


class Flag(IntEnum):
    VERBAL = 1 << 0  # 散歩: a サ変 noun
    COUNTER = 1 << 1  # 円
    TEMPORAL = 1 << 2  # 今日
    FORMAL = 1 << 3  # こと
    FORMAL_ENDING = 1 << 4  # (会議)中
    LATIN = 1 << 5
    KATAKANA = 1 << 6
    UNKNOWN = 1 << 7  # not in the dictionary: its row stands for every such word of its kind and length
    CONTINUATIVE = 1 << 8  # 閉め
    SUPPORT = 1 << 9  # (散歩)する: makes a verb of a noun
    ASPECT = 1 << 10  # (降り)始める: adds nothing to the verb before it
    COMMA = 1 << 11
    OPENING = 1 << 12
    CLOSING = 1 << 13
    JOINER = 1 << 14  # (Wi)-(Fi)
    NOMINALISER = 1 << 15  # (走る)の(が)
    FOCUS = 1 << 16  # (雨)だけ(が): may stand between a noun and its case particle
    TAME = 1 << 17  # (買う)ため
    MODAL_LEAD = 1 << 18  # (飲まなけれ)ば
    MODAL = 1 << 19  # (飲まなければ)なら(ない)
    ADVERBIAL = 1 << 20  # 以来: a noun that can stand as an adverb
    ADJECTIVAL = 1 << 21  # 好調: a noun that can stand as an adjective
    BOUND = 1 << 22  # (前年)割れ, (対応)づける
    VERB_PREFIX = 1 << 23  # 相(次ぐ), 落(付く)
    VERB_ENDING = 1 << 24  # (閉め)た, (閉め)ながら: shows that the word before it is a verb
    TE = 1 << 25  # (暑く)て
    TAIL_NOUN = 1 << 26  # (飲む)こと(ができる), (飲み)たく(ない): with a TAIL_END, it is part of the verb before it
    TAIL_END = 1 << 27
    COPULA = 1 << 28  # (わけ)じゃ(ない)
    DURATION = 1 << 29  # (3)日間(雨が続く): it may be no part of the next noun
    VOICE = 1 << 30  # (飲ま)せる, (飲ま)れる


SUPPORT_VERBS = ("為る", "出来る", "致す", "為さる", "下さる", "頂く", "頂ける", "申し上げる", "願う")
_ASPECT = ("始める", "続ける", "終わる", "終える", "過ぎる", "得る", "兼ねる", "まくる", "捲る", "やがる", "給う")
_TAIL_VERBS = ("有る", "出来る", "成る", "行く")
_VERB_AUXILIARIES = ("た", "ます", "たい", "てる", "ちゃう", "とく", "てく", "ちまう")
_FOCUS = ("など", "だけ", "ばかり", "のみ", "くらい", "ぐらい", "ほど", "とか", "か", "なんか", "ずつ", "や")
_FLAGGED: dict[Pos, dict[Flag, tuple[str, ...]]] = {
    Pos.VERB: {Flag.SUPPORT: SUPPORT_VERBS, Flag.ASPECT: SUPPORT_VERBS + _ASPECT, Flag.TAIL_END: _TAIL_VERBS},
    Pos.ADJECTIVE: {Flag.TAIL_NOUN: ("欲しい",), Flag.TAIL_END: ("無い",), Flag.MODAL: ("不味い", "まずい", "やばい")},
    Pos.ADJECTIVAL_NOUN: {Flag.MODAL: ("駄目",)},
    Pos.ADVERB: {Flag.FORMAL: stop_words.PLAIN_ADVERBS},
    Pos.AUXILIARY: {
        Flag.TAIL_NOUN: ("たい", "そう"),
        Flag.VERB_ENDING: _VERB_AUXILIARIES,
        Flag.COPULA: ("だ",),
        Flag.VOICE: ("せる", "させる", "しめる", "れる", "られる"),
    },
    Pos.NOUN: {
        Flag.MODAL: ("駄目",),
        Flag.TAME: ("為", "ため"),
        Flag.TAIL_NOUN: ("事", "こと", "訳", "わけ", "筈", "はず", "積もり", "つもり"),
    },
    Pos.SYMBOL: {Flag.COMMA: ("、", ",", "，"), Flag.JOINER: tuple("-.．_/／・&'+#:@=")},
    Pos.PARTICLE: {
        Flag.FOCUS: _FOCUS,
        Flag.MODAL_LEAD: ("ば", "も", "は", "ちゃ", "と"),
        Flag.VERB_ENDING: ("て", "ながら", "たり", "つつ"),
        Flag.TE: ("て",),
    },
}
# The dictionary cuts these off a verb, most of them where the writer has left out okurigana: 買換える.
_VERB_PREFIXES = {
    row[0]: row[1:]
    for rows in (
        "相アイ 再サイ 落オチ 買カイ 売ウリ 取トリ 見ミ 引ヒキ 持モチ 立タチ 受ウケ 申モウシ 乗ノリ 切キリ 打ウチ",
        "書カキ 読ヨミ 追オイ 思オモイ 差サシ 振フリ 組クミ 積ツミ 払ハライ 貸カシ 繰クリ 飛トビ",
    )
    for row in rows.split()
}
# Verbs that Sudachi gives in a literary form or reading, as (plain form, reading, conjugation).
_MODERN = {"来たる": ("来る", "クル", "カ行変格"), "得る": ("得る", "エル", "下一段-ア行")}
_MODERN |= {"移ろう": ("移る", "ウツル", "五段-ラ行"), "いれる": ("いれる", "イレル", "下一段-ラ行")}
_SPELT = {"いれる": "入れる"}
# One spelling has both readings, and only the noun tells which: 絵を描く, お腹が空く, 穴が開く.
_SAME_READING = {"ユク": "イク", "エガク": "カク", "スク": "アク", "ヒラク": "アク"}
_MODAL = ("なら", "なり", "いけ", "しれ", "知れ", "あか")
_MODAL_LEADS = ("な", "なきゃ", "ちゃ", "じゃ")  # as spelled: 書かな(あかん), 開けちゃ(だめ)
_NEVER_SUFFIXES = ("雨", "雪")  # Sudachi takes them for one in 一日雨が降る
_POS = {
    "名詞": Pos.NOUN,
    "固有名詞": Pos.PROPER_NOUN,
    "数詞": Pos.NUMERAL,
    "代名詞": Pos.PRONOUN,
    "接頭辞": Pos.PREFIX,
    "名詞的": Pos.SUFFIX,
    "形状詞": Pos.ADJECTIVAL_NOUN,
    "形状詞的": Pos.ADJECTIVAL_NOUN,
    "動詞": Pos.VERB,
    "動詞的": Pos.AUXILIARY,
    "形容詞": Pos.ADJECTIVE,
    "形容詞的": Pos.ADJECTIVE,
    "副詞": Pos.ADVERB,
    "助詞": Pos.PARTICLE,
    "助動詞": Pos.AUXILIARY,
    "助動詞語幹": Pos.AUXILIARY,
    "記号": Pos.NOUN,
    "補助記号": Pos.SYMBOL,
    "空白": Pos.SYMBOL,
}
_TAG_FLAGS = {
    "サ変": Flag.VERBAL,
    "助数詞": Flag.COUNTER,
    "副詞可能": Flag.ADVERBIAL,
    "形状詞可能": Flag.ADJECTIVAL,
    "連用形": Flag.CONTINUATIVE,
    "括弧開": Flag.OPENING,
    "括弧閉": Flag.CLOSING,
    "準体助詞": Flag.NOMINALISER,
}
_NOMINAL = frozenset(pos for pos in Pos if pos <= Pos.SUFFIX)
_NAMES = frozenset((Pos.NOUN, Pos.PROPER_NOUN))
_VERBAL = Flag.VERBAL.value
_FORMAL = re.compile(stop_words.FORMAL_PATTERN)
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_SCRIPT = re.compile(r"([A-Za-z])|([ァ-ー]+$)|([ぁ-ゖ]+$)|([^\W_])|")
LATIN, KATAKANA, HIRAGANA, OTHER_LETTERS = 1, 2, 3, 4
_SCRIPT_FLAGS = {LATIN: Flag.LATIN, KATAKANA: Flag.KATAKANA}

# The first five are the parser's features: hashes of text, so that weights outlive a dictionary's word ids.
WORD = np.dtype(
    [
        ("lemma", "u4"),  # normalised form and part of speech
        ("form", "u4"),  # the same, as spelled and inflected
        ("tag", "u4"),  # the full part of speech
        ("inflection", "u4"),  # part of speech and inflected form
        ("shape", "u4"),  # script and last character
        ("flags", "i4"),
        ("key", "u8"),
        ("frame", "i8"),  # which particles it takes as a verb: see frames.py
        ("adverb", "i2"),  # bit p is set if the word and particle p make an adverb
        ("adverbial", "i2"),  # likewise, if they only set the scene
        ("length", "u2"),  # in characters
        ("pos", "u1"),
        ("particle", "u1"),
        ("blank", "?"),
    ],
    align=True,
)


class Word(NamedTuple):
    pos: Pos
    normalised: str  # 飲む for 飲め; empty for an unknown word
    surface: str = ""  # 飲め; this and the rest are kept only where predicates need them
    spoken: str = ""  # ノメ
    reading: str = ""  # ノム, of the normalised form
    plain: str = ""  # 飲める
    conjugation: str = ""  # 下一段-マ行
    inflection: str = ""  # 未然形-一般
    potential: bool = False
    base_conjugation: str = ""  # 五段-マ行, of the normalised form
    conjunctive: bool = False  # the と of 閉めると, not of 閉めると言う


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def script_of(text: str) -> int:
    """LATIN, KATAKANA, HIRAGANA, OTHER_LETTERS, or 0 for a symbol."""
    match = _SCRIPT.match(text)
    return (match and match.lastindex) or 0


def describe_word(word_id: int, surface: str) -> tuple[Word, tuple]:
    """A word and its WORD row."""
    if word_id >= FIRST_UNKNOWN_ID:
        tags = dictionary().pos_of(word_id - FIRST_UNKNOWN_ID)
        return _describe_unknown_word(tags, len(surface), script_of(surface[0]))
    entries = dictionary().lookup(surface, out=_entries())
    for entry in entries:
        if entry.word_id() == word_id:
            return _describe_entry(entry, has_homographs=len(entries) > 1)
    raise LookupError(f"Sudachi's dictionary has no word {word_id} spelled {surface!r}")


def _describe_entry(entry: Morpheme, has_homographs: bool) -> tuple[Word, tuple]:
    tags = entry.part_of_speech()
    pos, flags, tag, inflection = _read_tags(tags)
    normalised, plain = entry.normalized_form(), entry.dictionary_form()
    script, particle = script_of(plain), 0
    if pos in _NOMINAL and not script:
        pos = Pos.SUFFIX if flags & Flag.COUNTER else Pos.SYMBOL
    if normalised in _NEVER_SUFFIXES and pos == Pos.SUFFIX:
        pos = Pos.NOUN
    if pos in _NOMINAL or pos == Pos.SYMBOL:
        reading = entry.normalized_form_morpheme().reading_form() if flags & _VERBAL else ""
        word = Word(pos, normalised, plain, _VERB_PREFIXES.get(normalised, reading))
    else:
        word = _inflected_word(entry, pos, tags)
        particle = _particle(word, tags[1])
    key = text_key(normalised)
    lemma = (key + pos) & 0xFFFFFFFF
    form = zlib.crc32(plain.encode(), inflection)
    shape = zlib.crc32(plain[-1:].encode()) if script == OTHER_LETTERS else script
    flags |= _listed_flags(word) | _SCRIPT_FLAGS.get(script, 0)
    adverb, adverbial = stop_words.ADVERBS.get(normalised, 0), stop_words.ADVERBIAL_NOUNS.get(normalised, 0)
    facts = adverb, adverbial, len(entry), int(pos), particle, tags[0] == "空白"
    if has_homographs and script == LATIN and pos in _NAMES and (usual := _usual_noun(entry.surface())):
        key, word = text_key(usual), word._replace(normalised=usual)
    return word, (lemma, form, tag, inflection, shape, flags, key, frames().get(normalised, 0), *facts)


def _describe_unknown_word(tags: tuple[str, ...], length: int, script: int) -> tuple[Word, tuple]:
    """Sudachi calls most unknown words nouns, symbols too. The script of the first character says more."""
    pos, flags, tag, inflection = _read_tags(tags)
    pos = pos if script else Pos.SYMBOL
    flags = flags & ~Flag.VERBAL | Flag.UNKNOWN | _SCRIPT_FLAGS.get(script, 0)
    return Word(pos, ""), (tag, tag, tag, inflection, script, flags, 0, 0, 0, 0, length, pos, 0, tags[0] == "空白")


@cache
def _read_tags(tags: tuple[str, ...]) -> tuple[Pos, int, int, int]:
    pos = _POS.get(tags[1], _POS.get(tags[0], Pos.OTHER))
    name = ",".join(tags[:4])
    flags = sum(flag for part, flag in _TAG_FLAGS.items() if part in name + tags[5])
    return pos, flags, zlib.crc32(name.encode()), zlib.crc32(f"{tags[0]}{tags[1]}{tags[5]}".encode())


def _inflected_word(morpheme: Morpheme, pos: Pos, tags: tuple[str, ...]) -> Word:
    normalised, base = morpheme.normalized_form(), morpheme.normalized_form_morpheme()
    _, kind, _, _, conjugation, inflection = tags
    plain, base_conjugation = morpheme.dictionary_form(), base.part_of_speech()[4]
    potential = conjugation.startswith("下一段") and (
        base_conjugation.startswith(("五段", "上一段", "カ行"))
        or (plain.endswith("れる") and not normalised.endswith("れる"))
    )
    if conjugation.startswith("文語") and pos == Pos.VERB:
        plain, conjugation = {"為る": "する", "有る": "ある"}.get(normalised, normalised), base_conjugation
    reading = base.reading_form()
    if pos == Pos.VERB:
        if plain.endswith("ずる") and normalised.endswith("じる"):  # 感じた
            plain, conjugation = plain[:-2] + "じる", "上一段-ザ行"
        if plain in _MODERN:
            plain, reading, conjugation = _MODERN[plain]
            normalised, base_conjugation, potential = _SPELT.get(plain, plain), conjugation, False
        elif script_of(plain) != HIRAGANA:
            reading = _usual_reading(plain, normalised) or reading
        reading = _SAME_READING.get(reading, reading)
    surface = morpheme.surface()
    facts = potential, base_conjugation, kind == "接続助詞"
    return Word(pos, normalised, surface, morpheme.reading_form(), reading, plain, conjugation, inflection, *facts)


@cache
def _usual_reading(plain: str, normalised: str) -> str:
    """One reading for each spelling. Sudachi's choice between those of 堪える varies with the inflection."""
    words = _tokenizer().tokenize(f"を{plain}。")
    is_same = len(words) == 3 and words[1].normalized_form() == normalised
    return words[1].normalized_form_morpheme().reading_form() if is_same else ""


def _usual_noun(surface: str) -> str:
    """One noun for each spelling. Sudachi's choice between Python and パイソン varies with the words around it."""
    word = _tokenizer().tokenize(surface + "を")[0]
    return (
        word.normalized_form() if len(word) == len(surface) and _read_tags(word.part_of_speech())[0] in _NAMES else ""
    )


@cache
def _entries() -> MorphemeList:
    return dictionary().lookup("")


@cache
def _tokenizer() -> Tokenizer:
    return dictionary().tokenizer()


@cache
def _flags_by_word(pos: Pos) -> dict[str, int]:
    flags: dict[str, int] = {}
    if pos <= Pos.ADJECTIVAL_NOUN:
        flags |= dict.fromkeys(stop_words.FORMAL_NOUNS, Flag.FORMAL | Flag.FORMAL_ENDING)
        flags |= dict.fromkeys(stop_words.COMPOUND_ENDINGS, Flag.FORMAL)
        flags |= dict.fromkeys(stop_words.FORMAL_ENDINGS, Flag.FORMAL_ENDING)
        flags |= dict.fromkeys(stop_words.TEMPORAL_NOUNS, Flag.TEMPORAL | Flag.FORMAL | Flag.FORMAL_ENDING)
        flags |= dict.fromkeys(stop_words.BOUND_NOUNS, Flag.BOUND)
        flags |= dict.fromkeys(_VERB_PREFIXES, Flag.VERB_PREFIX)
        flags |= {word: flags.get(word, 0) | Flag.DURATION for word in stop_words.DURATIONS | stop_words.OPENERS}
        flags["等"] = Flag.FOCUS | Flag.FORMAL
    for flag, listed in _FLAGGED.get(pos, {}).items():
        flags |= {word: flags.get(word, 0) | flag for word in listed}
    return flags


def _listed_flags(word: Word) -> int:
    flags = _flags_by_word(word.pos).get(word.normalised, 0)
    if _FORMAL.fullmatch(word.normalised) and word.pos <= Pos.ADJECTIVAL_NOUN and word.pos != Pos.PROPER_NOUN:
        flags |= Flag.FORMAL | Flag.FORMAL_ENDING | Flag.ADJECTIVAL * word.normalised.endswith("的")
    if word.conjugation and word.pos == Pos.VERB:
        flags |= Flag.MODAL * (word.surface in _MODAL) | Flag.BOUND * word.surface.startswith("づ")
    if word.surface in _MODAL_LEADS and word.normalised in ("ない", "ず", "て"):
        flags |= Flag.MODAL_LEAD
    return flags


def _particle(word: Word, kind: str) -> int:
    """The index in PARTICLES. Sudachi often takes the particles で and に for the copula, so those count too."""
    is_particle = kind in ("格助詞", "係助詞", "副助詞") or (word.pos == Pos.AUXILIARY and word.normalised == "だ")
    return PARTICLES.index(word.surface) if is_particle and word.surface in PARTICLES else 0
