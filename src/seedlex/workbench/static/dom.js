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
  element.replaceChildren(...children.flat(3).filter((child) => child));
  return element;
}

/** Draw again, and give the focus to the control that takes the place of the one that had it. */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  const nameOf = ({ dataset }) => dataset.focus ?? dataset.command;
  const area = focused.closest("nav, section, main");
  draw();
  if (focused.isConnected || !area) return;
  const heir = [...area.querySelectorAll("[data-focus], [data-command]")].find((other) => nameOf(other) === nameOf(focused));
  (heir ?? $(document.body.dataset.mode === "terms" ? "#list" : "#coding")).focus({ preventScroll: true });
}

/** A button that `keepingFocus` knows by `name`. */
export function button(name, properties, ...children) {
  const element = h("button", properties, ...children);
  element.dataset.focus = name;
  return element;
}

/** An element whose click runs the command `name`. */
export function control(name, tag, properties, ...children) {
  const element = h(tag, properties, ...children);
  element.dataset.command = name;
  return element;
}

export const command = (name, label, key, tone = "") => control(name, `button.${tone}`, {}, `${label} `, h("kbd", {}, key));

export function copyButton(text, name, label = "Copy") {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied"), () => banner(text));
  return button(`copy ${name}`, { className: "small", title: text, onclick: copy }, label);
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** By most of the words. A browser goes by the first letter, which in a tweet is often that of a user's name. */
export function direction(text) {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !/^@|^https?:/.test(word));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= Math.max(words.length, 1) ? "rtl" : "ltr";
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const quoted = (terms) => terms.slice(0, 4).map((term) => `“${term}”`).join(", ") + (terms.length > 4 ? ", …" : "");
export const bar = (share) => h("span.bar", {}, h("i", { style: `width:${100 * share}%` }));

const TONES = { accepted: "good", rejected: "bad" };

/** A row's verdict or, until it has one, what else there is to know of it. */
export function stateChip({ state, matches, withdrawn, new: isNew }) {
  if (state === "withdrawn" || (withdrawn && ["hint", "pruned"].includes(state))) return h("span.chip.warn", {}, "withdrawn");
  if (state !== "open") return h(`span.chip.${TONES[state] ?? ""}`, {}, state);
  return (isNew || !matches) && h("span.chip.new", {}, isNew ? "new" : "suggested");
}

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
