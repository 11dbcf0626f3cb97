// The page's language, and numbers and dates written in it.

const asked = new URLSearchParams(location.search).get("lang");

/** The language that the address names, if it names one. */
export const chosen = ["ja", "en"].includes(asked) ? asked : null;
export const language = chosen ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export const t = (japanese, english) => (language === "ja" ? japanese : english);

export const number = (value, digits = 0) => value.toLocaleString(language, { maximumFractionDigits: digits });
export const figure = (value) => value.toLocaleString(language, { maximumSignificantDigits: 3 });
export const percent = (share) => `${Math.round(100 * share)}%`;
/** Only a label is certain, so a model's 0.996 is not rounded up to it. */
export const probability = (value) => percent(value < 1 ? Math.min(value, 0.99) : 1);
export const bytes = (size) => (size < 2 ** 30 ? `${number(size / 2 ** 20, 1)} MB` : `${number(size / 2 ** 30, 2)} GB`);
export const time = (stamp) =>
  stamp && new Date(stamp).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

const counter = (japanese, english) => (count) =>
  t(`${number(count)}${japanese}`, `${number(count)} ${english}${count === 1 ? "" : "s"}`);
export const posts = counter("記事", "post");
export const sources = counter("人", "source");
export const chains = counter("件", "chain");

const MONTHS = "January February March April May June July August September October November December".split(" ");

/** `index` is 0 for January. */
export const shortMonth = (index) => t(`${index + 1}月`, MONTHS[index].slice(0, 3));

/** `month` is YYYY-MM. */
export function monthName(month) {
  const [year, ordinal] = month.split("-").map(Number);
  if (!MONTHS[ordinal - 1]) return month; // It was typed into the address.
  return t(`${year}年${ordinal}月`, `${MONTHS[ordinal - 1]} ${year}`);
}
