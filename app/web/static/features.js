// The names of cues and of the model's features. The server's are English; one that is not here is shown as it came.

import { language, t } from "./language.js";

const CUES = {
  連用形: t("連用形・〜て", "Continuative form, 〜て"),
  次の文: t("次の文で", "In the next sentence"),
  近く: t("三文以内（つなぎの語なし）", "Within three sentences, with no cue"),
  past_first: t("前だけ過去形", "Only the first in the past"),
  past_then: t("後だけ過去形", "Only the second in the past"),
  past_both: t("どちらも過去形", "Both in the past"),
  passive: t("受身", "Passive"),
  causative: t("使役", "Causative"),
};

export const cueName = (cue) => CUES[cue] ?? `〜${cue}`;

const WORDS = {
  // Whose feature it is.
  first: "前",
  then: "後",
  second: "後",
  "first here": "用例の前",
  "second here": "用例の後",
  "first is clear": "前の明確さ",
  "second is clear": "後の明確さ",
  "second event": "後の出来事",
  "stronger event": "季節色の濃い方",
  "weaker event": "季節色の薄い方",
  pair: "この組",
  event: "出来事",
  noun: "名詞",
  verb: "動詞",
  prior: "事前知識",
  particle: "助詞",
  "noun topic": "名詞の話題",
  "noun kind": "名詞の種類",
  "verb topic": "動詞の話題",
  "verb kind": "動詞の種類",
  // How the two were linked.
  "two or more independent reports": "独立した用例が複数ある",
  "independent reports": "独立した用例の数",
  "repeats by one author": "同じ書き手の繰り返し",
  copies: "転載",
  "more often told in reverse": "逆の順で書かれる方が多い",
  "seen in one sentence": "同じ文に出る",
  years: "年数",
  "kinds of cue": "手がかりの種類",
  "linked in reverse": "逆の順でも結ばれる",
  "distance between the verbs": "動詞の間の距離",
  "other sources within three sentences": "ほかの書き手も三文以内に書く",
  "order within three sentences": "三文以内での順序",
  "same post, against chance": "偶然より多く同じ記事に出る",
  "share of the first event's sources": "前の出来事の書き手に占める割合",
  "share of the second event's sources": "後の出来事の書き手に占める割合",
  // The words.
  restatement: "言い換え",
  "same noun": "名詞が同じ",
  "same verb": "動詞が同じ",
  "similar nouns": "名詞が似ている",
  "near-synonymous nouns": "名詞がほぼ同義",
  "similar verbs": "動詞が似ている",
  "first noun suits second verb": "前の名詞と後の動詞の相性",
  "first verb suits second noun": "前の動詞と後の名詞の相性",
  "season words agree": "季語の季節が合う",
  "season words clash": "季語の季節が食い違う",
  "used by other sources": "ほかの書き手も使う",
  "noun used by other sources": "名詞をほかの書き手も使う",
  "noun usually has a modifier": "ふだん修飾される名詞",
  "verb lacks its usual object": "いつもの目的語がない",
  "vague noun": "漠然とした名詞",
  "vague last word": "名詞の末尾が漠然としている",
  "vague verb": "漠然とした動詞",
  idiom: "慣用句",
  "rare noun": "珍しい名詞",
  "season word": "季語",
  "noun suits its verb": "名詞と動詞の相性",
  // The shipped labels.
  "event of a known chain": "既知の連鎖にある出来事",
  "noun of known chains": "既知の連鎖にある名詞",
  "verb of known chains": "既知の連鎖にある動詞",
  "itself a known chain": "既知の連鎖そのもの",
  "like a known chain": "既知の連鎖に似ている",
  "much like a known chain": "既知の連鎖によく似ている",
  "both events like a known chain": "前後とも既知の連鎖に似ている",
  "first event starts a known chain": "前の出来事で始まる既知の連鎖がある",
  "second event ends a known chain": "後の出来事で終わる既知の連鎖がある",
  "more like a known chain when reversed": "逆の順の方が既知の連鎖に似ている",
  "itself a known chain of the season": "その季節の既知の連鎖そのもの",
  "like a known chain of the season": "その季節の既知の連鎖に似ている",
  "like a known all-year chain": "通年の既知の連鎖に似ている",
  "more like one of another class": "別の区分の連鎖の方に似ている",
  // An event's form and use.
  negated: "否定",
  passive: "受身",
  causative: "使役",
  potential: "可能",
  "noun proper": "固有名詞",
  "noun verbal": "サ変名詞",
  "noun latin": "英字の名詞",
  "noun compound": "複合名詞",
  "noun modified": "名詞に修飾がある",
  adjacent: "名詞が動詞の直前にある",
  "other object": "別の目的語がある",
  "other noun": "別の名詞も係る",
  complement: "補う語句が要る",
  doubtful: "係り受けが不確か",
  wished: "願望や依頼",
  ongoing: "〜ている",
  relative: "名詞を修飾する",
  "main clause": "文末にある",
  // Seasons.
  "own seasons": "季節の偏り",
  "sure season word": "確かな季語",
  "word of another season": "別の季節の季語",
  "like a season word": "季語に近い語",
  rate: "出現率",
  "rate, backed off to noun and prior": "名詞と事前知識で補った出現率",
  "noun's share of years": "名詞がその季節に出た年の割合",
  "pair seen in the season": "その季節に用例がある",
};

// Names that are made of other names.
const PHRASES = [
  [/^cue (.+)/, (cue) => `手がかり「${cueName(cue)}」`],
  [/^(.+?): (.+)/, (whose, what) => `${japanese(whose)}：${japanese(what)}`],
  [/^(.+) \(shipped prior\)$/, (what) => `${japanese(what)}（事前知識）`],
  [/^(.+) reversed$/, (what) => `逆の順で、${japanese(what)}`],
  [/^(.+) and (.+) of a known chain$/, (one, other) => `${japanese(one)}と${japanese(other)}が既知の連鎖と同じ`],
  [/^both (.+)s$/, (what) => `前後の${japanese(what)}の組`],
  [/^(.+), over several years$/, (what) => `${japanese(what)}（複数年）`],
  [/^(.+), over several sources$/, (what) => `${japanese(what)}（複数の書き手）`],
  [/^(.+) with (.+)/, (one, other) => `${japanese(one)}と${japanese(other)}の組`],
  [/^usually (.+)/, (what) => `ふだん${japanese(what)}`],
  [/^(first|second|then|\w+(?='s))(?:'s)? (.+)/, (whose, what) => `${japanese(whose)}の${japanese(what)}`],
];

function japanese(name) {
  const [pattern, words] = PHRASES.find(([known]) => known.test(name)) ?? [];
  return WORDS[name] ?? (pattern ? words(...pattern.exec(name).slice(1)) : name);
}

export const featureName = (name) => (language === "ja" ? japanese(name) : name.replace(/^then\b/, "second"));
