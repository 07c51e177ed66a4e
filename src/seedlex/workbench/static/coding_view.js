// Drawing the view for coding texts.

import { identity } from "./api.js";
import { $, command, control, copyButton, counted, direction, fill, h, number } from "./dom.js";
import { categoryNames, coding, keyOf, lexicon, offeredQueues } from "./store.js";

const QUEUES = {
  train: ["Least sure", "The lexicon is least sure of these. Grow learns from your codes, so grow after every 20 or so."],
  test: ["Random sample", "Every coder gets these in the same random order, to measure the lexicon. Grow never sees them."],
  model: ["Check the model", "The model coded these, and its codes are hidden. Yours take their place in Grow."],
  own: ["My codes", "Open a text to change its code."],
  disputed: ["Disagreements", "Your texts that another coder or the model coded differently. A settled code outranks all others."],
};
const FIGURES = { precision: "Precision", recall: "Recall", f1: "F1", kappa: "κ" };

const said = (labels) => (labels ? labels.join(", ") || "none of them" : "skipped");
const decimal = (value) => (value === null ? "–" : value.toFixed(2).replace("-0.00", "0.00"));

function passage({ parts, before, following }) {
  const marked = parts.map(({ text, categories }) =>
    categories.length ? h("mark", { title: categories.join(", ") }, text, h("small", {}, categories.join(", "))) : text);
  const dir = direction(parts.map(({ text }) => text).join(""));
  return h("p", { dir }, h("span.context", {}, before), marked, h("span.context", {}, following));
}

function listed({ queue, list }) {
  const rows = queue === "own" ? list : list.filter(({ disputed }) => disputed);
  if (!rows.length) return h("p.muted", {}, queue === "own" ? "You have coded no text yet." : "There are no disagreements.");
  const state = ({ labels, settled }) => (queue === "own" ? said(labels) : settled ? "settled" : "to settle");
  return rows.map((row) =>
    control(`open ${row.id}`, "button.listed", {}, h("bdi", {}, row.text), h("span.chip", {}, state(row))));
}

function content() {
  const { text, list, facts } = coding;
  if (text) return passage(text);
  return list ? listed(coding) : h("p.muted", {}, facts ? "No text is left in this queue." : "Reading the texts…");
}

function choice(name, place) {
  const key = keyOf(place + 1);
  const box = control(`toggle ${place}`, "input", { type: "checkbox", checked: coding.ticked.has(name) });
  const isPending = coding.digit && key.startsWith(coding.digit);
  return h("label", {}, box, h("bdi", {}, name), h(isPending ? "kbd.pending" : "kbd", {}, key));
}

function actions({ text, queue }) {
  const settles = queue === "disputed";
  return [
    command("save", settles ? "Settle" : "Save", "↵", "primary"),
    command("none", "None of them", keyOf(0)),
    command("skip", text.labels ? "Leave as it is" : "Skip", "S"),
    !settles && command("back", "Back", "U"),
  ];
}

function codes({ text, queue }) {
  if (queue !== "disputed") return text.labels && h("p.caution", {}, `You coded this as ${said(text.labels)}.`);
  return h("dl", {}, text.codes.map(({ coder, is_model: isModel, labels }) =>
    [h("dt", {}, h("bdi", {}, coder ?? "(no name)"), isModel && " (model)"), h("dd", {}, said(labels))]));
}

function table(heads, rows) {
  return h("table", {},
    h("tr", {}, heads.map((head, place) => h(place ? "th.number" : "th", {}, head))),
    rows.map((cells) => h("tr", {}, cells.map((cell, place) => h(place ? "td.number" : "td", {}, cell)))));
}

function needed({ margin, needed: byCategory, skipped }) {
  const known = Object.entries(byCategory).filter(([, more]) => more !== null).sort((a, b) => b[1] - a[1]);
  const rare = Object.keys(byCategory).filter((name) => byCategory[name] === null);
  const aim = `To know each F1 to within ±${margin}`;
  let text = `${aim} takes some hundreds of codes. The number follows once a category has a few.`;
  if (known.length) {
    const [name, more] = known[0];
    text = more ? `${aim}, code about ${number(more)} more. That is for ${name}, which takes most.` : `F1 is known to within ±${margin}.`;
    if (rare.length) text += ` Too few so far to tell for ${rare.length > 3 ? counted(rare.length, "category", "categories") : rare.join(", ")}.`;
  }
  return h("p.muted", { id: "needed" }, text, skipped > 0 && ` ${counted(skipped, "text")} skipped.`);
}

function score({ agreement, rule, command: typed }) {
  const figure = ([value, low, high]) => [h("b", {}, decimal(value)), value !== null && h("small.muted", {}, `${decimal(low)}–${decimal(high)}`)];
  const rows = agreement.map((row) =>
    [[h("bdi", {}, row.category), h("small.muted", {}, row.verdict)], ...Object.keys(FIGURES).map((name) => figure(row[name]))]);
  if (!rows.length) return h("p.muted", {}, "There is no score until the sample has texts both in and outside a category.");
  return [
    table(["Category", ...Object.values(FIGURES)], rows),
    h("p.muted", {}, `${rule} These are the figures of evaluate, with 95% intervals.`),
    h("div.line", {}, h("a.button", { href: lexicon.report, target: "_blank", rel: "noreferrer" }, "Open the report"), copyButton(typed, "command", "Copy its command")),
  ];
}

function betweenCoders({ coders }) {
  if (!coders.length) return null;
  const heads = coders.map(({ between, texts }) => `${between}, ${counted(texts, "text")}`);
  return [
    h("h3", {}, "Agreement, as Krippendorff's alpha"),
    table(["Category", ...heads], categoryNames().map((name) => [name, ...coders.map(({ alphas }) => decimal(alphas[name] ?? null))])),
  ];
}

function figures({ queue, figures: found, reveal }) {
  if (!found) return null;
  if (queue !== "test") return ["disputed", "model"].includes(queue) && betweenCoders(found);
  const toggle = control("reveal", "button.small", {}, reveal ? "Hide the lexicon's marks and score" : "Show the lexicon's marks and score");
  return [needed(found), h("div.line", {}, toggle), reveal && score(found)];
}

export function drawCoding() {
  const { queue, text, facts } = coding;
  const tab = (name) => control(`queue ${name}`, "button", { ariaPressed: name === queue },
    `${QUEUES[name][0]} `, facts && name in facts.coded && h("span.muted", {}, number(facts.coded[name])));
  const who = identity.coder === null ? "Give your name" : `Coding as ${identity.coder || "(no name)"}`;
  fill($("#queues"), offeredQueues().map(tab), control("name", "button.who", {}, h("bdi", {}, who)));
  $("#about").textContent = QUEUES[queue][1];
  fill($("#text"), content());
  fill($("#actions"), text && actions(coding));
  fill($("#choices"), text && categoryNames().map(choice));
  fill($("#given"), text && codes(coding));
  fill($("#definitions"), text && lexicon.categories.map(({ name, definition }) =>
    definition && [h("dt", {}, h("bdi", {}, name)), h("dd", { dir: "auto" }, definition)]));
  fill($("#agreement"), figures(coding));
}
