// Every chain, by season and by word.

import { here, param } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { chains, t } from "../language.js";
import { chainTable, seasonTabs } from "../parts/chains.js";
import { heading, pager, paging, section, tabs } from "../parts/layout.js";
import { empty, note } from "../parts/states.js";

// The published list goes down to this probability, so asking for it costs nothing.
const LESS_CERTAIN = "0.25";

export default function (view) {
  const title = t("連鎖", "Chains");
  const lead = t(
    "ある出来事と、それに続く出来事。確かなものから順に並べています。",
    "One event and the event that follows it, the surest first.",
  );
  const certainty = tabs(t("確かさ", "Certainty"), "min_probability", [
    [null, t("確かなもの", "Listed")],
    [LESS_CERTAIN, t("不確かなものも", "Less certain too")],
  ]);
  return { title, contents: [heading(title, lead), h("div.controls", seasonTabs(), certainty), view.region(draw)] };
}

async function draw() {
  const query = { q: param("q"), season: param("season"), min_probability: param("min_probability") };
  const page = await get("chains", { ...query, ...paging() });
  const title = query.q
    ? t(`「${query.q}」を含む${chains(page.total)}`, `${chains(page.total)} with ${query.q}`)
    : chains(page.total);
  const wider = here({ q: null, season: null, page: null, min_probability: LESS_CERTAIN });
  return section(
    title,
    { csv: csvUrl("chains", query) },
    note(page.note),
    page.total
      ? chainTable(page.items)
      : empty(
          t("当てはまる連鎖はありません。", "No chain matches. "),
          h("a", { href: wider }, t("条件を広げる", "Widen the search")),
        ),
    pager(page.total),
  );
}
