// The commands for judging terms, and the events of the list and the search box.

import { request } from "./api.js";
import { $, banner, counted, quoted, toast } from "./dom.js";
import { drawRows, revealCursor } from "./list.js";
import { pickCategory } from "./picker.js";
import { canSave, edit, outbox } from "./saving.js";
import { FILTERS, advance, after, arrange, coding, current, family, hiddenBy, lexicon, offeredFilters, rowsWhere, view } from "./store.js";
import { draw, drawAtCursor, refresh, show } from "./views.js";

const TYPING_PAUSE_MS = 150;
const VERBS = { accepted: "Accepted", rejected: "Rejected", dropped: "Dropped", open: "Cleared" };
const search = $("#search");
let adding = false; // the search box was opened to add a term, so Enter adds what is typed
let typingTimer;

export function leaveSearch() {
  adding = view.typing = false;
  $("#list").focus();
}

const named = (rows) => (rows.length > 3 ? counted(rows.length, "term") : quoted(rows.map(({ term }) => term)));

function targets(withFamily) {
  if (view.selected.size) return [...view.selected];
  if (!current()) return [];
  return withFamily && !view.sampling ? family(current()) : [current()];
}

/** Show a verdict at once, and save it behind the page's back. */
function judge(rows, state, change, message) {
  if (!rows.length || !canSave()) return;
  coding.followsGrow = false;
  const sampled = view.sampling;
  for (const row of rows) Object.assign(row, { state, sampled: sampled || row.sampled, unsaved: row.unsaved + 1 });
  edit({ ...change, ids: rows.map(({ id }) => id), sampled }, null, rows);
  toast(message, message.length > 60 ? 8 : 3);
  if (state !== "open") advance();
  drawAtCursor();
}

function verdict(state, withFamily = false) {
  const rows = targets(withFamily).filter((row) => state !== "open" || VERBS[row.state]);
  const hidden = state === "rejected" ? hiddenBy(rows) : [];
  const caution = hidden.length ? `. That also hides ${quoted(hidden)} there. Undo and Drop if you did not mean to.` : "";
  judge(rows, state, { action: "judge", state }, `${VERBS[state]} ${named(rows)}${caution}`);
}

function move() {
  const rows = targets();
  if (!rows.length) return;
  const home = lexicon.categories.find(({ name }) => name === rows[0].category);
  const opposite = lexicon.categories.find((other) => other !== home && other.dimension && other.dimension === home?.dimension);
  pickCategory(`Move ${named(rows)} to`, opposite?.name, (category) => {
    const moving = rows.filter((row) => row.category !== category);
    judge(moving, "rejected", { action: "move", category }, `Moved ${named(moving)} to ${category}`);
  });
}

function add(state) {
  const term = search.value.trim();
  if (!term) return startAdding();
  if (!canSave()) return;
  const [ask, done] = state === "accepted" ? [`Add “${term}” to`, `Added “${term}” to`] : [`Exclude “${term}” from`, `Excluded “${term}” from`];
  pickCategory(ask, view.category, (category) => {
    edit({ action: "add", term, category, state }, () => toast(`${done} ${category}`));
    search.value = "";
    leaveSearch();
    show({ query: "" }, view.beforeSearch);
  });
}

function openSearch() {
  if (view.sampling) show({ sampling: false });
  search.focus();
  search.select();
}

function startAdding() {
  openSearch();
  adding = true;
  toast("Type the term, then press Enter");
}

/** Resolves when the cursor is in its place, which only the answer tells. */
export function undo() {
  coding.followsGrow = false;
  edit({ action: "undo" }, ({ undone, removed, added }) => {
    if (!undone) return toast("Nothing to undo");
    toast(`Undone: ${undone.length ? named(undone.map((term) => ({ term }))) : "Grow"}`);
    if (!undone.length) return refresh({});
    const isUndone = ({ term }) => undone.includes(term);
    const place = view.rows.findIndex(isUndone);
    if (place < 0 || added || removed.length || view.sampling) arrange((view.rows[place] ?? rowsWhere(isUndone)[0] ?? current())?.id);
    else view.cursor = place;
    revealCursor();
  });
  return outbox.settled();
}

