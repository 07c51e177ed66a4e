// Every key, with the command that it runs. The help dialog is made from the same tables.

import { $, fill, h } from "./dom.js";

const DIGITS = Object.fromEntries([..."0123456789"].map((digit) => [digit, `digit ${digit}`]));
const SHARED = [
  [{ "]": "nextCategory", "[": "previousCategory", "→": "nextCategory", "←": "previousCategory" }, "Next and previous category"],
  [{ G: "grow" }, "Grow the chosen category from your verdicts and codes"],
  [{ T: "otherView" }, "Switch between terms and texts"],
  [{ "?": "help" }, "This list"],
];
const KEYS = {
  terms: [
    [{ A: "accept" }, "Accept: it matches, and Grow looks for more like it"],
    [{ R: "reject" }, "Reject: never match here, and steer Grow away"],
    [{ D: "drop" }, "Drop: take it out, with no effect on other terms"],
    [{ M: "move" }, "Move to another category"],
    [{ "Shift+A": "acceptFamily", "Shift+R": "rejectFamily", "Shift+D": "dropFamily" }, "The same, with its unjudged inflections"],
    [{ C: "clear" }, "Clear the verdict"],
    [{ U: "undo", "Ctrl+Z": "undo" }, "Undo"],
    [{ J: "down", K: "up", "↓": "down", "↑": "up" }, "Next and previous term"],
    [{ F: "nextFilter" }, "Next filter"],
    [{ X: "select", "Shift+↓": "selectDown", "Shift+↑": "selectUp" }, "Select terms, to judge them at once"],
    [{ "Ctrl+A": "selectAll" }, "Select every term that fits the filter"],
    [{ "/": "search" }, "Search, and see what any word or wildcard matches"],
    [{ N: "add" }, "Add a new term"],
    [{ S: "spotCheck" }, "Spot check: judge a random sample"],
    [{ Esc: "escape" }, "Clear the selection or the search"],
    ...SHARED,
  ],
  texts: [
    [DIGITS, "Tick or untick the category with this number. From ten categories on, numbers have two digits. 0 or 00 is none of them, and goes on"],
    [{ "↵": "save" }, "Save the ticked categories, and go on"],
    [{ S: "skip" }, "Skip this text"],
    [{ U: "back" }, "Open the text before this one. Its code stays until you save another"],
    [{ "Ctrl+Z": "undoOrBack" }, "Undo a Grow, or else the same"],
    [{ J: "down", K: "up", "↓": "down", "↑": "up" }, "Scroll the text"],
    [{ Space: "pageDown", PgDn: "pageDown", PgUp: "pageUp" }, "Scroll it by a page"],
    [{ F: "otherQueue" }, "Next queue or list"],
    ...SHARED,
  ],
};
const SHORT_NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", Enter: "↵", " ": "Space", PageDown: "PgDn", PageUp: "PgUp" };
const MARKS_BY_PLACE = { BracketLeft: "[", BracketRight: "]", Slash: "/" };
const REPEATABLE = new Set(["down", "up", "selectDown", "selectUp", "pageDown", "pageUp"]);

/** What a press may mean, likeliest first. Where a layout has no Latin letters, a key goes by its place. */
function namesOf({ key, code, shiftKey }) {
  const typed = SHORT_NAMES[key] ?? key.toUpperCase();
  if (SHORT_NAMES[key] || /^[A-Z]$/.test(typed)) return [typed];
  if (/^(Digit|Numpad)\d$/.test(code) && !shiftKey) return [code.at(-1)];
  const isForeign = /[^\0-\x7f]/.test(key);
  if (code.startsWith("Key") && (isForeign || shiftKey)) return [code.at(-1), typed];
  if (isForeign && code === "Slash" && shiftKey) return ["?"];
  return [isForeign ? MARKS_BY_PLACE[code] : typed];
}

/** The command for a key press. A held key repeats movement alone, never a verdict. */
export function commandFor(event, mode) {
  if (event.altKey) return undefined;
  const commands = Object.assign({}, ...KEYS[mode].map(([keys]) => keys));
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const shift = (name) => (event.shiftKey && /^[A-Z↓↑]$/.test(name) ? "Shift+" : "");
  const command = namesOf(event).map((name) => commands[`${control}${shift(name)}${name}`]).find(Boolean);
  return event.repeat && !REPEATABLE.has(command) ? undefined : command;
}

export function showHelp() {
  fill($("#help dl"), KEYS[document.body.dataset.mode].map(([keys, meaning]) => [
    h("dt", {}, (keys === DIGITS ? ["0 to 9"] : Object.keys(keys)).map((key) => [" ", h("kbd", {}, key)])),
    h("dd", {}, meaning),
  ]));
  $("#help").showModal();
}
