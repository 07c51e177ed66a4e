// What the page knows: the lexicon as the server last told it, and which part of it is in view.

const SAMPLE_LOOKAHEAD = 8;

export const FILTERS = {
  "To check": (row) => row.state === "open",
  New: (row) => row.new,
  Withdrawn: (row) => row.withdrawn,
  Hints: (row) => row.state === "hint",
  Excluded: (row) => row.state === "excluded",
  Accepted: (row) => row.state === "accepted" || row.state === "seed",
  Rejected: (row) => row.state === "rejected" || row.state === "dropped",
  All: (row) => row.state !== "withdrawn",
};
const OCCASIONAL_FILTERS = ["New", "Withdrawn", "Hints", "Excluded"];

export const lexicon = { rows: new Map(), categories: [], revision: null, precision: null, can_undo: false, finished: false, unsaved: "", lost: [] };

/** `text` is the one in view, and `digit` the start of a category's number. `followsGrow`: Grow was the last step. */
export const coding = {
  queue: sessionStorage.queue ?? "train", text: null, ticked: new Set(), digit: "", list: null, facts: null, figures: null,
  reveal: false, followsGrow: false,
};

export const categoryNames = () => lexicon.categories.map(({ name }) => name);
/** What to type for the category with this number, from 1. 0 is none of them. */
export const keyOf = (number) => String(number).padStart(String(lexicon.categories.length).length, "0");

export function offeredQueues() {
  const { has_model: hasModel, coders = [] } = coding.facts ?? {};
  return ["train", "test", hasModel && "model", "own", (hasModel || coders.length > 1) && "disputed"].filter(Boolean);
}

/** `category` is null for all of them. `rows` keeps its order while verdicts come in, so that nothing jumps. */
export const view = {
  mode: "terms", category: null, filter: "To check", order: "informative", sampling: false, growing: false,
  query: "", typing: false, beforeSearch: undefined,
  rows: [], cursor: 0, selected: new Set(),
};

export const after = (items, item, by) => items[(items.indexOf(item) + by + items.length) % items.length];
export const current = () => view.rows[view.cursor];

/** Take in the server's answer. Rows are updated in place, since the view holds them too. */
export function absorb({ rows, removed, whole, ...facts }) {
  Object.assign(lexicon, facts);
  const listed = new Set(rows.map(({ id }) => id));
  for (const id of whole ? [...lexicon.rows.keys()].filter((id) => !listed.has(id)) : removed) lexicon.rows.delete(id);
  for (const told of rows) {
    const row = lexicon.rows.get(told.id) ?? { unsaved: 0 };
    // A later verdict that is still on its way outranks this answer.
    const ahead = row.unsaved > 0 && { state: row.state, sampled: row.sampled };
    lexicon.rows.set(told.id, Object.assign(row, told, { saved: told.state }, ahead));
  }
}

export function forgetUnsaved() {
  for (const row of lexicon.rows.values()) Object.assign(row, { state: row.saved, unsaved: 0 });
}

export const rowsWhere = (test) => [...lexicon.rows.values()].filter(test);

export const offeredFilters = () =>
  Object.keys(FILTERS).filter((name) => !OCCASIONAL_FILTERS.includes(name) || rowsWhere(FILTERS[name]).length);

/** The unjudged inflections of a row, and the row itself. */
export const family = (row) => rowsWhere((other) => other === row || (other.family === row.family && other.state === "open"));

/** The terms that would stop matching inside these phrases, were the phrases rejected. */
export function hiddenBy(phrases) {
  const inside = new Set(phrases.flatMap((row) => row.inside));
  for (const { key } of phrases) inside.delete(key);
  const matching = rowsWhere((row) => inside.has(row.key) && row.matches);
  return [...new Set(matching.map(({ term }) => term))];
}

/** Enough to search by while typing. Whether two spellings are one entry, only the server can tell. */
const fold = (text) => text.normalize().toLowerCase().replaceAll("\ufe0f", "").replace(/[\s-]+/g, " ").replaceAll("’", "'").trim();

function searchFor(query) {
  const parts = fold(query).split("*").map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(parts.length > 1 ? `(^| )${parts.join("\\S*")}( |$)` : parts[0]);
  return (row) => pattern.test(row.key) || (row.term !== row.key && pattern.test(fold(row.term)));
}

/** The rows of the chosen category that fit the search, whatever their state. */
export function found() {
  const fits = searchFor(view.query);
  return rowsWhere((row) => (view.category === null || row.category === view.category) && fits(row));
}

const alphabet = new Intl.Collator();
const ORDERS = {
  informative: (a, b) => b.priority - a.priority,
  adding: (a, b) => (b.adds ?? 0) - (a.adds ?? 0),
  frequent: (a, b) => b.count - a.count,
  confident: (a, b) => (b.confidence ?? 1) - (a.confidence ?? 1),
  doubtful: (a, b) => (a.confidence ?? 1) - (b.confidence ?? 1),
  alphabetical: (a, b) => alphabet.compare(a.term, b.term),
};

function withInflectionsTogether(rows) {
  const families = new Map();
  for (const row of rows) families.set(row.family, [...(families.get(row.family) ?? []), row]);
  return [...families.values()].flat();
}

/** The random order of the spot check: the verdicts given in it, and the next few terms. */
function sample() {
  const drawn = rowsWhere((row) => row.draw !== null && (row.state === "open" || row.sampled));
  drawn.sort((a, b) => a.turn - b.turn);
  const next = drawn.findIndex((row) => row.state === "open");
  return next < 0 ? drawn : drawn.slice(0, next + SAMPLE_LOOKAHEAD);
}

/** Choose and order the rows afresh, with the cursor on `id` if that row is among them. */
export function arrange(id) {
  if (!offeredFilters().includes(view.filter)) view.filter = "To check";
  if (view.sampling) {
    view.rows = sample();
  } else {
    const rows = found().filter(FILTERS[view.filter]).sort(ORDERS[view.order]);
    // An order by confidence serves to select a range, which a stray inflection would spoil.
    view.rows = ["confident", "doubtful"].includes(view.order) ? rows : withInflectionsTogether(rows);
  }
  const wanted = view.rows.findIndex((row) => row.id === id);
  const fallback = view.sampling ? view.rows.findIndex((row) => row.state === "open") : 0;
  view.cursor = Math.max(wanted < 0 ? fallback : wanted, 0);
  view.selected.clear();
}

/** As `arrange`, for a change that the user did not just make: the cursor stays on its term, or on none. */
export function rearrange() {
  const [row, place, selected] = [current(), view.cursor, [...view.selected]];
  arrange(row?.id);
  if (row && current() !== row) {
    view.cursor = lexicon.rows.has(row.id) ? Math.min(place, view.rows.length) : -1;
    if (view.cursor >= 0) view.rows.splice(view.cursor, 0, row);
  }
  for (const other of selected) if (view.rows.includes(other)) view.selected.add(other);
}

/** After a verdict, go on to the next term that needs one. */
export function advance() {
  if (view.sampling) return arrange();
  const needsVerdict = ["To check", "New"].includes(view.filter) ? FILTERS["To check"] : () => true;
  let next = view.rows.findIndex((row, index) => index > view.cursor && needsVerdict(row));
  if (next < 0) next = view.rows.findIndex(FILTERS["To check"]);
  if (next >= 0) view.cursor = next;
  view.selected.clear();
}
