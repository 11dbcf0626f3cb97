// Building elements. A string always becomes text, never markup.

export const h = (spec, ...contents) => build(spec, contents, (tag) => document.createElement(tag));
export const svg = (spec, ...contents) =>
  build(spec, contents, (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Japanese text, in a page of either language. */
export const ja = (text) => h("span", { lang: "ja" }, text);

/** Children may be nested in arrays, and those that are null, undefined or false are left out. */
export const nodes = (...children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** `spec` is "tag.class.class". An object among the contents holds attributes, `on…` listeners and `--…` properties. */
function build(spec, contents, create) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag);
  element.classList.add(...classes);
  for (const content of nodes(contents)) {
    if (content.constructor !== Object) element.append(content);
    else for (const [name, value] of Object.entries(content)) set(element, name, value);
  }
  return element;
}

function set(element, name, value) {
  if (value == null || value === false) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (name.startsWith("--")) element.style.setProperty(name, value);
  else element.setAttribute(name, value === true ? "" : value);
}

/** Whether a key press is a shortcut, and not typing or one of the browser's own. */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, select, textarea"));
