"""The words that make an event too vague to count. Any spelling that Sudachi normalises to a listed one matches."""


def _words(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())


# 今日は行く, 例年に比べる. The names of seasons and festivals are not here. One that opens a compound is cut off it.
TEMPORAL_NOUNS = _words(
    "今日 昨日 明日 本日 一昨日 明後日 先日 当日 前日 翌日 後日 今朝 今夜 今晩 昨夜 昨晩 翌朝 毎日 毎朝 毎晩 毎週 毎月 毎年",
    "今週 先週 来週 今月 先月 来月 前月 当月 翌月 今年 去年 昨年 来年 前年 例年 翌年 本年 一昨年 平年 近年 今期 前期 今年度",
    "今 現在 最近 昔 過去 将来 未来 今後 今回 前回 次回 毎回 今度 以前 以後 以降 以来 当時 当初 最初 最後 普段 日頃 従来",
    "午前 午後 夕方 早朝 深夜 夜中 日中 昼間 夜間 週末 平日 終日 途中 直前 直後 同時 一時 一瞬 当分 当面 先程 さっき 現状",
    "結局 実際 結果 全部 全て 一部 多く 沢山 大体 殆ど 半分 一番 多少 若干 多数 各々 其々 久し振り 久々 一応 基本 通常",
)
# ことがある, 以上になる, 私が行く: formal, relational and pronoun-like nouns. They stop any compound that they end.
FORMAL_NOUNS = _words(
    "事 こと 物 もの 所 ところ 為 ため 訳 筈 積もり 侭 まま 内 うち 方 ほう 様 通り 度 たび 際 頃 ころ ごろ 時 とき 間 あいだ",
    "後 あと 前 先 次 他 ほか 外 以外 以上 以下 以内 未満 程度 辺り 辺 あたり 毎 ごと 共 とも 所為 せい 御陰 お陰 おかげ 代わり",
    "上 下 中 場合 限り 余り 挙げ句 末 初め 始め はじめ 終わり 最中 時点 時期 期間 時間帯 同期 同月 前後 半ば 上旬 中旬 下旬 前半 後半",
    "感じ 気 風 面 点 分 件 旨 故 由 己 自分 自身 自体 本人 皆 皆さん みんな 奴 やつ 両方 一方 全体 一緒 逆 別 本当 何 為る",
    "朝 昼 夜 晩 日 月 年 週 曜日 月曜 火曜 水曜 木曜 金曜 土曜 日曜 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日 目 振り ぶり",
    "上記 下記 前者 後者 前述 後述 向け 等 など 比 並み 当たり 付き 済み 過ぎ 近く 的",
) - _words("外 風 月 目")
# These are formal only as the end of a compound: 洋風, 三日目.
FORMAL_ENDINGS = _words("外 風 月 目 用")
# Formal as a word of their own, but ordinary at the end of a compound: 洗濯物, 使い方, 誕生日, 電車内.
COMPOUND_ENDINGS = _words("物 もの 所 方 様 通り 度 気 面 点 分 件 日 先 夜 年 内")

# By the normalised form of the verb, or of the noun in a サ変 verb.
LIGHT_VERBS = _words(
    "為る 有る 居る おる 成る 出来る 言う 思う 御座る 致す 為さる 遣る 行う 仕舞う 下さる 知れる 考える 申す 仰る 見做す",
    "因る 依る よる 拠る 於く 関する 対する 比べる 比較 基づく 伴う 際する 応ずる 応じる 関わる 限る 異なる 違う 存在 思える",
)
# 雪かきをする, ゲームをやる: with を and no complement, the noun names the activity.
ACTIVITY_VERBS = _words("為る 遣る 行う")
# 雪になる: weather, seasons, growth and illness are changes of state that need no subject.
STATES = _words(
    "春 夏 秋 冬 梅雨 真夏 真冬 雨 雪 大雨 大雪 小雨 雷雨 豪雨 吹雪 嵐 霙 晴れ 曇り 快晴 晴天 土砂降り 夕立 霧 台風",
    "猛暑 酷暑 冷夏 暖冬 猛暑日 真夏日 夏日 熱帯夜 真冬日 氷点下 水不足 満開 見頃 葉桜 旬 食べ頃 豊作 不作 夏休み 冬休み 春休み",
    "風邪 病気 熱中症 花粉症 インフルエンザ インフル 夏ばて 夏バテ 筋肉痛 二日酔い 寝不足 肺炎 腰痛 頭痛 下痢 霜焼け 食中毒",
    "汗だく びしょ濡れ ずぶ濡れ 運休 欠航 休校 通行止め 停電 渋滞 中止 延期 品切れ 品薄 売り切れ 満室 満席",
)
# 天候について, 一年を通して: verbs, as written, that are part of a particle unless they are tensed or end the sentence.
COMPOUND_PARTICLES = {
    "に": _words(
        "つく おく とる わたる 渡る 亘る かける 加える くわえる 従う したがう 沿う 向ける つれる 連れる あたる 当たる",
        "先立つ 反する 代わる 至る いたる 続く 引き続く 次ぐ 合わせる あわせる 併せる 備える かかる 係る 即する 則る",
    ),
    "を": _words("通じる 通ずる 通す めぐる 巡る はじめる もつ 除く 問う 含める 含む 踏まえる 介する 経る 兼ねる"),
    "と": _words("いく 合わせる あわせる 併せる 並ぶ 相まつ 相俟つ 引き換える"),
    "から": _words("みる 見る"),
    "で": _words("みる"),
}
