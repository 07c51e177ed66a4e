// The right-hand pane: the term under the cursor, a selection, or whatever was typed.

import { request } from "./api.js";
import { $, counted, fill, h, number, percent, quoted, stateChip } from "./dom.js";
import { current, family, fold, hiddenBy, rowsWhere, view } from "./store.js";

const PAGE = 8;
const known = new Map();
let drawn = null;

function usesOf(term) {
  if (!known.has(term)) {
    const answer = request("uses", { term });
    known.set(term, answer);
    answer.catch(() => known.delete(term));
  }
  return known.get(term);
}

function command(name, label, key, tone = "", title = "") {
  const button = h(`button.${tone}`, { title }, `${label} `, h("kbd", {}, key));
  button.dataset.command = name;
  return button;
}

const verdicts = () => h("div.line", {},
  command("accept", "Accept", "A", "good", "It belongs here, and Grow looks for more like it"),
  command("reject", "Reject", "R", "bad", "It is wrong here: it never matches, and Grow steers away from it"),
  command("drop", "Drop", "D", "", "Take it out, with no effect on any other term"),
  command("move", "Move", "M", "", "It belongs in another category"));

function shieldCaution(rows) {
  const inside = hiddenBy(rows);
  if (!inside.length) return null;
  const done = rows.every((row) => row.state === "rejected");
  return h("p.caution", {},
    `${done ? "This rejection" : "Rejecting"} also hides ${quoted(inside)} inside ${rows.length > 1 ? "these phrases" : "this phrase"}. `,
    "To take out the phrase alone, ", h("b", {}, "Drop"), " it.");
}

function termSummary(row) {
  const fact = (label, value) => h("span", {}, `${label} `, h("b", {}, value));
  const forms = view.sampling ? [] : family(row).filter((other) => other !== row);
  return [
    h("div.line", {}, h("h2", { dir: "auto" }, row.term), h("span.chip", {}, row.category ?? "every category"), stateChip(row.state)),
    h("p.facts", {},
      fact("Count", number(row.count)),
      !view.sampling && row.confidence !== null && fact("Confidence", row.confidence.toFixed(2)),
      !view.sampling && row.weight !== null && fact("Weight", row.weight.toFixed(2))),
    verdicts(),
    !view.sampling && row.evidence && h("p.evidence", {}, `Evidence: ${row.evidence}`),
    forms.length > 0 && h("div.line", {}, h("span.muted", {}, `With ${quoted(forms.map(({ term }) => term))}:`),
      command("acceptFamily", "Accept all", "⇧A"), command("rejectFamily", "Reject all", "⇧R")),
    shieldCaution([row]),
  ];
}

function selectionSummary(rows) {
  return [
    h("h2", {}, `${counted(rows.length, "term")} selected`),
    h("p.muted", {}, quoted(rows.map(({ term }) => term))),
    verdicts(),
    shieldCaution(rows),
  ];
}

function typedSummary(term) {
  const entries = rowsWhere((row) => row.key === fold(term));
  return [
    h("h2", { dir: "auto" }, term),
    h("div.line", {}, h("span.muted", {}, entries.length ? "In the lexicon:" : "Not an entry of the lexicon."),
      entries.map((row) => [h("span.chip", {}, row.category ?? "every category"), stateChip(row.state)])),
    h("div.line", {}, command("add", "Add to a category", "⇧↵", "primary"), command("exclude", "Exclude from a category", "Alt ↵", "",
      "Add it as a rejected entry, so that a wildcard or a shorter term no longer matches there")),
  ];
}

function emptySummary() {
  const done = view.filter === "To check" || view.sampling;
  return [
    h("h2", {}, done ? "Nothing left to check here" : "No terms here"),
    h("p.muted", {}, "Go on to the next category, or grow the lexicon from your verdicts."),
    h("div.line", {}, command("nextCategory", "Next category", "]"), command("grow", "Grow", "G")),
  ];
}

function drawUses(term, { count, forms, examples }, tryOut, limit = PAGE) {
  const more = () => drawUses(term, { count, forms, examples }, tryOut, Infinity);
  fill($("#uses"),
    (forms.length > 1 || (forms.length > 0 && term.includes("*"))) && [h("h3", {}, "What it catches"), h("div.line", {}, forms.map((form) =>
      h("button", { title: counted(form.count, "match", "matches"), onclick: () => tryOut(form.form) },
        `${form.form} `, h("span.muted", {}, form.count < count / 100 ? "<1%" : percent(form.count / count)))))],
    h("h3", {}, count ? `${counted(count, "match", "matches")} in the corpus` : "No match in the corpus"),
    examples.slice(0, limit).map(({ before, match, after }) => h("p.sentence", { dir: "auto" }, before, h("mark", {}, match), after)),
    examples.length > limit && h("button", { onclick: more }, "More sentences"));
}

async function showUses(term, tryOut) {
  if (term === drawn) return;
  drawn = term;
  fill($("#uses"));
  if (!term) return;
  try {
    const uses = await usesOf(term);
    if (term === drawn) drawUses(term, uses, tryOut);
  } catch (error) {
    if (term === drawn) fill($("#uses"), h("p.caution", {}, error.message));
  }
}

export function drawDetail({ typing, tryOut }) {
  const row = current();
  const typed = !view.sampling && (typing || !row) && view.query.trim();
  if (typed) fill($("#summary"), typedSummary(typed));
  else if (view.selected.size) fill($("#summary"), selectionSummary([...view.selected]));
  else fill($("#summary"), row ? termSummary(row) : emptySummary());
  showUses(typed || row?.term, tryOut);
  // The next term's sentences are here before the cursor is.
  if (!typed && view.rows[view.cursor + 1]) usesOf(view.rows[view.cursor + 1].term);
}
