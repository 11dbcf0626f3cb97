// A slider over the months that hold posts. Its right end is the present.

import { asOf } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { monthName, t } from "../language.js";
import { news } from "../live.js";

// An arrow key fires a change for every month that it passes.
const SETTLE_MILLISECONDS = 250;

/** `onChoice` is given a month, or null for the present. */
export function monthSlider(view, onChoice) {
  let [months, choice, timer] = [[], asOf(), null];
  const input = h("input", { type: "range", min: 0, max: 0, disabled: true, "aria-label": t("月", "Month") });
  const [output, first] = [h("output"), h("span")];

  const show = () => {
    const month = choice ?? months.at(-1);
    output.textContent = input.ariaValueText = month ? monthName(month) : "";
  };
  const choose = (place) => {
    input.value = place;
    choice = input.value === input.max ? null : months[input.value];
    show();
  };
  const settle = () => {
    clearTimeout(timer);
    timer = setTimeout(() => view.signal.aborted || onChoice(choice), SETTLE_MILLISECONDS);
  };
  const step = (by, label, sign) => {
    const onclick = () => {
      choose(input.valueAsNumber + by);
      settle();
    };
    return h("button", { onclick, "aria-label": label }, sign);
  };
  const load = async () => {
    const status = await get("status").catch(() => null); // The regions below say what went wrong.
    if (!status?.posts) return;
    months = Object.keys(status.months).filter((month) => month <= status.current_month);
    Object.assign(input, { max: months.length - 1, disabled: false });
    input.value = choice ? months.findLastIndex((month) => month <= choice) : input.max;
    first.textContent = monthName(months[0]);
    show();
  };

  input.addEventListener("input", () => choose(input.value));
  input.addEventListener("change", settle);
  news.addEventListener("lists", load, { signal: view.signal });
  load();
  return h(
    "div.slider",
    output,
    step(-1, t("前の月", "Previous month"), "‹"),
    h("div", input, h("small", first, h("span", t("最新", "Now")))),
    step(1, t("次の月", "Next month"), "›"),
  );
}
