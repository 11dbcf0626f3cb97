"""The words that make an event too vague to count. Any spelling that Sudachi normalises to a listed one matches."""

from saijiki.models.japanese.extraction import PARTICLES


def _words(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())


def _particles_by_word(table: dict[str, frozenset[str]]) -> dict[str, int]:
    """Bit p is set for each particle p under which a word is listed."""
    bits: dict[str, int] = {}
    for particle, words in table.items():
        for word in words:
            bits[word] = bits.get(word, 0) | 1 << PARTICLES.index(particle)
    return bits


# 今日は行く, 例年に比べる. The names of seasons and festivals are not here. One that opens a compound is cut off it.
TEMPORAL_NOUNS = _words(
    "今日 昨日 明日 本日 一昨日 明後日 先日 当日 前日 翌日 後日 今朝 今夜 今晩 昨夜 昨晩 翌朝 毎日 毎朝 毎晩 毎週 毎月",
    "毎年 今週 先週 来週 今月 先月 来月 前月 当月 翌月 今年 去年 昨年 来年 前年 例年 翌年 本年 一昨年 平年 近年 今期",
    "前期 今年度 今 現在 最近 昔 過去 将来 未来 今後 今回 前回 次回 毎回 今度 以前 以後 以降 以来 当時 当初 最初 最後",
    "普段 日頃 従来 午前 午後 夕方 早朝 深夜 夜中 日中 昼間 夜間 週末 平日 終日 途中 直前 直後 同時 一時 一瞬 当分",
    "当面 先程 さっき 現状 結局 実際 結果 全部 全て 一部 多く 沢山 大体 殆ど 半分 一番 多少 若干 多数 各々 其々",
    "久し振り 久々 一応 基本 通常 いま 今まで 今迄 その後 其の後 この頃 此の頃 この間 此の間 この度 いつも 何時も",
    "前々月 前々年 今頃 今更 今時 昨今 目下 足元 無事 特段 直接 比較的 早々 一通り 一式 種々 一生懸命 速攻 依然 大抵",
    "大半 大分 随分 極力 早速 後々 先々 元々 近頃 毎度 以下 以上 十分 相当 場合 片方",
)
# ことがある, 以上になる, 私が行く: formal, relational and pronoun-like nouns. They stop any compound that they end.
FORMAL_NOUNS = _words(
    "事 こと 物 もの 所 ところ 為 ため 訳 筈 積もり 侭 まま 内 うち 方 ほう 様 通り 度 たび 際 頃 ころ ごろ 時 とき 間",
    "あいだ 後 あと 前 先 次 他 ほか 外 以外 以内 未満 程度 辺り 辺 あたり 毎 ごと 共 とも 所為 せい 御陰 お陰 おかげ",
    "代わり 上 下 中 限り 余り 挙げ句 末 初め 始め はじめ 終わり 最中 時点 時期 期間 時間帯 同期 同月 前後 半ば 上旬",
    "中旬 下旬 前半 後半 感じ 気 風 面 点 分 件 旨 故 由 己 自分 自身 自体 本人 皆 皆さん みんな 奴 やつ 両方 一方",
    "全体 一緒 逆 別 本当 何 為る 朝 昼 夜 晩 日 月 年 週 曜日 月曜 火曜 水曜 木曜 金曜 土曜 日曜 月曜日 火曜日 水曜日",
    "木曜日 金曜日 土曜日 日曜日 目 振り ぶり 上記 下記 前者 後者 前述 後述 向け 等 など 比 並み 当たり 付き 済み 過ぎ",
    "近く 的 とこ 処 かわり 替わり ふう かんじ みなさん 皆様 互い お互い 御互い 複数 途端 瞬間 次第 ついで 序で ちなみ",
    "因み 早く 遅く 古く",
) - _words("外 風 月 目")
# These are formal only as the end of a compound: 洋風, 三日目.
FORMAL_ENDINGS = _words("外 風 月 目 用")
# Formal as a word of their own, but ordinary at the end of a compound: 洗濯物, 使い方, 誕生日, 電車内.
COMPOUND_ENDINGS = _words("物 もの 所 方 様 通り 度 気 面 点 分 件 日 先 夜 年 内")
# Words that the dictionary holds whole, though they are a number or end in a formal noun: 何度, 二人, 全体的, 現時点.
FORMAL_PATTERN = (
    r"[何幾数一二三四五六七八九十百千半\d]+(つ|度|回|人|本|個|枚|件|点|歩|冊|台|匹|杯|割|倍|[かヶカ箇]月|時間?|[分秒日週年]間?)"
    r"|.+(的|時点)|[前昨対].+比|[一-鿿]{2}中"
)
# These make one noun with a temporal noun before them: 前年割れ.
BOUND_NOUNS = _words("割れ 超え 越え 明け 同様 対比")
# After a number, these are cut off the noun that follows: 3日間雨が続く.
DURATIONS = _words("日間 週間 年間 箇月 箇月間 ヶ月 晩")
# So are these, when they open it: ご覧の通り桜が咲く.
OPENERS = _words("通り 限り 際 為")
# These never make a verb with する, as ゆっくり does: 掃除をちゃんとする is 掃除をする.
PLAIN_ADVERBS = tuple(
    _words(
        "ちゃんと きちんと 漸く ようやく やっと 直ぐ すぐ 又 また 未だ まだ もう 良く よく 沢山 少し 一寸 ちょっと",
        "ずっと 全く 全然 余り あまり 殆ど 結構 中々 もっと 初めて 早速 一杯 是非 取り敢えず 偶に 時々 再び 既に",
        "先ず 色々",
    )
)
# With these particles, a word that the dictionary calls a noun is an adverb, and makes no event at all: 徐々に, 一段と.
_ADVERBS = {
    "に": _words(
        "徐々 一気 急 常 大量 順 割 割り 実 試し 絶対 即座 一斉 仮 真っ先 個別 無限 高速 一般 主 無性 一向 一概 一様",
        "格段 交互 未だ 咄嗟 密か 俄 頻り 滅多 余計 無理 普通 適当 流石 誠 現 単 特 真 優 直 やたら 最高 最大限",
        "立て続け 共 とも 一緒 同時 互い お互い 御互い 最初 次第 実際 別 直接 俗 逆 一度 久し振り 久々 本当 とっく",
        "疾っく 無事 早々 ついで 序で 因み ちなみ 一生懸命 一遍 永遠 永久 一挙 瞬時 じか 相互 余り",
    ),
    "と": _words("一段 自然 割 割り 段々 意外 案外 次々 続々 延々 色々 散々 ゆっくり 早々"),
    "は": _words("実 要 本来"),
    "も": _words("奇しく 早く"),
}
ADVERBS = _particles_by_word(_ADVERBS)
# With these particles, a noun that ends so only sets the scene: 大雪の影響で, 若者を中心に.
_ADVERBIAL_NOUNS = {
    "に": _words(
        "中心 事前 順番 割合 参考 もと 元 基 風 前提 目的 ベース 機 切っ掛け 背景 対象 契機 境 皮切り 筆頭 念頭 理由",
        "メイン 片手 供 御供 帰り かえり 行き",
    ),
    "で": _words(
        "影響 状態 状況 形 タイミング 理由 関係 反動 意味 自動 水準 過程 ペース 効果 連続 勢い 範囲 様子 段階 レベル",
        "トータル 原因 要因 都合 視点 観点 切っ掛け 前倒し 比較 対比 傾向 方向 方法 前提 目的 予定 本気 平気 乗り ノリ",
        "流れ 追加 自前 ベース 単位 横這い 横ばい 基調 高水準 低水準 ひとり 独り 全力 急ぎ 無料 手動 リアルタイム",
        "デフォルト 気持ち 気分 雰囲気 調子 格好 割れ",
    ),
    "と": _words("必要 原因 要因 理由"),
    "から": _words("観点 視点 影響 理由 状況 状態 様子 関係 反動 心"),
}
ADVERBIAL_NOUNS = _particles_by_word(_ADVERBIAL_NOUNS)
# Noun and verb together are an adverb: 月を追うごとに, 目に見えて.
ADVERBIAL_EVENTS = (("月", "追う"), ("順", "追う"), ("目", "見える"), ("先", "駆ける"), ("例", "漏れる"))
# With these verbs 日 is the sun, and no temporal noun.
SUN_VERBS = _words("暮れる 沈む 昇る 上る 登る 差す 射す 当たる 落ちる 照る 陰る 傾く 伸びる 延びる 焼ける")

