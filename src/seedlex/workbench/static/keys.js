// Every key, with the command that it runs. The help dialog is made from the same table.

import { $, fill, h } from "./dom.js";

const KEYS = [
  [{ A: "accept" }, "Accept"],
  [{ R: "reject" }, "Reject: never match here, and steer Grow away"],
  [{ D: "drop" }, "Drop: take it out, with no effect on other terms"],
  [{ M: "move" }, "Move to another category"],
  [{ "Shift+A": "acceptFamily", "Shift+R": "rejectFamily", "Shift+D": "dropFamily" }, "The same, with its unjudged inflections"],
  [{ C: "clear" }, "Clear the verdict"],
  [{ U: "undo", "Ctrl+Z": "undo" }, "Undo"],
  [{ J: "down", K: "up", "↓": "down", "↑": "up" }, "Next and previous term"],
  [{ "]": "nextCategory", "[": "previousCategory", "→": "nextCategory", "←": "previousCategory" }, "Next and previous category"],
  [{ F: "nextFilter" }, "Next filter"],
  [{ X: "select", "Shift+↓": "selectDown", "Shift+↑": "selectUp" }, "Select terms, to judge them at once"],
  [{ "Ctrl+A": "selectAll" }, "Select every term shown"],
  [{ "/": "search" }, "Search, and see what any word or wildcard matches"],
  [{ N: "add" }, "Add a new term"],
  [{ S: "spotCheck" }, "Spot check: judge a random sample"],
  [{ G: "grow" }, "Grow: learn again from the verdicts"],
  [{ Esc: "escape" }, "Clear the selection or the search"],
  [{ "?": "help" }, "This list"],
];
const COMMANDS = Object.assign({}, ...KEYS.map(([keys]) => keys));
const SHORT_NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const REPEATABLE = new Set(["down", "up", "selectDown", "selectUp"]);

/** The command for a key press. A held key repeats movement alone, never a verdict. */
export function commandFor(event) {
  if (event.altKey) return undefined;
  const key = SHORT_NAMES[event.key] ?? event.key.toUpperCase();
  const shifted = event.shiftKey && /^[A-Z↓↑]$/.test(key);
  const command = COMMANDS[`${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shifted ? "Shift+" : ""}${key}`];
  return event.repeat && !REPEATABLE.has(command) ? undefined : command;
}

export function showHelp() {
  fill($("#help dl"), KEYS.map(([keys, meaning]) => [
    h("dt", {}, Object.keys(keys).map((key) => [" ", h("kbd", {}, key)])),
    h("dd", {}, meaning),
  ]));
  $("#help").showModal();
}
