// Headings, sections, tables, tabs and paging.

import { here, param } from "../address.js";
import { h } from "../dom.js";
import { number, t } from "../language.js";

const PAGE = 20;

export const heading = (title, lead) => h("header.heading", h("h1", title), lead && h("p.lead", lead));

export const download = (href, of) =>
  h("a.csv", { href, download: true, "aria-label": t(`${of}を CSV で保存`, `Download as CSV: ${of}`) }, "CSV");

/** `csv` is the address of the section's data, and `hint` says how to read it. */
export const section = (title, { csv, hint }, ...contents) =>
  h("section.block", h("header", h("h2", title), csv && download(csv, title)), hint && h("p.hint", hint), contents);

export const columns = (...sections) => h("div.columns", sections);

/** Each fact is [name, value] or [name, value, remark]. */
export const facts = (...rows) =>
  h(
    "dl.facts",
    rows.map(([name, value, remark]) => h("div", h("dt", name), h("dd", value, remark && h("small", remark)))),
  );

/** Each column is [title, cell of a row] or [title, cell, kind]: "number", or "extra", a number that a phone leaves out. */
export const table = (fields, rows) =>
  h(
    "div.scrolls",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          fields.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            fields.map(([, cell, kind]) => h("td", { class: kind }, cell(row))),
          ),
        ),
      ),
    ),
  );

/** Links that set the parameter `name`. Each choice is [value, contents], and the value null is the default. */
export const tabs = (label, name, choices) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    choices.map(([value, contents]) =>
      h("a", { href: here({ [name]: value, page: null }), "aria-current": param(name) === value && "true" }, contents),
    ),
  );

const pageNumber = () => Math.max(1, parseInt(param("page")) || 1);

/** The API's parameters for the page that the address names. */
export const paging = () => ({ limit: PAGE, offset: (pageNumber() - 1) * PAGE });

export function pager(total) {
  const [page, last] = [pageNumber(), Math.max(1, Math.ceil(total / PAGE))];
  if (page === 1 && last === 1) return null;
  return h(
    "nav.pager",
    { "aria-label": t("ページ", "Pages") },
    page > 1 && h("a", { href: here({ page: Math.min(page - 1, last) }), rel: "prev" }, t("← 前へ", "← Previous")),
    h("span", `${number(page)} / ${number(last)}`),
    page < last && h("a", { href: here({ page: page + 1 }), rel: "next" }, t("次へ →", "Next →")),
  );
}
