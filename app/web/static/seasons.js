// Seasons, classes and months. A month is YYYY-MM, and its index is 0 for January.

import { t } from "./language.js";

export const SEASONS = ["spring", "summer", "autumn", "winter"];
export const LISTED_CLASSES = [...SEASONS, "all-year"];
export const CLASSES = [...LISTED_CLASSES, "none"];

export const KANJI = { spring: "春", summer: "夏", autumn: "秋", winter: "冬", "all-year": "通年" };
export const NAMES = {
  spring: t("春", "Spring"),
  summer: t("夏", "Summer"),
  autumn: t("秋", "Autumn"),
  winter: t("冬", "Winter"),
  "all-year": t("通年", "All year"),
  none: t("連鎖でない", "Not a chain"),
};
export const SPANS = {
  spring: t("三月 — 五月", "March to May"),
  summer: t("六月 — 八月", "June to August"),
  autumn: t("九月 — 十一月", "September to November"),
  winter: t("十二月 — 二月", "December to February"),
};
export const OLD_MONTHS = "睦月 如月 弥生 卯月 皐月 水無月 文月 葉月 長月 神無月 霜月 師走".split(" ");

/** The months' indices from March, so that no season is split. */
export const YEAR = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 1];

export const yearOf = (month) => Number(month.split("-")[0]);
export const indexOf = (month) => Number(month.split("-")[1]) - 1;
export const monthOf = (year, index) => `${String(year).padStart(4, "0")}-${String(index + 1).padStart(2, "0")}`;
export const seasonAt = (index) => SEASONS[Math.floor(((index + 10) % 12) / 3)];

export function monthsBefore(month, count) {
  const total = yearOf(month) * 12 + indexOf(month) - count;
  return monthOf(Math.floor(total / 12), total % 12);
}

/** The four seasons, starting with the month's own. */
export function seasonsFrom(month) {
  const first = SEASONS.indexOf(seasonAt(indexOf(month)));
  return [...SEASONS.slice(first), ...SEASONS.slice(0, first)];
}
