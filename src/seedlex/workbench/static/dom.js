// Small builders. Strings only ever become text nodes, so nothing from a corpus is read as markup.

export const $ = (selector) => document.querySelector(selector);

/** An element such as `h("span.chip.good", {title}, "text")`. Children that are null or false are left out. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const quoted = (terms) => terms.slice(0, 4).map((term) => `“${term}”`).join(", ") + (terms.length > 4 ? ", …" : "");
export const bar = (share) => h("span.bar", {}, h("i", { style: `width:${100 * share}%` }));

const TONES = { accepted: "good", rejected: "bad" };
export const stateChip = (state) => state !== "open" && h(`span.chip.${TONES[state] ?? ""}`, {}, state);

let toastTimer;
export function toast(message, seconds = 3) {
  Object.assign($("#toast"), { textContent: message, hidden: !message });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), 1000 * seconds);
}

export function banner(message) {
  $("#banner span").textContent = message;
  $("#banner").hidden = !message;
}
