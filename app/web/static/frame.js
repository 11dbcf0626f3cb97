// What stands around every page: the masthead, the banners and the footer.

import { asOf, go, here, param, to } from "./address.js";
import { h, isShortcut } from "./dom.js";
import { language, monthName, number, posts, t } from "./language.js";
import { news, pulse } from "./live.js";
import { OUTAGES } from "./parts/states.js";

const SECTIONS = { "/chain": "/chains", "/event": "/chains", "/cause": "/causes" };
// The first has its slider, and the others are always about the present.
const WITHOUT_BANNER = ["/drift", "/label", "/health"];
const byId = (id) => document.getElementById(id);

export function setUpFrame() {
  document.documentElement.lang = language;
  if (language === "en")
    for (const element of document.querySelectorAll("[data-en]")) element.textContent = element.dataset.en;
  const other = t("en", "ja");
  Object.assign(byId("language"), { textContent: t("English", "日本語"), lang: other, hreflang: other });
  Object.assign(byId("q"), {
    placeholder: t("検索：雪", "Search: 雪"),
    ariaLabel: t("検索", "Search"),
  });
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    go(to("/search", { q: byId("q").value.trim() }));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || !isShortcut(event)) return;
    event.preventDefault();
    byId("q").select();
  });
  addEventListener("amend", showAddress);
  news.addEventListener("link", showLink);
}

export function showAddress() {
  const section = SECTIONS[location.pathname] ?? location.pathname;
  for (const link of document.querySelectorAll("[data-page]")) {
    link.href = to(link.dataset.page);
    link.ariaCurrent = link.matches("nav a") && link.dataset.page === section ? "page" : null;
  }
  byId("language").href = here({ lang: t("en", "ja") });
  byId("q").value = location.pathname === "/search" ? (param("q") ?? "") : "";
  byId("past").hidden = !asOf() || WITHOUT_BANNER.includes(location.pathname);
  if (!asOf()) return;
  byId("past").replaceChildren(
    t(`${monthName(asOf())}までの記事で見ています。`, `You are looking at the posts up to ${monthName(asOf())}. `),
    h("a", { href: here({ as_of: null }) }, t("最新に戻る", "Back to the present")),
  );
}

function showLink() {
  const outage = OUTAGES[pulse.link];
  byId("offline").hidden = !outage;
  if (outage && byId("offline").textContent !== outage) byId("offline").textContent = outage;
  const rate = number(pulse.posts_per_second, 1);
  const arriving = pulse.posts_per_second ? t(`（毎秒${rate}件）`, `, ${rate} a second`) : "";
  byId("pulse").dataset.link = pulse.link;
  byId("pulse").textContent = outage
    ? t("切断中", "Disconnected")
    : t("接続中 ", "Live: ") + posts(pulse.posts) + arriving;
}
