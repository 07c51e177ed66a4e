// A dialog that asks for one of some names, or a new one, from the keyboard or the mouse.

import { $, fill, h } from "./dom.js";
import { categoryNames } from "./store.js";

/** Call `chosen` with the answer, unless the dialog is dismissed. Enter takes the first name that fits what is typed. */
export function pick({ title, names, suggested, otherwise, prefersTyped = false }, chosen) {
  const dialog = $("#picker");
  const input = dialog.querySelector("input");
  let options = names;
  // One key must not make a person somebody else.
  let cursor = prefersTyped ? -1 : Math.max(names.indexOf(suggested), 0);

  const choose = (name) => {
    dialog.close();
    chosen(name);
  };
  const draw = () => {
    fill(dialog.querySelector("div"), options.map((name, index) =>
      h("button", { tabIndex: -1, ariaCurrent: index === cursor, onclick: () => choose(name) },
        name, !names.includes(name) && h("span.muted", {}, ` (${otherwise})`))));
    dialog.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  };
  input.oninput = () => {
    const typed = input.value.trim();
    const position = (name) => name.toLowerCase().indexOf(typed.toLowerCase());
    options = names.filter((name) => position(name) >= 0);
    if (typed) options.sort((a, b) => position(a) - position(b) || a.length - b.length);
    if (typed && options[0]?.toLowerCase() !== typed.toLowerCase()) options[prefersTyped ? "unshift" : "push"](typed);
    cursor = 0;
    draw();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (step === 0) return void (options[cursor] && choose(options[cursor]));
    cursor = (cursor + step + options.length) % options.length || 0;
    draw();
  };
  dialog.querySelector("h2").textContent = input.ariaLabel = title;
  input.value = "";
  dialog.showModal();
  draw();
}

export function pickCategory(title, suggested, chosen) {
  pick({ title, names: categoryNames(), suggested, otherwise: "new category" }, chosen);
}
