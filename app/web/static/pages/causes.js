// Causes and effects: the best pairs, or one noun's as a graph.

import { go, here, param, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { number, t } from "../language.js";
import { causeTable, causeUrl, score } from "../parts/chains.js";
import { MOST_NEIGHBOURS, graph, weightOf } from "../parts/graph.js";
import { heading, pager, paging, section, tabs } from "../parts/layout.js";
import { empty, note } from "../parts/states.js";

export default function (view) {
  const title = t("因果", "Causes");
  const lead = t(
    "「〜のため」「〜により」などで結ばれた、原因と結果の名詞。",
    "Nouns that writers join as cause and effect, with cues such as ため and により.",
  );
  const methods = tabs(t("手法", "Method"), "method", [
    [null, t("学習モデル", "Learned model")],
    ["threshold", t("論文の閾値", "Paper's thresholds")],
    ["svm", t("論文の SVM", "Paper's SVM")],
  ]);
  return {
    title: param("noun") ?? title,
    contents: [heading(title, lead), h("div.controls", nounForm(), methods), view.region(draw)],
  };
}

function nounForm() {
  const input = h("input", {
    type: "search",
    value: param("noun"),
    maxlength: 200,
    placeholder: t("名詞：値上げ", "A noun: 値上げ"),
    "aria-label": t("名詞", "Noun"),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(here({ noun: input.value.trim(), page: null }));
  };
  return h("form.inline", { onsubmit }, input, h("button", t("たどる", "Trace")));
}

async function draw() {
  const query = { noun: param("noun"), method: param("method") };
  const page = await get("causes", { ...query, ...paging() });
  if (!page.total) return [note(page.note), nothing(query)];
  const title = t(`${number(page.total)}組`, `${number(page.total)} ${page.total === 1 ? "pair" : "pairs"}`);
  return [
    await around(query.noun ?? busiest(page.items), query.method),
    section(title, { csv: csvUrl("causes", query) }, causeTable(page.items, query.method), pager(page.total)),
  ];
}

/** The noun that best shows what the graph is for: one with both causes and effects. */
function busiest(pairs) {
  const count = (side, noun) => pairs.filter((pair) => pair[side] === noun).length;
  const busy = (noun) => (count("cause", noun) + 0.5) * (count("effect", noun) + 0.5);
  return pairs.flatMap((pair) => [pair.cause, pair.effect]).sort((a, b) => busy(b) - busy(a))[0];
}

async function around(noun, method) {
  if (!noun) return null;
  const side = async (title, name, end) => ({
    title,
    neighbours: distinct(await get("causes", { noun, method, side: name, limit: 2 * MOST_NEIGHBOURS }), end).map(
      (found) => ({
        text: found[end],
        href: to("/causes", { noun: found[end], method }),
        class_: "cause",
        weight: weightOf(found.posts),
        edge: score(found, method),
        edgeHref: causeUrl(found),
      }),
    ),
  });
  const sides = await Promise.all([
    side(t("原因 →", "Causes →"), "causes", "cause"),
    side(t("→ 結果", "→ Effects"), "effects", "effect"),
  ]);
  return section(
    t(`「${noun}」の原因と結果`, `Causes and effects of ${noun}`),
    {
      hint: t(
        "この語を含む名詞も数えます。名詞を選ぶとその先へ、数字を選ぶと根拠へ進みます。",
        "Longer terms that hold it count too. Choose a noun to walk on, or its score to see the evidence.",
      ),
    },
    graph(noun, ...sides),
  );
}

/** Longer terms that hold the noun count as the noun, so one neighbour can come several times. */
const distinct = ({ items }, end) =>
  items.filter((found) => found === items.find((other) => other[end] === found[end])).slice(0, MOST_NEIGHBOURS);

function nothing({ noun, method }) {
  if (!noun && !method) {
    return empty(
      t(
        "因果の組はまだありません。理由を述べた記事が増えると現れます。",
        "No causal pairs yet. They appear with more posts that give reasons.",
      ),
    );
  }
  const best = h("a", { href: to("/causes") }, t("学習モデルの上位の組を見る", "See the learned model's best pairs"));
  return empty(t("当てはまる組はありません。", "No pair matches. "), best);
}
