// One event: what comes before and after it, and its rate over the years.

import { asOf, param, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h, ja } from "../dom.js";
import { figure, number, probability, t } from "../language.js";
import { badge, chainTable, chainUrl, seasonTabs } from "../parts/chains.js";
import { bars, profile, ratesByMonth } from "../parts/charts.js";
import { counts } from "../parts/counts.js";
import { MOST_NEIGHBOURS, graph, weightOf } from "../parts/graph.js";
import { columns, heading, section } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { rateTimeline } from "../parts/timeline.js";
import { LISTED_CLASSES, SEASONS } from "../seasons.js";

const MOST_LISTED = 200;

export default function (view) {
  const text = param("text");
  return { title: text, contents: [heading(ja(text)), view.region(() => draw(text), "posts")] };
}

async function draw(text) {
  const query = { text, season: param("season") };
  const [status, found, before, after] = await Promise.all([
    get("status"),
    get("event", { text }),
    ...["before", "after"].map((side) => get("neighbours", { ...query, side, limit: MOST_LISTED })),
  ]);
  if (!found.posts) {
    const similar = h(
      "a",
      { href: to("/search", { q: [...text][0] }) },
      t("似た出来事を探す", "Look for similar events"),
    );
    return empty(t("この出来事を書いた記事はありません。", "No post has this event. "), similar);
  }
  const csv = (table) => csvUrl("event", { text, table });
  const perThousand = t("千記事あたりの記事数", "Posts with it, per 1,000 posts");
  const rate = (season) => ({
    name: badge(season),
    class_: season,
    value: found.season_rates[season],
    shown: figure(found.season_rates[season]),
  });
  const spellings = Object.entries(found.spellings)
    .slice(0, 5)
    .map(([spelling, count]) => `${spelling} ${number(count)}`);
  return [
    counts(found, [t("表記", "Spellings"), h("small", { lang: "ja" }, spellings.join("、"))]),
    neighbours(found.event, before, after, query),
    section(
      t("年々の移り変わり", "Over the years"),
      { csv: csv("rates"), hint: perThousand },
      rateTimeline(found, status.months),
    ),
    columns(
      section(
        t("十二か月", "Twelve months"),
        { csv: csv("months"), hint: perThousand },
        profile(ratesByMonth(found.months, status.months, asOf())),
      ),
      section(t("四季", "Four seasons"), { csv: csv("season_rates"), hint: perThousand }, bars(SEASONS.map(rate))),
    ),
  ];
}

function neighbours(event, before, after, query) {
  const side = (title, { items }, end) => ({
    title,
    neighbours: eachSeasonsBest(items).map((chain) => ({
      text: chain[end],
      href: to("/event", { text: chain[end], season: query.season }),
      class_: chain.class,
      weight: weightOf(chain.posts),
      edge: [badge(chain.class), probability(chain.probability)],
      edgeHref: chainUrl(chain),
    })),
  });
  const all = [...before.items, ...after.items];
  const lessCertain = to("/chains", { q: event, min_probability: 0.25 });
  return section(
    t("前と後", "Before and after"),
    {
      csv: csvUrl("neighbours", query),
      hint: t(
        "出来事を選ぶとその先へ、季節を選ぶと根拠へ進みます。",
        "Choose an event to walk on, or its season to see the evidence.",
      ),
    },
    seasonTabs(),
    all.length
      ? graph(
          event,
          side(t("この前に →", "Before →"), before, "first"),
          side(t("→ この後に", "→ After"), after, "then"),
        )
      : empty(
          t("載っている連鎖はありません。", "No listed chain has it here. "),
          h("a", { href: lessCertain }, t("不確かな連鎖も見る", "See the less certain ones")),
        ),
    Math.max(before.total, after.total) > MOST_NEIGHBOURS &&
      h(
        "details",
        h("summary", t(`${number(all.length)}件を表で見る`, `${number(all.length)} chains, as a table`)),
        chainTable(all),
      ),
  );
}

/** Each class gives its best chain in turn, so that a crowded one hides no other. They come back grouped by class. */
function eachSeasonsBest(chains) {
  const ranked = LISTED_CLASSES.flatMap((class_) =>
    chains.filter((chain) => chain.class === class_).map((chain, rank) => ({ chain, rank })),
  );
  const kept = new Set(ranked.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_NEIGHBOURS));
  return ranked.filter((entry) => kept.has(entry)).map((entry) => entry.chain);
}
