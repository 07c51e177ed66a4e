// The right-hand pane: the term under the cursor, a selection, or whatever was typed.

import { request } from "./api.js";
import { $, button, command, counted, direction, fill, h, keepingFocus, number, percent, quoted, stateChip } from "./dom.js";
import { current, family, hiddenBy, rowsWhere, view } from "./store.js";

const PAGE = 8; // sentences shown at first
const MEANINGS = {
  accept: "It matches, and guides Grow",
  reject: "It is wrong, and Grow steers away",
  drop: "It goes, and affects nothing else",
  move: "It belongs in another category",
};
const NOT_COUNTING = {
  open: "A suggestion: it does not count until you accept it.",
  hint: "Weak evidence for chances and scales. Accept it to make it match.",
  excluded: "The learner found another use of a term in this phrase, and hides the term here. Drop this to undo that.",
  pruned: "It fell below the threshold, and does not match unless you accept it.",
  withdrawn: "The last Grow no longer proposes this term. Keep it to have it match again.",
};
const known = new Map();
let drawn = null;
let typedKey = null; // what is typed in the search box, as the tokeniser sees it

/** A row's count changes when something is excluded from it, and so do its sentences. */
const subject = ({ term, id, count }) => JSON.stringify([term, id, count]);

function usesOf(row) {
  const name = subject(row);
  if (!known.has(name)) {
    const answer = request("uses", { term: row.term, id: row.id });
    known.set(name, answer);
    answer.catch(() => known.delete(name));
  }
  return known.get(name);
}

function verdicts(rows) {
  const explained = (name, ...rest) => h("div", {}, command(name, ...rest), h("small.muted", {}, MEANINGS[name]));
  return h("div.verdicts", {},
    explained("accept", rows.every((row) => row.withdrawn) ? "Keep" : "Accept", "A", "good"),
    explained("reject", "Reject", "R", "bad"),
    explained("drop", "Drop", "D"),
    explained("move", "Move", "M"));
}

const clearButton = (rows) =>
  rows.some(({ state }) => ["accepted", "rejected", "dropped"].includes(state)) && command("clear", "Clear", "C", "small");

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
    h("div.line", {}, h("h2", { dir: "auto" }, row.term), h("span.chip", {}, row.category ?? "every category"), stateChip(row), clearButton([row])),
    verdicts([row]), // First, so that the buttons stay in place whatever follows.
    h("p.facts", {},
      fact("Count", number(row.count)),
      !view.sampling && row.adds !== undefined && fact(row.matches ? "Adds" : "Would add", counted(row.adds, "text")),
      !view.sampling && row.confidence !== null && fact("Confidence", row.confidence.toFixed(2)),
      !view.sampling && row.weight !== null && fact("Weight", row.weight.toFixed(2)),
      !view.sampling && row.log_odds !== null && fact("Log odds", row.log_odds.toFixed(2))),
    row.condition && h("p.evidence", {}, `Counts ${row.condition}`),
    !row.matches && NOT_COUNTING[row.state] && h("p.caution", {}, NOT_COUNTING[row.state]),
    !view.sampling && row.evidence && h("p.evidence", {}, `Evidence: ${row.evidence}`),
    forms.length > 0 && h("div.line", {}, h("span.muted", {}, `With ${quoted(forms.map(({ term }) => term))}:`),
      command("acceptFamily", "Accept all", "⇧A"), command("rejectFamily", "Reject all", "⇧R")),
    shieldCaution([row]),
  ];
}

function selectionSummary(rows) {
  return [
    h("div.line", {}, h("h2", {}, `${counted(rows.length, "term")} selected`), clearButton(rows)),
    h("p.muted", {}, quoted(rows.map(({ term }) => term))),
    verdicts(rows),
    shieldCaution(rows),
  ];
}

