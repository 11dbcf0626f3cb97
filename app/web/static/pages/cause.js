// One cause and its effect, with the evidence.

import { param, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h, ja } from "../dom.js";
import { figure, number, probability, t } from "../language.js";
import { arrow, causeBadge } from "../parts/chains.js";
import { counts } from "../parts/counts.js";
import { examples } from "../parts/examples.js";
import { judge } from "../parts/judge.js";
import { columns, heading, section, table } from "../parts/layout.js";
import { countTimeline } from "../parts/timeline.js";

export default function (view) {
  const pair = { cause: param("cause"), effect: param("effect") };
  const noun = (side, text) => h(`a.${side}`, { href: to("/causes", { noun: text }), lang: "ja" }, text);
  return {
    title: `${pair.cause} → ${pair.effect}`,
    contents: [
      heading(
        [noun("first", pair.cause), arrow(), noun("then", pair.effect)],
        t("原因と結果", "A cause and its effect"),
      ),
      view.region(() => draw(pair), "posts"),
    ],
  };
}

async function draw(pair) {
  const [found, labels] = await Promise.all([get("cause", pair), get("labels", { kind: "cause", limit: 1000 })]);
  const csv = (name) => csvUrl("cause", { ...pair, table: name });
  const mine = labels.items.find((label) => label.first === found.cause && label.then === found.effect);
  const choices = ["cause", "none"].map((class_) => [class_, causeBadge(class_)]);
  const fields = [
    [t("手がかり", "Cue"), ([cue]) => ja(cue)],
    [t("記事", "Posts"), ([, count]) => number(count), "number"],
    [t("スコア", "Score"), ([cue]) => figure(found.vector[cue] ?? 0), "number"],
  ];
  return [
    counts(
      found,
      [t("確率", "Probability"), probability(found.score)],
      [t("ベクトルの大きさ", "Magnitude"), figure(found.magnitude)],
    ),
    columns(
      section(t("用例", "In the posts"), { csv: csv("examples") }, examples(found.examples)),
      section(
        t("つなぎ方", "How they were joined"),
        {
          csv: csv("cues"),
          hint: t(
            "スコアは、その手がかりと組の結びつきの強さです。それらを合わせた長さが「ベクトルの大きさ」です。",
            "A score is how closely a cue goes with this pair, and the magnitude is the length of all the scores together.",
          ),
        },
        table(
          fields,
          Object.entries(found.cues).sort(([, a], [, b]) => b - a),
        ),
        h(
          "p.hint",
          t("あなたの判断は？ ラベルはすぐに学習されます。", "What do you say? The model learns your label at once."),
        ),
        judge({ first: found.cause, then: found.effect, kind: "cause" }, choices, mine?.class),
      ),
    ),
    section(t("年表", "Timeline"), { csv: csv("months") }, countTimeline(found.months)),
  ];
}
