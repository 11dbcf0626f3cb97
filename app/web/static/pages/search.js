// Events, chains and causes that match a word, in kanji, kana or by its reading.

import { asOf, param, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { number, t } from "../language.js";
import { atLeast, causeTable, chainTable, eventUrl } from "../parts/chains.js";
import { ratesByMonth, sparkProfile } from "../parts/charts.js";
import { heading, pager, paging, section, table } from "../parts/layout.js";
import { empty, noPosts } from "../parts/states.js";

const SHOWN = 8;

export default function (view) {
  const q = param("q");
  const title = q ? t(`「${q}」を探す`, `Search: ${q}`) : t("よく書かれる出来事", "The commonest events");
  const lead = t(
    "漢字でも、かなでも、読みでも探せます。",
    "Type kanji, kana or a reading: 雪 and ゆき both find 雪が降る.",
  );
  return { title, contents: [heading(title, lead), view.region(() => draw(q))] };
}

async function draw(q) {
  const first = { q, limit: q && !paging().offset ? SHOWN : 0 };
  const [status, events, chains, causes] = await Promise.all([
    get("status"),
    get("events", { q, ...paging() }),
    get("chains", first),
    q && first.limit ? get("causes", { noun: q, limit: SHOWN }) : { items: [] },
  ]);
  if (!status.posts) return noPosts();
  if (!events.total && !chains.total && !causes.items.length) {
    return empty(
      t(
        "見つかりませんでした。短い言葉やひらがなで試すか、",
        "Nothing matches. Try a shorter Japanese word or its hiragana, or ",
      ),
      h("a", { href: to("/search") }, t("よく書かれる出来事から選んでください", "pick from the commonest events")),
      t("。", "."),
    );
  }
  return [
    some(t("連鎖", "Chains"), chains, chainTable, csvUrl("chains", { q }), to("/chains", { q })),
    some(t("因果", "Causes"), causes, causeTable, csvUrl("causes", { noun: q }), to("/causes", { noun: q })),
    events.total > 0 && eventSection(events, status, q),
  ];
}

const some = (title, { items, total }, tableOf, csv, href) =>
  items.length > 0 &&
  section(
    title,
    { csv },
    tableOf(items),
    total > items.length && h("p.more", h("a", { href }, t(`全${number(total)}件 →`, `All ${number(total)} →`))),
  );

const eventSection = ({ items, total }, status, q) =>
  section(
    t("出来事", "Events"),
    { csv: csvUrl("events", { q }), hint: asOf() && t("この表は全期間の集計です。", "This table counts every month.") },
    table(
      [
        [t("出来事", "Event"), (found) => h("a.pair", { href: eventUrl(found.event), lang: "ja" }, found.event)],
        [t("3月 — 2月", "March to February"), (found) => sparkProfile(ratesByMonth(found.months, status.months))],
        [t("記事", "Posts"), (found) => number(found.posts), "number"],
        [t("書き手", "Sources"), (found) => atLeast(found, found.sources), "extra"],
        [t("年数", "Years"), (found) => atLeast(found, found.years), "extra"],
      ],
      items,
    ),
    pager(total),
  );
