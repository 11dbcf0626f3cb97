// Bars, lines and meters.

import { h, svg } from "../dom.js";
import { figure, shortMonth, t } from "../language.js";
import { YEAR, seasonAt } from "../seasons.js";

export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

export const meter = (share, class_) => h("span.meter", { "--share": Math.min(share, 1) || 0, "data-class": class_ });

/** Each row is {name, value, shown, class_}. A full bar is `full`. */
export const bars = (rows, full = largest(rows.map((row) => row.value))) =>
  h(
    "dl.bars",
    rows.map((row) => [h("dt", row.name), h("dd", meter(row.value / full, row.class_), h("span", row.shown))]),
  );

/** Twelve values, January first. */
export function profile(values) {
  const most = largest(values);
  const column = (index) =>
    h(
      "li",
      { "data-class": seasonAt(index), "--share": values[index] / most || 0 },
      h("span.column", h("small", values[index] ? figure(Number(values[index].toPrecision(2))) : "")),
      h("span", shortMonth(index)),
    );
  return h("ol.profile", YEAR.map(column));
}

/** The same, small enough for a table's cell. */
export function sparkProfile(values) {
  const most = largest(values);
  const peak = shortMonth(values.indexOf(most));
  return h(
    "span.spark",
    { role: "img", "aria-label": t(`最も多いのは${peak}`, `Commonest in ${peak}`) },
    YEAR.map((index) => h("i", { "data-class": seasonAt(index), "--share": values[index] / most || 0 })),
  );
}

/** For each month of the year, the counts in `months` per 1,000 of the store's posts up to `until`. */
export function ratesByMonth(months, storeMonths, until) {
  const sums = (counts) => {
    const totals = Array(12).fill(0);
    for (const [month, count] of Object.entries(counts))
      if (!until || month <= until) totals[month.slice(5) - 1] += count;
    return totals;
  };
  const all = sums(storeMonths);
  return sums(months).map((count, index) => (1000 * count) / Math.max(all[index], 1));
}

/** A line from 0 to `full`, with an upright rule at each index in `rules`. */
export function line(values, { label, full = largest(values) || 1, rules = [] }) {
  const x = (index) => (100 * index) / Math.max(values.length - 1, 1);
  const points = values.map((value, index) => `${x(index)},${100 - (100 * value) / full}`).join(" ");
  return svg(
    "svg.line",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
    svg("polygon", { points: `0,100 ${points} ${x(values.length - 1)},100` }),
    svg("polyline", { points }),
    rules.map((index) => svg("line", { x1: x(index), x2: x(index), y1: 0, y2: 100 })),
  );
}
