// How the almanac changes: a month slider, and the changes as they are announced.

import { amend, asOf, here, param, to } from "../address.js";
import { csvUrl, get } from "../api.js";
import { h } from "../dom.js";
import { monthName, number, t } from "../language.js";
import { arrow, badge, chainLink } from "../parts/chains.js";
import { columns, heading, pager, paging, section } from "../parts/layout.js";
import { fourSeasons } from "../parts/seasons.js";
import { monthSlider } from "../parts/slider.js";
import { empty, noPosts } from "../parts/states.js";
import { monthsBefore } from "../seasons.js";

const CHANGES = { appeared: t("現れた", "Appeared"), changed: t("移った", "Moved"), faded: t("消えた", "Faded") };
const SPANS = {
  1: t("1か月前", "a month before"),
  12: t("1年前", "a year before"),
  60: t("5年前", "five years before"),
};
const [EACH_KIND, LATEST] = [6, 16];

const span = () => (Object.hasOwn(SPANS, param("span")) ? param("span") : "12");
/** The kind of change that the reader has asked to see all of. */
const chosenKind = () => (Object.hasOwn(CHANGES, param("change")) ? param("change") : null);

export default function (view) {
  const title = t("移ろい", "Drift");
  const lead = t(
    "月をさかのぼると、その月までの記事だけで編んだ歳時記になります。",
    "Slide back to see the almanac as the posts up to that month would make it.",
  );
  const [seasons, compared] = [chosenKind() ? null : view.region(drawSeasons), view.region(drawCompared)];
  const slider = monthSlider(view, (month) => {
    amend({ as_of: month, page: null });
    seasons?.reload();
    compared.reload();
  });
  const onchange = (event) => {
    amend({ span: event.target.value, page: null });
    compared.reload();
  };
  const options = Object.entries(SPANS).map(([value, name]) =>
    h("option", { value, selected: value === span() }, name),
  );
  const against = h("label.inline", t("比べる時点", "Compare with"), h("select", { onchange }, options));
  return {
    title,
    contents: [
      heading(title, lead),
      h("div.controls", slider, against),
      seasons,
      columns(compared, view.region(drawLatest)),
    ],
  };
}

const monthShown = async () => asOf() ?? (await get("status")).current_month;

async function drawSeasons() {
  const month = await monthShown();
  if (!month) return noPosts();
  const whole = h(
    "a",
    { href: to("/") },
    t(`${monthName(month)}の歳時記を開く →`, `Open the almanac of ${monthName(month)} →`),
  );
  return [await fourSeasons(month, { limit: 5, slips: 0 }), h("p.more", whole)];
}

async function drawCompared() {
  const month = await monthShown();
  if (!month) return null;
  const range = { from: monthsBefore(month, span()), to: month };
  const only = chosenKind();
  const [kinds, part] = only ? [[only], paging()] : [Object.keys(CHANGES), { limit: EACH_KIND }];
  const pages = await Promise.all(kinds.map((change) => get("drift", { ...range, change, ...part })));
  const more = (change, text) => h("p.more", h("a", { href: here({ change, page: null }) }, text));
  const group = ({ items, total }, at) =>
    total > 0 && [
      h("h3", CHANGES[kinds[at]], t(` ${number(total)}件`, `: ${number(total)}`)),
      changeList(items, () => null),
      only
        ? pager(total)
        : total > items.length && more(kinds[at], t(`全${number(total)}件 →`, `All ${number(total)} →`)),
    ];
  return section(
    t(`${monthName(range.from)}から${monthName(month)}へ`, `From ${monthName(range.from)} to ${monthName(month)}`),
    { csv: csvUrl("drift", { ...range, change: only }) },
    pages.some((page) => page.total)
      ? pages.map(group)
      : empty(
          t(
            "変化はありません。もっと前と比べてみてください。",
            "Nothing changed. Try comparing with an earlier month.",
          ),
        ),
    only && more(null, t("← すべての変化", "← Every kind of change")),
  );
}

async function drawLatest() {
  const { items } = await get("changes", { limit: LATEST });
  const kind = (change) =>
    h("span.change", { "data-change": change.change, title: monthName(change.month) }, CHANGES[change.change]);
  return section(
    t("いま起きている変化", "As it happens"),
    {
      csv: csvUrl("changes"),
      hint: t("新しい順。記事やラベルが届くたびに加わります。", "Newest first. It grows as posts and labels arrive."),
    },
    items.length
      ? changeList(items, kind)
      : empty(
          t(
            "まだ変化はありません。記事を入れると、ここに流れます。",
            "No changes yet. Add posts, and they will show here.",
          ),
        ),
  );
}

function changeList(changes, lead) {
  const classes = ({ before, after }) => [before && badge(before), before && after && arrow(), after && badge(after)];
  return h(
    "ol.chain-list",
    changes.map((change) => h("li", lead(change), chainLink(change), h("small", classes(change)))),
  );
}
