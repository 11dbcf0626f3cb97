// Passages of posts, with the two events marked.

import { h } from "../dom.js";
import { t } from "../language.js";
import { empty } from "./states.js";

export function examples(passages) {
  if (passages.length) return passages.map(example);
  return empty(
    t(
      "用例はありません。二つを結ぶ記事がないか、ストアが用例を残さない設定です。",
      "No examples: either no post links the two, or the store is set to keep none.",
    ),
  );
}

function example(passage) {
  const url = webAddress(passage.url);
  const link = url && h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, `${url.host} ↗`);
  return h(
    "figure.example",
    h("blockquote", { lang: "ja" }, marked(passage)),
    h("figcaption", h("time", passage.date), link),
  );
}

function webAddress(text) {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
}

function marked({ text, first_spans, then_spans }) {
  const characters = [...text]; // Spans count code points, and a string's indices do not.
  const cut = (start, end) => characters.slice(start, end).join("");
  const spans = [...first_spans.map((span) => [...span, "first"]), ...then_spans.map((span) => [...span, "then"])];
  const pieces = [];
  let done = 0;
  for (const [start, end, side] of spans.sort(([a], [b]) => a - b)) {
    if (start < done || start === end) continue;
    pieces.push(cut(done, start), h(`mark.${side}`, cut(start, end)));
    done = end;
  }
  return [pieces, cut(done)];
}
