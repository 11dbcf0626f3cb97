// How much evidence there is.

import { h } from "../dom.js";
import { number, t } from "../language.js";
import { atLeast } from "./chains.js";
import { facts } from "./layout.js";

/** The posts, sources and years of an event or a pair, then any further facts. */
export function counts(found, ...more) {
  const range = found.error ? `${number(found.posts - found.error)} – ` : "";
  const years = found.years === undefined ? [] : [[t("年数", "Years"), atLeast(found, found.years)]];
  return [
    facts(
      [t("記事", "Posts"), range + number(found.posts)],
      [t("書き手", "Sources"), atLeast(found, found.sources)],
      ...years,
      ...more,
    ),
    found.lower_bounds &&
      h(
        "p.note",
        t(
          "メモリの上限のため、一時期は数えられていません。月別の数、書き手、手がかりは下限です。",
          "It was evicted for a time, so its months, sources and cues are lower bounds.",
        ),
      ),
  ];
}