# By the normalised form of the verb, or of the noun in a サ変 verb.
LIGHT_VERBS = _words(
    "為る 有る 居る おる 成る 出来る 言う 思う 御座る 致す 為さる 遣る 行う 仕舞う 下さる 知れる 考える 申す 仰る",
    "見做す 因る 依る よる 拠る 於く 関する 対する 比べる 比較 基づく 伴う 際する 応ずる 応じる 関わる 限る 異なる",
    "違う 存在 思える あいまつ 推移 関連 相当 該当 成れる 有り得る 相俟つ 相まつ 言える",
)
# 傘を買うことにする, 傘を買う必要がある: what happens is the clause before the noun.
WRAPPING_NOUNS = _words("事 こと 方 ほう 必要 予定 傾向 羽目 気 様 積もり 可能性 状況 状態 感じ 次第 訳 筈 見込み")
# 雪かきをする, ゲームをやる: with を and no complement, the noun names the activity.
ACTIVITY_VERBS = _words("為る 遣る 行う")
# 雪になる: weather, seasons, growth and illness are changes of state that need no subject.
STATES = _words(
    "春 夏 秋 冬 梅雨 真夏 真冬 雨 雪 大雨 大雪 小雨 雷雨 豪雨 吹雪 嵐 霙 晴れ 曇り 快晴 晴天 土砂降り 夕立 霧 台風",
    "猛暑 酷暑 冷夏 暖冬 猛暑日 真夏日 夏日 熱帯夜 真冬日 氷点下 水不足 満開 見頃 葉桜 旬 食べ頃 豊作 不作 夏休み",
    "冬休み 春休み 風邪 病気 熱中症 花粉症 インフルエンザ インフル 夏ばて 夏バテ 筋肉痛 二日酔い 寝不足 肺炎 腰痛 頭痛",
    "下痢 霜焼け 食中毒 汗だく びしょ濡れ ずぶ濡れ 運休 欠航 休校 通行止め 停電 渋滞 中止 延期 品切れ 品薄 売り切れ",
    "満室 満席",
)
# 天候について, 一年を通して: verbs, as written, that are part of a particle unless they are tensed or end the sentence.
_COMPOUND_PARTICLES = {
    "に": _words(
        "つく おく とる わたる 渡る 亘る かける 加える くわえる 従う したがう 沿う 向ける つれる 連れる あたる 当たる",
        "先立つ 反する 代わる 至る いたる 続く 引き続く 次ぐ 合わせる あわせる 併せる 備える かかる 係る 即する 則る",
        "おける 先駆ける 限る 足る ともなう くらべる",
    ),
    "を": _words("通じる 通ずる 通す めぐる 巡る はじめる もつ 除く 問う 含める 含む 踏まえる 介する 経る 兼ねる"),
    "と": _words("いく 合わせる あわせる 併せる 並ぶ 相まつ 相俟つ 引き換える"),
    "も": _words("含める 含む 兼ねる 手伝う 相まつ 相俟つ"),
    "から": _words("みる 見る"),
    "で": _words("みる"),
}
COMPOUND_PARTICLES = _particles_by_word(_COMPOUND_PARTICLES)
# These are particles in the past form too, before a noun: 入学に向けた準備.
ATTRIBUTIVE_PARTICLES = _words(
    "向ける 沿う 合わせる あわせる 即する 則る 通じる 通ずる 除く 含める 含む 踏まえる 介する 兼ねる"
)
