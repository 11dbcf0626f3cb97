// The front page: the four seasons, what is rising, and what holds all year.

import { asOf, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { chains, monthName, number, shortMonth, t } from "../language.js";
import { badge, chainList } from "../parts/chains.js";
import { columns, section } from "../parts/layout.js";
import { bestOf, fourSeasons } from "../parts/seasons.js";
import { empty, noPosts, note } from "../parts/states.js";
import { OLD_MONTHS, YEAR, indexOf, seasonAt } from "../seasons.js";

const SHOWN = 8;

export default (view) => ({ contents: view.region(draw) });

async function draw() {
  const [status, rising, allYear] = await Promise.all([
    get("status"),
    get("rising", { limit: SHOWN }),
    bestOf("all-year", SHOWN),
  ]);
  if (!status.posts) return noPosts();
  const month = asOf() ?? status.current_month;
  return [
    opening(month, status),
    note(status.note),
    await fourSeasons(month, { limit: SHOWN, slips: 3 }),
    columns(risingSection(rising), allYearSection(allYear)),
  ];
}

function opening(month, status) {
  const index = indexOf(month);
  const counted = Object.entries(status.months).filter(([held]) => !asOf() || held <= asOf());
  const total = number(counted.reduce((sum, [, count]) => sum + count, 0));
  const step = (at) => h("li", { "data-class": seasonAt(at), "aria-current": at === index && "date" }, shortMonth(at));
  return h(
    "header.opening",
    h("h1", h("span", { lang: "ja" }, OLD_MONTHS[index]), h("small", monthName(month))),
    h(
      "p.lead",
      t(
        `何をしたら、次に何が起こるか。${total}件の記事から集めた、季節ごとの出来事のつながりです。`,
        `What leads to what, season by season, as gathered from ${total} Japanese posts.`,
      ),
    ),
    h("ol.year", { "aria-hidden": "true" }, YEAR.map(step)),
  );
}

const risingSection = ({ items }) =>
  section(
    t("いま増えている", "Rising this month"),
    {
      csv: csvUrl("rising"),
      hint: t("この二か月、ふだんより多く書かれた連鎖", "Written about more than usual in the last two months"),
    },
    items.length
      ? chainList(items, (chain) => badge(chain.class))
      : empty(
          t(
            "目立って増えた連鎖はありません。新しい記事が届くと更新されます。",
            "Nothing stands out. This updates as new posts arrive.",
          ),
        ),
  );

const allYearSection = ({ items, total, note: lacking }) =>
  section(
    t("通年", "All year"),
    {
      csv: csvUrl("chains", { season: "all-year" }),
      hint: t("季節を問わない連鎖", "Chains that belong to no one season"),
    },
    total ? chainList(items) : note(lacking),
    total > 0 &&
      h(
        "p.more",
        h("a", { href: to("/chains", { season: "all-year" }) }, t(`全${chains(total)} →`, `${chains(total)} →`)),
      ),
  );
