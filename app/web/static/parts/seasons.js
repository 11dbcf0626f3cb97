// The four seasons side by side, each with its best chains.

import { to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { chains, t } from "../language.js";
import { KANJI, NAMES, SPANS, seasonsFrom } from "../seasons.js";
import { chainList, chainUrl, emblem, evidence } from "./chains.js";
import { download } from "./layout.js";
import { empty } from "./states.js";

const LOOKED_AT = 50;

/** A class's best chains, passing over those that repeat a subject of a better one for as long as there are others. */
export async function bestOf(season, limit) {
  const page = await get("chains", { season, limit: LOOKED_AT });
  const seen = new Set();
  const isNew = ({ first, then }) => {
    const subjects = [`${first.slice(0, 2)}→`, `→${then.slice(0, 3)}`];
    return !subjects.some((subject) => seen.has(subject)) && subjects.every((subject) => seen.add(subject));
  };
  const varied = page.items.filter(isNew);
  return { ...page, items: [...new Set([...varied, ...page.items])].slice(0, limit) };
}

/** The month's own season comes first. The best `slips` chains of each are written upright, as on poem slips. */
export async function fourSeasons(month, { limit, slips }) {
  const seasons = seasonsFrom(month);
  const pages = await Promise.all(seasons.map((season) => bestOf(season, limit)));
  return h(
    "div.seasons",
    seasons.map((season, place) => column(season, pages[place], slips, place === 0)),
  );
}

function column(season, { items, total }, slips, isNow) {
  const all = to("/chains", { season });
  return h(
    "section.season",
    { "data-class": season },
    h(
      "header",
      h("h2", h("a", { href: all, lang: "ja", "aria-label": NAMES[season] }, KANJI[season])),
      h("p", h("b", t(null, NAMES[season]), isNow && h("span.now", t("今の季節", "now"))), SPANS[season]),
      emblem(season),
    ),
    total === 0 &&
      empty(
        t("この季節の連鎖はまだありません。記事が増えると現れます。", "No chains yet. They appear as posts arrive."),
      ),
    total > 0 && slips > 0 && h("ol.slips", items.slice(0, slips).map(slip)),
    chainList(items.slice(slips)),
    total > 0 &&
      h(
        "footer",
        h("a", { href: all }, t(`全${chains(total)} →`, `${chains(total)} →`)),
        download(csvUrl("chains", { season }), NAMES[season]),
      ),
  );
}

function slip(chain) {
  const letters = Math.max(chain.first.length, chain.then.length);
  const link = { href: chainUrl(chain), lang: "ja", title: evidence(chain), "--letters": letters };
  return h("li", h("a", link, h("span", chain.first), h("span", h("span.arrow", "→"), chain.then)));
}
