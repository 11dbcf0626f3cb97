// Calls of the HTTP API. Questions are asked as of the month in the page's address.

import { asOf, withQuery } from "./address.js";

/** `status` is HTTP's, or 0 when the server did not answer. */
export class Problem extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const url = (name, params) => withQuery(`/api/${name}`, { as_of: asOf(), ...params });

export const get = (name, params = {}) => request(url(name, params));
export const csvUrl = (name, params = {}) => url(name, { ...params, format: "csv" });

export const addLabel = (label) =>
  request("/api/labels", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(label),
  });
export const undoLabel = ({ first, then, kind }) =>
  request(withQuery("/api/labels", { first, then, kind }), { method: "DELETE" });
export const signIn = (token) =>
  request("/api/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });

async function request(address, options) {
  const reply = await fetch(address, options).catch((error) => {
    throw new Problem(0, error.message);
  });
  if (reply.ok) return reply.status === 204 ? null : reply.json();
  if (reply.status === 401) dispatchEvent(new Event("locked"));
  const { error } = await reply.json().catch(() => ({ error: `HTTP ${reply.status}` }));
  throw new Problem(reply.status, error);
}