function reportGrowth() {
  const [come, gone] = [FILTERS.New, FILTERS.Withdrawn].map((test) => rowsWhere(test).length);
  const rule = lexicon.finished && come ? ". They count once you accept them" : "";
  toast(`Grown: ${counted(come, "new term")} under the filter New, ${counted(gone, "earlier proposal")} withdrawn${rule}`, 8);
  coding.followsGrow = true;
  refresh({ sampling: false });
}

export async function grow() {
  if (view.growing) return;
  const { category } = view;
  view.growing = true;
  draw();
  try {
    await outbox.settled();
    const { caution } = await request("grow", { category });
    if (caution) banner(caution);
    edit({ action: "grow" }, reportGrowth);
  } catch (error) {
    banner(`Could not grow. ${error.message}`);
  }
  view.growing = false;
  draw();
}

/** Select rows, or unselect them if all are. Rows that a verdict has taken out of the filter are left alone. */
function select(range) {
  if (view.sampling) return;
  const rows = range.length > 1 ? range.filter(awaits) : range;
  const wanted = !rows.every((row) => view.selected.has(row));
  for (const row of rows) view.selected[wanted ? "add" : "delete"](row);
  draw();
}

function awaits(row) {
  const isQueue = ["New", "Withdrawn"].includes(view.filter);
  return isQueue ? !["accepted", "rejected", "dropped"].includes(row.state) : FILTERS[view.filter](row);
}

function unselect() {
  view.selected.clear();
  draw();
}

function step(by, selecting = false) {
  if (!view.rows.length) return;
  const from = current() ?? view.rows[0];
  view.cursor = Math.min(Math.max(view.cursor + by, 0), view.rows.length - 1);
  if (selecting && !view.sampling) for (const row of [from, current()].filter(awaits)) view.selected.add(row);
  drawAtCursor();
}

export const termCommands = {
  accept: () => verdict("accepted"),
  reject: () => verdict("rejected"),
  drop: () => verdict("dropped"),
  clear: () => verdict("open"),
  acceptFamily: () => verdict("accepted", true),
  rejectFamily: () => verdict("rejected", true),
  dropFamily: () => verdict("dropped", true),
  add: () => add("accepted"),
  exclude: () => add("rejected"),
  move,
  undo,
  down: () => step(1),
  up: () => step(-1),
  selectDown: () => step(1, true),
  selectUp: () => step(-1, true),
  select: () => select(current() ? [current()] : []),
  selectAll: () => select(view.rows),
  nextFilter: () => show({ filter: after(offeredFilters(), view.filter, 1) }),
  spotCheck: () => show({ sampling: !view.sampling }),
  search: openSearch,
  escape() {
    if (view.selected.size) return unselect();
    search.value = "";
    leaveSearch();
    show({ query: "", sampling: false }, current()?.id);
  },
};

function applySearch() {
  clearTimeout(typingTimer);
  view.typing = true;
  if (!view.query) view.beforeSearch = current()?.id;
  if (view.query !== search.value) show({ query: search.value });
}

function searchKey(event) {
  if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
  event.preventDefault();
  applySearch();
  if (event.key === "Escape") return termCommands.escape();
  if (event.key === "Enter" && event.altKey) return termCommands.exclude();
  if (event.key === "Enter" && (adding || event.shiftKey || !view.rows.length)) return termCommands.add();
  leaveSearch();
  draw();
}

function clickRow({ target, shiftKey, ctrlKey, metaKey }) {
  const index = Number(target.closest(".row")?.dataset.index);
  if (Number.isNaN(index)) return;
  const from = shiftKey ? view.cursor : index;
  view.cursor = index;
  leaveSearch();
  if (shiftKey || ctrlKey || metaKey || target.matches("input")) select(view.rows.slice(Math.min(from, index), Math.max(from, index) + 1));
  draw();
}

export function listenToTerms() {
  search.onkeydown = (event) => {
    event.stopPropagation();
    searchKey(event);
  };
  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(applySearch, TYPING_PAUSE_MS);
  };
  $("#order").onchange = ({ target }) => {
    leaveSearch();
    show({ order: target.value });
  };
  $("#select-all").onclick = () => {
    leaveSearch();
    if (view.selected.size) unselect();
    else select(view.rows);
  };
  $("#rows").onclick = clickRow;
  $("#list").onscroll = onresize = drawRows;
}
