// A node with what leads to it on the left and what follows on the right. Each neighbour is a step of a walk.

import { h, svg } from "../dom.js";
import { t } from "../language.js";

export const MOST_NEIGHBOURS = 10;
const LETTERS_A_ROW = 2.4;

/** A side is {title, neighbours}, and a neighbour is {text, href, class_, weight, edge, edgeHref}; weights are 0 to 1. */
export function graph(centre, before, after) {
  const centreRows = Math.min(Math.ceil((centre.length + 2) / LETTERS_A_ROW), MOST_NEIGHBOURS);
  const rows = Math.max(before.neighbours.length, after.neighbours.length, centreRows);
  return h(
    "div.graph",
    { "--rows": rows },
    side("before", before),
    edges(before.neighbours, rows, true),
    h("strong.centre", { lang: "ja" }, centre),
    edges(after.neighbours, rows, false),
    side("after", after),
  );
}

function side(name, { title, neighbours }) {
  const node = ({ text, href, class_, edge, edgeHref }) =>
    h(
      "li",
      { "data-class": class_ },
      h("a.node", { href, lang: "ja", title: text }, text),
      h("a.edge", { href: edgeHref, title: t("根拠を見る", "See the evidence") }, edge),
    );
  return [
    h(`h3.${name}`, title),
    h(`ol.${name}`, neighbours.length ? neighbours.map(node) : h("li.nothing", t("見つかっていません", "None found"))),
  ];
}

function edges(neighbours, rows, inward) {
  const curve = ({ class_, weight }, row) => {
    const outer = (rows - neighbours.length) / 2 + row + 0.5;
    const [from, to] = inward ? [outer, rows / 2] : [rows / 2, outer];
    return svg("path", {
      d: `M0 ${from}C.55 ${from} .45 ${to} 1 ${to}`,
      "data-class": class_,
      "stroke-width": 1 + 4 * weight,
    });
  };
  return svg(
    "svg.edges",
    { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    neighbours.map(curve),
  );
}

/** A count of posts as a weight. */
export const weightOf = (posts) => posts / (posts + 8);
