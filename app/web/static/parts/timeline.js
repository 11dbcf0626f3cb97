// Month by month, over the years.

import { h, svg } from "../dom.js";
import { figure, monthName, posts, t } from "../language.js";
import { SEASONS, monthOf, seasonAt, yearOf } from "../seasons.js";
import { badge } from "./chains.js";
import { largest } from "./charts.js";
import { empty } from "./states.js";

const LONGEST_GAP_YEARS = 12;
const MOST_LABELS = 6;
// One post in a thin month is a huge rate, so such months are pale and do not set the scale.
const THIN_SHARE = 0.2;

/** Posts in each month. */
export const countTimeline = (months) => timeline(months, { scale: posts, describe: (month) => posts(months[month]) });

/** An event's rate in each month. */
export function rateTimeline({ rates, months }, storeMonths) {
  const sizes = Object.keys(rates).map((month) => storeMonths[month] ?? 0);
  const enough = (THIN_SHARE * sizes.reduce((sum, size) => sum + size, 0)) / sizes.length;
  return timeline(rates, {
    scale: (rate) => `${figure(rate)} ${t("件／千記事", "per 1,000 posts")}`,
    describe: (month) => `${figure(rates[month])} (${posts(months[month])} / ${posts(storeMonths[month] ?? 0)})`,
    isThin: (month) => storeMonths[month] < enough,
  });
}

function timeline(values, { scale, describe, isThin = () => false }) {
  const months = Object.keys(values).sort();
  if (!months.length) return empty(t("まだどの月にも現れていません。", "It has not appeared in any month yet."));
  const most = largest(months.filter((month) => !isThin(month)).map((month) => values[month]));
  const bar = (month, index) => {
    if (!values[month]) return null;
    const height = Math.max(1.5, 100 * Math.min(values[month] / most, 1));
    const place = { x: index + 0.08, y: 100 - height, width: 0.84, height };
    const title = svg("title", `${monthName(month)}: ${describe(month)}`);
    return svg(isThin(month) ? "rect.thin" : "rect", place, { "data-class": seasonAt(index) }, title);
  };
  const years = yearsShown(months);
  const step = Math.ceil(years.length / MOST_LABELS);
  const column = (year, place) => {
    if (year === null) return h("div.gap", "⋯");
    const rects = Array.from({ length: 12 }, (_, index) => bar(monthOf(year, index), index));
    return h(
      "div",
      svg("svg", { viewBox: "0 0 12 100", preserveAspectRatio: "none" }, rects),
      place % step === 0 && h("span", year),
    );
  };
  const range = [...new Set([months[0], months.at(-1)])].map(monthName).join(" – ");
  return h(
    "figure.timeline",
    h("small", scale(most)),
    h("div.years", { role: "img", "aria-label": range }, years.map(column)),
    h(
      "figcaption",
      SEASONS.map(badge),
      h("span", range),
      months.some(isThin) && h("span", t("淡い棒は記事の少ない月", "Pale bars: months with few posts")),
    ),
  );
}

/** The years from the first month to the last, with null in place of a long run of empty ones. */
function yearsShown(months) {
  const years = [];
  for (const year of new Set(months.map(yearOf))) {
    const last = years.at(-1) ?? year - 1;
    if (year - last - 1 > LONGEST_GAP_YEARS) years.push(null);
    else for (let between = last + 1; between < year; between++) years.push(between);
    years.push(year);
  }
  return years;
}
