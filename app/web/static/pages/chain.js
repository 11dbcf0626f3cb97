// One pair of events: its class, its evidence, and what decided it.

import { param } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { cueName, featureName } from "../features.js";
import { figure, number, percent, probability, t } from "../language.js";
import { said } from "../messages.js";
import { arrow, badge, chainUrl, eventUrl } from "../parts/chains.js";
import { bars, meter, profile } from "../parts/charts.js";
import { counts } from "../parts/counts.js";
import { examples } from "../parts/examples.js";
import { judge } from "../parts/judge.js";
import { columns, heading, section, table } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { countTimeline } from "../parts/timeline.js";
import { CLASSES, SEASONS } from "../seasons.js";

const WINDOWS = {
  sentence: t("同じ文", "One sentence"),
  three_sentences: t("三文以内", "Three sentences"),
  post: t("同じ記事", "One post"),
};

export default function (view) {
  const pair = { first: param("first"), then: param("then") };
  const event = (side) => h(`a.${side}`, { href: eventUrl(pair[side]), lang: "ja" }, pair[side]);
  return {
    title: `${pair.first} → ${pair.then}`,
    contents: [heading([event("first"), arrow(), event("then")]), view.region(() => draw(pair), "posts")],
  };
}

async function draw(pair) {
  const found = await get("pair", pair);
  const csv = (name) => csvUrl("pair", { ...pair, table: name });
  const chance = (class_) => ({
    name: badge(class_),
    class_,
    value: found.probabilities[class_],
    shown: probability(found.probabilities[class_]),
  });
  return [
    h("p.verdict", { "data-class": found.class }, badge(found.class), h("span", said(found.verdict))),
    counts(found),
    columns(
      section(t("用例", "In the posts"), { csv: csv("examples") }, examples(found.examples)),
      section(
        t("モデルの見立て", "The model's view"),
        { csv: csv("probabilities") },
        bars(CLASSES.map(chance), 1),
        h(
          "p.hint",
          t(
            "あなたの判断は？ ラベルはモデルより優先され、すぐに学習されます。",
            "What do you say? Your label outranks the model, and teaches it at once.",
          ),
        ),
        judge(
          pair,
          CLASSES.map((class_) => [class_, badge(class_)]),
          found.label_origin === "user" && found.label,
        ),
      ),
    ),
    columns(
      section(
        t("十二か月", "Twelve months"),
        { csv: csv("profile"), hint: t("千記事あたりの記事数", "Posts that link the two, per 1,000 posts") },
        profile(found.profile),
      ),
      section(t("年表", "Timeline"), { csv: csv("months") }, countTimeline(found.months)),
    ),
    section(
      t("決め手", "What decided it"),
      {
        csv: csv("reasons"),
        hint: t(
          "各特徴がモデルの判定を動かした量（対数オッズ）。右が肯定、左が否定です。",
          "How far each feature moved the model, in log-odds: right is for, left against.",
        ),
      },
      columns(
        reasons(found, "chain", t("連鎖かどうか", "Is it a chain?")),
        reasons(found, "season", t("季節のものかどうか", "Is it tied to its season?")),
      ),
    ),
    columns(h("div", cues(found, csv), windows(found, csv)), seasonality(found, csv)),
    h("details", h("summary", t("論文の67特徴量", "The paper's 67 features")), paperFeatures(found, csv)),
  ];
}

function reasons(found, question, title) {
  const rows = found.reasons.filter((reason) => reason.question === question);
  const most = Math.max(...found.reasons.map((reason) => Math.abs(reason.push)));
  const row = ({ feature, push }) => [
    h("dt", featureName(feature)),
    h(
      "dd",
      h(`span.push.${push > 0 ? "for" : "against"}`, { "--share": Math.abs(push) / most }),
      h("span", (push > 0 ? "+" : "−") + Math.abs(push).toFixed(2)),
    ),
  ];
  return h("div", h("h3", title), h("dl.bars.pushes", rows.map(row)));
}

function cues(found, csv) {
  const names = Object.keys({ ...found.cues, ...found.reverse_cues });
  const reversed = h("a", { href: chainUrl({ first: found.then, then: found.first }) }, t("逆の順", "Reversed"));
  const fields = [
    [t("手がかり", "Cue"), cueName],
    [t("この順", "In this order"), (name) => number(found.cues[name] ?? 0), "number"],
    [reversed, (name) => number(found.reverse_cues[name] ?? 0), "number"],
  ];
  return section(
    t("つなぎ方", "How they were joined"),
    { csv: csv("cues") },
    names.length
      ? table(fields, names)
      : empty(t("二つを結ぶ文はまだありません。", "No sentence has joined them yet.")),
  );
}

const windows = (found, csv) =>
  section(
    t("この順で現れた範囲", "Seen in this order within"),
    {
      csv: csv("windows"),
      hint:
        found.windows_estimated &&
        t("メモリの上限のため、推定値です。", "These are estimates, because memory ran short."),
    },
    bars(
      Object.entries(WINDOWS).map(([key, name]) => ({
        name,
        value: found.windows[key],
        shown: number(found.windows[key]),
      })),
    ),
  );

function seasonality(found, csv) {
  const share = (season) => [
    badge(season),
    ([, shares]) => h("span.share", percent(shares[season]), meter(shares[season], season)),
    "number",
  ];
  return section(
    t("季節の偏り", "Lean towards each season"),
    {
      csv: csv("seasonality"),
      hint: t(
        "「事前知識」は同梱の季語表から、ほかはこのストアの記事からの値です。",
        "A prior comes from the shipped season words, and the rest from this store's posts.",
      ),
    },
    table(
      [[t("根拠", "Evidence"), ([name]) => featureName(name)], ...SEASONS.map(share)],
      Object.entries(found.seasonality),
    ),
  );
}

const paperFeatures = (found, csv) =>
  section(
    t("ゼロでない特徴量", "Those that are not zero"),
    { csv: csv("features") },
    table(
      [
        [t("特徴量", "Feature"), ([name]) => h("code", name)],
        [t("値", "Value"), ([, value]) => figure(value), "number"],
      ],
      Object.entries(found.features).filter(([, value]) => value),
    ),
  );
