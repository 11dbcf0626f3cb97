// Addresses. All of a view's state is in its URL, and the language and the month follow from link to link.

import { chosen } from "./language.js";

export const param = (name) => new URLSearchParams(location.search).get(name) || null;

/** The month that the reader has gone back to, as YYYY-MM. */
export const asOf = () =>
  param("as_of")?.replace(/^(\d{4})[-/](\d\d?)$/, (_, year, month) => `${year}-${month.padStart(2, "0")}`) ?? null;

export function withQuery(path, params) {
  const query = String(
    new URLSearchParams(Object.entries(params).filter(([, value]) => value != null && value !== "")),
  );
  return query ? `${path}?${query}` : path;
}

export const to = (path, params = {}) => withQuery(path, { as_of: asOf(), ...params, lang: chosen });

/** This view's address, with some parameters changed. Null removes one. */
export const here = (changes) =>
  withQuery(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });

/** Show another view. */
export function go(address) {
  history.replaceState({ scroll: scrollY }, "");
  history.pushState(null, "", address);
  dispatchEvent(new Event("visit"));
}

/** Change the address of the view that is showing, without building it again. */
export function amend(changes) {
  history.replaceState(null, "", here(changes));
  dispatchEvent(new Event("amend"));
}