function typedSummary(term) {
  const entries = rowsWhere((row) => row.key === typedKey && row.state !== "withdrawn");
  const finding = entries.length ? "In the lexicon:" : "Not an entry of the lexicon.";
  return [
    h("h2", { dir: "auto" }, term),
    h("div.line", {}, h("span.muted", {}, typedKey === null ? "Looking it up…" : finding),
      entries.map((row) => [h("span.chip", {}, row.category ?? "every category"), stateChip(row)])),
    h("div.line", {}, command("add", "Add to a category", "⇧↵", "primary"), command("exclude", "Exclude from a category", "Alt ↵")),
    h("p.muted", {}, "Excluding it keeps a wildcard or a shorter term from matching there."),
  ];
}

function emptySummary() {
  if (view.rows.length) return [h("h2", {}, "That term is gone"), h("p.muted", {}, "Press J to go on.")];
  const done = view.filter === "To check" || view.sampling;
  return [
    h("h2", {}, done ? "Nothing left to check here" : "No terms here"),
    h("p.muted", {}, "Go on to the next category, or grow the lexicon from your verdicts."),
    h("div.line", {}, command("nextCategory", "Next category", "]"), command("grow", "Grow", "G")),
  ];
}

function caught({ count, forms, excluded }, tryOut) {
  const share = (form) => (form.count < count / 100 ? "<1%" : percent(form.count / count));
  return [
    h("h3", {}, "What it catches"),
    h("div.line", {}, forms.map((form) =>
      button(`form ${form.form}`, { title: counted(form.count, "match", "matches"), onclick: () => tryOut(form.form) },
        `${form.form} `, h("span.muted", {}, share(form))))),
    excluded.length > 0 && h("p.muted", {}, `Excluded: ${quoted(excluded)}`),
  ];
}

function sentence({ before, match, after }) {
  return h("p.sentence", { dir: direction(before + match + after) }, before, h("mark", {}, match), after);
}

/** With `alone`, the sentences are from the texts that only this term brings in. */
function drawUses(row, uses, tryOut, { limit = PAGE, alone = false } = {}) {
  const { count, forms, excluded, examples } = uses;
  const more = () => drawUses(row, uses, tryOut, { limit: Infinity, alone });
  const other = async () => {
    const answer = await (alone ? usesOf(row) : request("uses", { term: row.term, id: row.id, alone: true }));
    if (subject(row) === drawn) drawUses(row, answer, tryOut, { alone: !alone });
  };
  const all = count ? `${counted(count, "match", "matches")} in the corpus` : "No match in the corpus";
  keepingFocus(() => fill($("#uses"),
    forms.length + excluded.length > (row.term.includes("*") ? 0 : 1) && caught(uses, tryOut),
    h("header", {}, h("h3", {}, alone ? "In texts that only it brings in" : all),
      row.id && count > 0 && button("alone", { className: "small", onclick: other }, alone ? "Show all" : "Only the texts it adds")),
    examples.slice(0, limit).map(sentence),
    alone && !examples.length && h("p.muted", {}, "Other terms of the category match in all its texts."),
    examples.length > limit && button("more", { onclick: more }, "More sentences")));
}

async function showUses(row, tryOut) {
  const name = row ? subject(row) : null;
  if (name === drawn) return;
  drawn = name;
  typedKey = null;
  fill($("#uses"));
  if (!row) return;
  try {
    const uses = await usesOf(row);
    if (name !== drawn) return;
    typedKey = uses.key;
    drawUses(row, uses, tryOut);
    if (!row.id) keepingFocus(() => drawDetail(tryOut));
  } catch (error) {
    if (name === drawn) fill($("#uses"), h("p.caution", {}, error.message));
  }
}

export function drawDetail(tryOut) {
  const row = current();
  const typed = !view.sampling && (view.typing || !row) && view.query.trim();
  showUses(typed ? { term: typed } : row, tryOut);
  if (typed) fill($("#summary"), typedSummary(typed));
  else if (view.selected.size) fill($("#summary"), selectionSummary([...view.selected]));
  else fill($("#summary"), row ? termSummary(row) : emptySummary());
  // The next term's sentences are here before the cursor is.
  if (!typed && view.rows[view.cursor + 1]) usesOf(view.rows[view.cursor + 1]);
}
