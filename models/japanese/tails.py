"""Reads what follows a verb: voice, polarity, modality and the connective to the next clause."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from saijiki.models.japanese.extraction import CUES, Pos, Trait
from saijiki.models.japanese.words import Word

NO_CUE = -1

# Patterns see the tail's words as written, each followed by a space, with every negative auxiliary as 不
# and だめ as 禁 不.
_TRAITS = {
    Trait.CAUSATIVE: r"^(さ?せ|しめ)\S* (?!て (いただ|頂|もら))",  # 飲ませる, but not the humble 休ませていただく
    Trait.PASSIVE: r"^(さ?せ\S* )?ら?れ\S* ",  # 発令される
    Trait.POTENTIAL: r"^(こと|事) (が|は|も) (でき|出来)",  # 飲むことができる
    Trait.PAST: r"過 ",  # 閉めた
    Trait.DAROU: r"(だろう?|でしょう?|あろう) ",  # 降るだろう
    Trait.RASHII: r"らし(い|く|かっ) ",  # 降るらしい
    Trait.WISHED: r"(^| )(たい|たく|たかっ|ましょう?|ください|下さい|なさい|ほしい|欲しい|べき|つもり) ",  # 行きたい
    Trait.ONGOING: r"(^| )([てで] (い|いる|いれ|居る?|おり|おる)|てる|でる) |^[てで] (過|不|ま[すしせ]) ",  # 降っている
}
_NOT_NEGATIONS = (
    r"不 (ば|と|て は|ちゃ) (なら|なり|いけ|いか|あか|禁|まず|マズ|やば|ヤバ)\S* (ませ )?(不 )?",  # 飲まねばならない
    r"不 あか 不 |不 に は (い|居) ら?れ (ませ )?不 ",  # 飲まなあかん, 飲まずにはいられない
    r"[てで] (くれ|もらえ|貰え|いただけ|頂け) (ませ )?不 (です |でしょう |だろう )?か ",  # 閉めてくれないか
    r"と (は|も) (限ら|かぎら|限り) (ませ )?不 ",  # 降るとは限らない
    r"不 (ば|と|ちゃ) (ね |な |なあ )?終",  # 飲まないと。
    r"(なきゃ|なくちゃ|にゃ) (なら|なり|いけ|あか|禁)\S* (ませ )?不 ",  # 飲まなきゃいけない
    r"(かね|兼ね) (ませ )?不 |^(と|ば) (いけ|あか|禁) (ませ )?不 ",  # 飲みかねない, 濡れるといけない
    r"か ?も (しれ|知れ) (ませ )?不 ",  # 降るかもしれない
    r"(に (違い|ちがい|すぎ|過ぎ|相違|ほか なら)|しか|ほか) (あり )?(ませ )?不 ",  # 行くしかない
    r"[てで] (たまら|なら|仕方|しかた|しょう が) (あり )?(ませ )?不 ",  # 喉が渇いてたまらない
    r"(で は|じゃ|で) (あり ませ )?不 (の |ん )?(です |だろう |でしょう )?か ",  # 降るのではないか
    r"ん じゃ 不 終|ませ 不 か ",  # 降るんじゃない？, 行きませんか
    r"(だけ|ばかり|のみ) (で|じゃ|なら) (は )?不 ",  # 飲むだけでなく
    r"不 (わけ|訳) (で|じゃ|に) (は |も )?(いか |いき )?(あり )?(ませ )?不 ",  # 降らないわけではない
    r"[てで] も (かまわ|構わ|かまい|構い|おかしく|問題) (ませ )?不 ",  # 飲んでも構わない
)
# The first that matches the end of the tail wins. After a verb's own continuative form, the tail is empty.
_CONNECTIVES = (
    ("ため", r"(ため|為) (に |か )?"),
    ("ので", r"(ので|[のん] で) "),
    ("のに", r"(のに|の に) "),
    ("ながら", r"(ながら|つつ) (も )?"),
    ("たら", r"[ただ]ら (接ば )?"),
    ("なら", r"なら (接ば )?"),
    ("ば", r"(ば|なきゃ) "),
    ("連用形", r"[てで] から "),  # 食べてから: a sequence, not a reason
    ("から", r"から (か |こそ )?"),
    ("が", r"(が|けど|けれど|けども|けれども|けど も|けれど も) "),
    ("と", r"接と "),
    ("連用形", r"接[てで] |そう で |不 (に |で )?"),
)
_FILLER = r"(?:(?:です )?(?:ね|ねえ|ねぇ|さ|さあ|さぁ) )?"  # 雪が降ってさ、
_NEGATIVES = frozenset(("ない", "無い", "ず", "ぬ", "まい", "へん"))
_TRAIT_PATTERNS = [(int(trait), re.compile(pattern)) for trait, pattern in _TRAITS.items()]
_NOT_NEGATION = re.compile("|".join(_NOT_NEGATIONS))
_CONNECTIVE = re.compile("|".join(rf"(?:.*[ 接])?(?P<_{n}>{row[1]}){_FILLER}" for n, row in enumerate(_CONNECTIVES)))
_CUE_OF_GROUP = {f"_{number}": CUES.index(cue) for number, (cue, _) in enumerate(_CONNECTIVES)}
_RESULT = re.compile(r"[てで] (あ[るりっれ]|有)")
_PARTICLE_LIKE = re.compile(r"(る |(まし )?(不 )?([てで] )?)((は|も|の|に|と|ば|から) )*|て (だ|で|です|でし) .*")


class Tail(NamedTuple):
    traits: int
    cue: int  # an index into CUES, or NO_CUE
    auxiliaries: int  # how many auxiliaries follow the verb directly
    is_bare: bool  # as in について: nothing in it shows a real predicate
    is_attributive: bool  # it could modify a noun
    marks_object: bool  # as in ビールが飲みたい and メモが貼ってある, where が marks the object


def read_tail(inflection: str, words: Sequence[Word], is_final: bool) -> Tail:
    """`inflection` is the verb's own form, and `is_final` says that the sentence ends here."""
    words = [word for word in words if word.pos != Pos.SYMBOL]
    text = "".join([f"{_label(word)} " for word in words])
    plain = text.replace("接", "")
    traits = sum([trait for trait, pattern in _TRAIT_PATTERNS if pattern.search(plain)])
    if plain.endswith("なきゃ ") and not is_final:  # 飲まなきゃ治らない is a condition
        plain = plain.replace("なきゃ ", "不 ")
    if "不" in plain and _NOT_NEGATION.sub("", plain + "終" * is_final).count("不 ") % 2:
        traits |= Trait.NEGATED.value
    if inflection.startswith(("意志", "命令")):
        traits |= Trait.WISHED.value
    last_form = words[-1].inflection if words else inflection
    auxiliaries = next((number for number, word in enumerate(words) if word.pos != Pos.AUXILIARY), len(words))
    cue = NO_CUE if is_final else _cue(text, words, last_form)
    is_bare = (not is_final or plain.startswith("て ")) and bool(_PARTICLE_LIKE.fullmatch(plain))
    marks_object = bool(words) and (words[0].normalised == "たい" or bool(_RESULT.match(plain)))
    return Tail(traits, cue, auxiliaries, is_bare, last_form.startswith(("連体", "終止")), marks_object)


def _label(word: Word) -> str:
    if word.normalised in _NEGATIVES and word.pos in (Pos.AUXILIARY, Pos.ADJECTIVE):
        return word.surface if word.surface.endswith("ゃ") else "不"
    if word.normalised == "駄目":
        return "禁 不"
    if word.conjugation == "助動詞-タ" and not word.inflection.startswith("仮定"):
        return "過"
    return "接" + word.surface if word.conjunctive else word.surface


def _cue(text: str, words: Sequence[Word], last_form: str) -> int:
    if connective := _CONNECTIVE.fullmatch(text):
        is_attributive_negative = (
            text.endswith("不 ") and not last_form.startswith("連用") and words[-1].surface != "ず"
        )
        return NO_CUE if is_attributive_negative else _CUE_OF_GROUP[connective.lastgroup or ""]
    is_continuative = last_form.startswith("連用") and (not words or words[-1].normalised != "だ")
    return CUES.index("連用形") if is_continuative and not (words and words[-1].pos == Pos.ADJECTIVE) else NO_CUE
