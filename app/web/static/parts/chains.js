// Chains and causes as links, lists and tables.

import { to } from "../address.js";
import { h, ja } from "../dom.js";
import { figure, number, posts, probability, sources, t } from "../language.js";
import { LISTED_CLASSES, NAMES } from "../seasons.js";
import { table, tabs } from "./layout.js";

export const chainUrl = ({ first, then }) => to("/chain", { first, then });
export const causeUrl = ({ cause, effect }) => to("/cause", { cause, effect });
export const eventUrl = (text) => to("/event", { text });

/** A class's emblem, which tells it apart where its colour does not. */
export const emblem = (class_) => h("i.emblem", { "data-class": class_, "aria-hidden": "true" });
export const badge = (class_) => h("span.badge", { "data-class": class_ }, emblem(class_), NAMES[class_]);
export const causeBadge = (class_) =>
  h("span.badge", class_ === "cause" ? t("因果である", "A cause") : t("因果でない", "Not a cause"));
export const arrow = () => h("span.arrow", " → ");

const pairLink = (href, first, then) => h("a.pair", { href }, ja(first), arrow(), ja(then));
export const chainLink = (chain) => pairLink(chainUrl(chain), chain.first, chain.then);
export const causeLink = (found) => pairLink(causeUrl(found), found.cause, found.effect);

/** After an eviction, a count is only a lower bound. */
export const atLeast = (row, count) => (row.lower_bounds ? "≥ " : "") + number(count);
export const evidence = (chain) =>
  `${probability(chain.probability)} · ${posts(chain.posts)} · ${sources(chain.sources)}`;

export const chainList = (chains, aside = (chain) => posts(chain.posts)) =>
  h(
    "ol.chain-list",
    chains.map((chain) => h("li", { title: evidence(chain) }, chainLink(chain), h("small", aside(chain)))),
  );

export const seasonTabs = () =>
  tabs(t("季節", "Season"), "season", [
    [null, t("すべて", "All")],
    ...LISTED_CLASSES.map((class_) => [class_, badge(class_)]),
  ]);

const labelled = (row) => row.labelled && h("span.stamp", t("ラベル", "labelled"));
const COUNTS = [
  [t("記事", "Posts"), (row) => atLeast(row, row.posts), "extra"],
  [t("書き手", "Sources"), (row) => atLeast(row, row.sources), "extra"],
];

export const chainTable = (chains) =>
  table(
    [
      [t("連鎖", "Chain"), (chain) => [chainLink(chain), labelled(chain)]],
      [t("季節", "Season"), (chain) => badge(chain.class)],
      [t("確率", "Probability"), (chain) => probability(chain.probability), "number"],
      ...COUNTS,
      [t("年数", "Years"), (chain) => atLeast(chain, chain.years), "extra"],
    ],
    chains,
  );

/** Only the default method's score is a probability. */
export const score = (found, method) => (method ? figure(found.score) : probability(found.score));

export const causeTable = (causes, method) =>
  table(
    [
      [t("原因 → 結果", "Cause → effect"), (found) => [causeLink(found), labelled(found)]],
      [method ? t("スコア", "Score") : t("確率", "Probability"), (found) => score(found, method), "number"],
      [t("手がかりの種類", "Kinds of cue"), (found) => number(found.active_cues), "extra"],
      ...COUNTS,
    ],
    causes,
  );
