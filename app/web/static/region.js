// A part of a page that loads itself, and loads again when the store changes.

import { h, nodes } from "./dom.js";
import { news } from "./live.js";
import { failure, loading } from "./parts/states.js";

// Between loads a region rests at least this long, and longer after a slow one, so that open pages cannot swamp the server.
const REST_MILLISECONDS = 500;
const REST_PER_LOAD = 3;
const PAIRS = ".pair, .slips a";
const FOCUSABLE = "a, button, summary, [tabindex]";

/** One visit to a page. `signal` aborts when the reader leaves it. */
export class View {
  #left = new AbortController();
  #firstLoads = [];
  signal = this.#left.signal;

  leave() {
    this.#left.abort();
  }

  loaded() {
    return Promise.all(this.#firstLoads);
  }

  /** `draw` gives the contents, and `follows` is "lists" or "posts". The element can `reload` now, or `follow` once rested. */
  region(draw, follows = "lists") {
    const region = new Region(draw, this.signal);
    news.addEventListener(follows, () => region.follow(), { signal: this.signal });
    this.#firstLoads.push(region.load());
    return Object.assign(region.element, { reload: () => region.load({ asked: true }), follow: () => region.follow() });
  }
}

class Region {
  element = h("div.region", { "aria-busy": "true" }, loading());
  #draw;
  #signal;
  #busy = false;
  #next = null;
  #timer = null;
  #rested = 0;
  #shown = null;

  constructor(draw, signal) {
    this.#draw = draw;
    this.#signal = signal;
  }

  follow() {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      this.load();
    }, this.#rested - performance.now());
  }

  /** One request at a time: whatever is wanted meanwhile becomes one more load. */
  async load({ asked = false } = {}) {
    if (this.#signal.aborted) return;
    if (asked) this.element.setAttribute("aria-busy", "true");
    if (this.#busy) {
      this.#next = { asked: asked || this.#next?.asked };
      return;
    }
    const started = performance.now();
    this.#busy = true;
    try {
      this.#show(await this.#draw(), !asked);
    } catch (error) {
      if (error.status === undefined) reportError(error);
      // During an outage, what is on the page is better than a message.
      if (asked || !this.#shown || ![0, 503].includes(error.status)) this.#show(failure(error));
    }
    const [next, now] = [this.#next, performance.now()];
    this.#busy = false;
    this.#next = null;
    this.#rested = now + Math.max(REST_MILLISECONDS, REST_PER_LOAD * (now - started));
    if (next?.asked) return this.load(next);
    this.element.setAttribute("aria-busy", "false");
    if (next) this.follow();
  }

  /** The reader's focus and open folds survive, and contents that have not changed are left alone. */
  #show(contents, markNews = false) {
    const fresh = h("div", nodes(contents));
    if (this.#shown?.isEqualNode(fresh)) return;
    this.#shown = fresh.cloneNode(true);
    const all = (selector) => [...this.element.querySelectorAll(selector)];
    const focused = document.activeElement;
    const place = all(FOCUSABLE).indexOf(focused);
    const open = all("details").map((fold) => fold.open);
    const known = new Set(all(PAIRS).map((link) => link.href));
    this.element.replaceChildren(...fresh.childNodes);
    if (markNews && known.size) for (const link of all(PAIRS)) link.classList.toggle("fresh", !known.has(link.href));
    all("details").forEach((fold, index) => (fold.open = open[index] ?? false));
    if (place < 0) return;
    const same = focused.href && all("a").find((link) => link.href === focused.href);
    (same || all(FOCUSABLE)[place])?.focus({ preventScroll: true });
  }
}
