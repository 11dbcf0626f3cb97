// Shows the page that the address names. A page is a function from a View to its title and contents.

import { go, param } from "./address.js";
import { nodes } from "./dom.js";
import { setUpFrame, showAddress } from "./frame.js";
import { listen } from "./live.js";
import almanac from "./pages/almanac.js";
import cause from "./pages/cause.js";
import causes from "./pages/causes.js";
import chain from "./pages/chain.js";
import chains from "./pages/chains.js";
import drift from "./pages/drift.js";
import event from "./pages/event.js";
import health from "./pages/health.js";
import label from "./pages/label.js";
import search from "./pages/search.js";
import signIn from "./pages/sign-in.js";
import { incomplete } from "./parts/states.js";
import { View } from "./region.js";

const PAGES = { "": almanac, chains, search, event, chain, causes, cause, drift, label, health };
const NEEDED = { event: ["text"], chain: ["first", "then"], cause: ["cause", "effect"] };
const main = document.getElementById("main");
let view, shown;

function pageNamed() {
  const name = location.pathname.slice(1);
  return (NEEDED[name] ?? []).every(param) ? PAGES[name] : () => ({ contents: incomplete() });
}

function show(page) {
  view?.leave();
  [view, shown] = [new View(), { page, address: location.pathname + location.search }];
  const { title, contents } = page(view);
  document.title = nodes(title, "歳時記 saijiki").join(" · ");
  main.replaceChildren(...nodes(contents));
  showAddress();
}

async function visit() {
  const scroll = history.state?.scroll;
  show(pageNamed());
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  const visited = view;
  await visited.loaded();
  if (scroll && view === visited) scrollTo(0, scroll);
}

function followLink(click) {
  const link = click.target.closest("a[href]");
  if (!link || click.button || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey) return;
  const isPage = link.origin === location.origin && Object.hasOwn(PAGES, link.pathname.slice(1));
  if (!isPage || link.hash || link.hreflang || link.target) return;
  click.preventDefault();
  go(link.href);
}

history.scrollRestoration = "manual";
addEventListener("click", followLink);
addEventListener("visit", visit);
addEventListener("amend", () => (shown.address = location.pathname + location.search));
addEventListener("popstate", () => shown.address === location.pathname + location.search || visit());
addEventListener("locked", () => shown.page === signIn || show(signIn));
setUpFrame();
show(pageNamed());
listen();
