// Labelling by keyboard, with the model's running accuracy.

import { param } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h, isShortcut, ja } from "../dom.js";
import { Sitting } from "../labelling.js";
import { number, percent, probability, t } from "../language.js";
import { news } from "../live.js";
import { arrow, badge, causeBadge, causeLink, chainLink } from "../parts/chains.js";
import { line } from "../parts/charts.js";
import { examples } from "../parts/examples.js";
import { facts, heading, section, tabs } from "../parts/layout.js";
import { empty, explain, loading } from "../parts/states.js";

const KINDS = {
  chain: {
    lead: t(
      "前の出来事から後の出来事が自然に続くなら連鎖です。その季節らしい組には季節を、そうでなければ通年を選びます。",
      "It is a chain if the second event naturally follows the first. Give a season only if the pair is typical of it.",
    ),
    keys: [
      ["1", "spring"],
      ["2", "summer"],
      ["3", "autumn"],
      ["4", "winter"],
      ["5", "all-year"],
      ["0", "none"],
    ],
    name: badge,
    link: chainLink,
  },
  cause: {
    lead: t("前の名詞が後の名詞を引き起こすなら因果です。", "It is a cause if the first noun brings about the second."),
    keys: [
      ["1", "cause"],
      ["0", "none"],
    ],
    name: causeBadge,
    link: ({ first, then }) => causeLink({ cause: first, effect: then }),
  },
};
const WHY = {
  confident: t(
    "この分類では有力な候補です。違っていたら直してください。",
    "One of its best guesses for this class, so a correction teaches it much.",
  ),
  uncertain: t("モデルが迷っている組です。", "It is unsure of this one."),
};

export default function (view) {
  const title = t("ラベル", "Label");
  const kind = param("kind") === "cause" ? "cause" : "chain";
  const kinds = tabs(title, "kind", [
    [null, t("連鎖", "Chains")],
    ["cause", t("因果", "Causes")],
  ]);
  const [card, message] = [h("div.card", { "aria-live": "polite" }), h("p.alarm-text", { role: "alert" })];
  let onShow = null;
  const sitting = new Sitting(kind, () => {
    const question = sitting.waiting[0] ?? sitting.loading;
    if (question !== onShow) card.replaceChildren(h("div", drawCard(sitting, kind)));
    onShow = question;
    message.textContent = sitting.error ? explain(sitting.error) : "";
  });
  const answers = KINDS[kind].keys.map(([key, class_]) => [
    key,
    KINDS[kind].name(class_),
    () => sitting.answer(class_),
  ]);
  const others = [
    ["y", t("予想どおり", "Agree"), () => sitting.answer(sitting.waiting[0]?.class)],
    ["s", t("とばす", "Skip"), () => sitting.answer(null)],
    ["u", t("取り消す", "Undo"), () => sitting.undo()],
  ];
  const press = (event) =>
    isShortcut(event) && [...answers, ...others].find(([key]) => key === event.key.toLowerCase())?.[2]();
  addEventListener("keydown", press, { signal: view.signal });
  news.addEventListener("lists", () => sitting.waiting.length || sitting.loading || sitting.fill(), {
    signal: view.signal,
  });
  card.append(loading());
  sitting.fill();

  const button = ([key, name, onclick]) =>
    h("button", { onclick, "aria-keyshortcuts": key }, h("kbd", { "aria-hidden": "true" }, key), name);
  const keys = h("div.keys", h("div.answers", answers.map(button)), h("div.others", others.map(button)), message);
  const desk = h(
    "div.desk",
    h("div", keys, card),
    view.region(() => drawProgress(kind)),
  );
  return { title, contents: [h("div.controls", heading(title, KINDS[kind].lead), kinds), desk] };
}

function drawCard({ waiting: [question], loading: isLoading }, kind) {
  if (!question && isLoading) return loading();
  if (!question)
    return empty(
      t(
        "いま尋ねたい組はありません。記事が増えると、また現れます。",
        "No pair is left to ask about. More come with more posts.",
      ),
    );
  return [
    h("p.question", h("span.first", ja(question.first)), arrow(), h("span.then", ja(question.then))),
    h(
      "p.guess",
      t("モデルの予想", "The model says"),
      KINDS[kind].name(question.class),
      probability(question.probability),
      h("small", WHY[question.why]),
    ),
    examples(question.examples),
  ];
}

async function drawProgress(kind) {
  const [learning, labels] = await Promise.all([get("learning", { kind }), get("labels", { kind, limit: 10 })]);
  const title = t("モデルの正答率", "Running accuracy");
  if (!labels.total)
    return section(
      title,
      {},
      empty(t("最初のラベルを付けると、ここに出ます。", "Give your first label, and it shows here.")),
    );
  const row = (label) => h("li", KINDS[kind].link(label), h("small", KINDS[kind].name(label.class)));
  return [
    section(
      title,
      {
        csv: csvUrl("learning", { kind, table: "curve" }),
        hint: t(
          "直近50件のうち、学ぶ前に当てていた割合",
          "Of your last 50 labels, those it had right before learning them",
        ),
      },
      facts(
        [t("正答率", "Accuracy"), learning.accuracy === null ? "–" : percent(learning.accuracy)],
        [t("ラベル数", "Labels"), number(labels.total)],
      ),
      learning.curve.length > 1 && line(learning.curve, { label: title, full: 1, rules: learning.shifts }),
    ),
    section(
      t("最近のラベル", "Your latest labels"),
      { csv: csvUrl("labels", { kind }) },
      h("ol.chain-list", labels.items.map(row)),
    ),
  ];
}
