// The view for coding texts: one at a time, from the texts that teach the most or from a random sample.

import { request } from "./api.js";
import { $, banner, command, copyButton, direction, fill, h, number, percent, toast } from "./dom.js";
import { outbox } from "./saving.js";
import { after, lexicon, view } from "./store.js";
import { draw } from "./views.js";

const QUEUES = {
  train: {
    label: "Least sure",
    about: "The lexicon is least sure of these. Grow learns from your codes, so grow after every 20 or so.",
  },
  test: {
    label: "Random sample",
    about: "These are drawn at random, to measure the lexicon. Grow never sees them. Code them in order, without skipping.",
  },
};
const FIGURES = { precision: "Precision", recall: "Recall", f1: "F1" };

/** `text` is the one in view, and `done` holds those coded or skipped before it, for going back. */
const coding = { queue: "train", text: null, ticked: new Set(), done: [], facts: null, asked: null, revision: null };

const names = () => lexicon.categories.map(({ name }) => name);

function present(text, ticked) {
  Object.assign(coding, { text, ticked: new Set(ticked) });
  draw();
  $("#text").scrollTop = 0;
}

/** Get the queue's figures and, unless the text in view is to `stay`, its next text. */
async function fetchNext({ stay = false } = {}) {
  const { queue } = coding;
  const skipped = coding.done.filter(({ labels }) => !labels).map(({ text }) => text.id);
  const { text, ...facts } = await request("texts", { queue, category: view.category, skipped });
  if (queue !== coding.queue) return;
  coding.facts = facts;
  if (stay) draw();
  else present(text, []);
}

/** Show the first text of the queue that is now chosen. A change to the lexicon leaves the text in view alone. */
export async function nextText() {
  const asked = JSON.stringify([coding.queue, view.category]);
  if (asked === coding.asked && lexicon.revision === coding.revision) return;
  const stays = asked === coding.asked || coding.ticked.size > 0;
  Object.assign(coding, { asked, revision: lexicon.revision });
  await fetchNext({ stay: stays && coding.text !== null }).catch(({ message }) => banner(message));
}

/** Resolves once the code is saved and `then` has run, so that no key falls on a text before it is shown. */
function send({ text, queue }, labels, then) {
  outbox.send(async () => {
    lexicon.unsaved = (await request("code", { id: text.id, queue, labels })).unsaved;
    await then();
  });
  return outbox.settled();
}

function save(labels) {
  if (!coding.text) return;
  const entry = { text: coding.text, queue: coding.queue, labels };
  return send(entry, labels, () => {
    coding.done.push(entry);
    toast(`Coded as ${labels.join(", ") || "none of them"}`);
    return fetchNext();
  });
}

function back() {
  const entry = coding.done.at(-1);
  if (!entry) return toast("Nothing to go back to");
  return send(entry, null, () => {
    coding.queue = coding.done.pop().queue;
    present(entry.text, entry.labels ?? []);
    return fetchNext({ stay: true });
  });
}

function toggle(name) {
  if (name !== undefined && !coding.ticked.delete(name)) coding.ticked.add(name);
  draw();
}

function switchQueue(queue) {
  if (queue === coding.queue) return;
  Object.assign(coding, { queue, text: null, facts: null, ticked: new Set(), asked: null });
  draw();
  return nextText();
}

export const codingCommands = {
  toggle(place) {
    $("#coding").focus({ preventScroll: true }); // Enter is to save now, not to press the last button again.
    if (coding.text) toggle(names()[place]);
  },
  save: () => (coding.ticked.size ? save(names().filter((name) => coding.ticked.has(name))) : toast("Tick a category, or press 0 for none of them")),
  none: () => save([]),
  skip() {
    if (!coding.text) return;
    coding.done.push({ text: coding.text, queue: coding.queue, labels: null });
    return fetchNext().catch(({ message }) => banner(message));
  },
  back,
  queue: switchQueue,
  otherQueue: () => switchQueue(after(Object.keys(QUEUES), coding.queue, 1)),
};

function passage({ parts, before, following }) {
  const marked = parts.map(({ text, categories }) =>
    categories.length ? h("mark", { title: categories.join(", ") }, text, h("small", {}, categories.join(", "))) : text);
  const dir = direction(parts.map(({ text }) => text).join(""));
  return h("p", { dir }, h("span.context", {}, before), marked, h("span.context", {}, following));
}

function choice(name, place) {
  const box = h("input", { type: "checkbox", checked: coding.ticked.has(name), onchange: () => toggle(name) });
  box.dataset.focus = `code ${name}`;
  return h("label", {}, box, h("bdi", {}, name), place < 9 && h("kbd", {}, String(place + 1)));
}

function figure({ value, low, high }) {
  if (value === null) return h("td.number.muted", {}, "–");
  return h("td.number", {}, h("b", {}, percent(value)), h("small.muted", {}, ` ${percent(low)} to ${percent(high)}`));
}

function agreement({ agreement: rows, statement }) {
  if (!rows.length) return null;
  const heads = ["Category", "Coded", ...Object.values(FIGURES)];
  return [
    h("table", {},
      h("tr", {}, heads.map((head, place) => h(place ? "th.number" : "th", {}, head))),
      rows.map((row) => h("tr", {}, h("td", {}, row.category), h("td.number", {}, number(row.coded)), Object.keys(FIGURES).map((name) => figure(row[name]))))),
    h("div.line", {}, h("span.muted", {}, "How classify agrees with your codes, with 95% intervals: Wilson's, and for F1 a Bayesian bootstrap's."), copyButton(statement, "agreement")),
  ];
}

export function drawCoding() {
  const { queue, text, facts } = coding;
  fill($("#queues"), Object.entries(QUEUES).map(([name, { label }]) => {
    const button = h("button", { ariaPressed: name === queue }, `${label} `, h("span.muted", {}, facts && `${number(facts.coded[name])} coded`));
    button.dataset.command = `queue ${name}`;
    return button;
  }));
  $("#about").textContent = QUEUES[queue].about;
  fill($("#text"), text ? passage(text) : h("p.muted", {}, facts ? "No text is left in this queue." : "Reading the texts…"));
  fill($("#choices"), text && names().map(choice));
  fill($("#definitions"), text && lexicon.categories.map(({ name, definition }) =>
    definition && [h("dt", {}, h("bdi", {}, name)), h("dd", { dir: "auto" }, definition)]));
  fill($("#actions"),
    text && [command("save", "Save", "↵", "primary"), command("none", "None of them", "0"), command("skip", "Skip", "S")],
    coding.done.length > 0 && command("back", "Back", "U"),
    facts && h("span.muted", {}, `Codes go to ${facts.file}`));
  fill($("#agreement"), facts && queue === "test" && agreement(facts));
}
