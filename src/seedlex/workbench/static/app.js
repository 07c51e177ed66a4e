// The commands of the review page, and the events that run them.

import { Outbox, request } from "./api.js";
import { drawDetail } from "./detail.js";
import { $, banner, counted, quoted, toast } from "./dom.js";
import { commandFor, showHelp } from "./keys.js";
import { drawList, drawRows, revealCursor } from "./list.js";
import { pickCategory } from "./picker.js";
import { drawSidebar } from "./sidebar.js";
import { FILTERS, absorb, advance, arrange, current, family, forgetUnsaved, hiddenBy, lexicon, view } from "./store.js";

const TYPING_PAUSE_MS = 150;
const search = $("#search");
let typing = false;
let reachable = true;
let undoing = null;

function draw() {
  $("#undo").disabled = !lexicon.can_undo;
  drawSidebar(show);
  drawList(show);
  drawDetail({ typing, tryOut });
}

function drawAtCursor() {
  revealCursor();
  draw();
}

function show(changes, id) {
  Object.assign(view, changes);
  arrange(id);
  drawAtCursor();
}

function tryOut(query) {
  search.value = query;
  typing = true;
  show({ query, sampling: false });
  search.focus();
}

function leaveSearch() {
  typing = false;
  $("#list").focus();
}

async function load() {
  const state = await request("state");
  const first = lexicon.revision === null;
  lexicon.rows.clear();
  absorb(state);
  $("#file").textContent = state.file;
  $("#file").title = state.path;
  document.title = `${state.file} · seedlex review`;
  const names = state.categories.map(({ name }) => name);
  const category = first ? names[0] ?? null : names.includes(view.category) ? view.category : null;
  const filter = first && !state.rows.some(FILTERS["To check"]) ? "All" : view.filter;
  show({ category, filter }, current()?.id);
}

/** Coming back from a spreadsheet or another tab is when the lexicon is likely to have changed. */
async function catchUp() {
  const shown = lexicon.revision;
  const { revision } = await request("revision");
  if (revision === shown || lexicon.revision !== shown || outbox.busy) return;
  await load();
  toast("The lexicon was changed elsewhere, and has been reloaded", 6);
}

const outbox = new Outbox({
  onChange: () => ($("#saved").textContent = outbox.busy ? "Saving…" : reachable ? "Saved" : "Not saved"),
  async onFailure(error) {
    reachable = await load().then(() => true, () => false);
    forgetUnsaved();
    toast("");
    banner(`Your latest changes were not saved. ${error.message}`);
    draw();
  },
});

/** Save a change, after those before it. `then` sees the answer before the page is drawn again. */
function edit(change, then, rows = []) {
  outbox.send(async () => {
    const answer = await request("edit", { ...change, revision: lexicon.revision });
    reachable = true;
    for (const row of rows) row.unsaved--;
    absorb(answer);
    then?.(answer);
    draw();
  });
}

const named = (rows) => (rows.length > 3 ? counted(rows.length, "term") : quoted(rows.map(({ term }) => term)));

function targets(withFamily) {
  if (view.selected.size) return [...view.selected];
  if (!current()) return [];
  return withFamily && !view.sampling ? family(current()) : [current()];
}

/** Show a verdict at once, and save it behind the page's back. */
function judge(rows, state, change, message) {
  if (!rows.length) return;
  const sampled = view.sampling;
  for (const row of rows) Object.assign(row, { state, sampled: sampled || row.sampled, unsaved: row.unsaved + 1 });
  edit({ ...change, ids: rows.map(({ id }) => id), sampled }, null, rows);
  toast(message, message.length > 60 ? 8 : 3);
  if (state !== "open") advance();
  drawAtCursor();
}

function verdict(state, withFamily = false) {
  const rows = targets(withFamily);
  const hidden = state === "rejected" ? hiddenBy(rows) : [];
  const verb = { accepted: "Accepted", rejected: "Rejected", dropped: "Dropped", open: "Cleared" }[state];
  const caution = hidden.length ? `. That also hides ${quoted(hidden)} there. Undo and Drop if you did not mean to.` : "";
  judge(rows, state, { action: "judge", state }, `${verb} ${named(rows)}${caution}`);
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
  if (!term) return commands.search("Type the term, then press Enter");
  const [ask, done] = state === "accepted" ? [`Add “${term}” to`, `Added “${term}” to`] : [`Exclude “${term}” from`, `Excluded “${term}” from`];
  pickCategory(ask, view.category, (category) => {
    edit({ action: "add", term, category, state }, () => toast(`${done} ${category}`));
    search.value = "";
    leaveSearch();
    show({ query: "" });
  });
}

/** Where an undo puts the cursor is known only from its answer, so commands wait for that. */
function run(command) {
  if (undoing) undoing.then(() => run(command));
  else commands[command]();
}

function undo() {
  edit({ action: "undo" }, ({ rows, removed, added }) => {
    toast(rows.length ? `Undone: ${named(rows)}` : removed.length ? "Undone" : "Nothing to undo");
    const ids = new Set(rows.map(({ id }) => id));
    const place = view.rows.findIndex(({ id }) => ids.has(id));
    if (place < 0 || added || removed.length || view.sampling) arrange((view.rows[place] ?? rows[0] ?? current())?.id);
    else view.cursor = place;
    revealCursor();
  });
  undoing = outbox.settled().then(() => (undoing = null));
}

async function grow() {
  const button = $("#grow");
  if (button.disabled) return;
  button.disabled = true;
  button.firstChild.textContent = "Growing…";
  try {
    await outbox.settled();
    await request("grow", {});
    edit({ action: "grow" }, ({ added, removed }) => {
      toast(`Grown: ${counted(added, "new term")} to check, ${counted(removed.length, "earlier proposal")} withdrawn`, 6);
      show({ filter: "To check" });
    });
  } catch (error) {
    banner(`Could not grow. ${error.message}`);
  }
  button.disabled = false;
  button.firstChild.textContent = "Grow";
}

function step(by, selecting = false) {
  if (!current()) return;
  const extend = selecting && !view.sampling;
  if (extend) view.selected.add(current());
  view.cursor = Math.min(Math.max(view.cursor + by, 0), view.rows.length - 1);
  if (extend) view.selected.add(current());
  drawAtCursor();
}

function select(rows) {
  if (view.sampling) return;
  const wanted = !rows.every((row) => view.selected.has(row));
  for (const row of rows) view.selected[wanted ? "add" : "delete"](row);
  draw();
}

const after = (items, item, by) => items[(items.indexOf(item) + by + items.length) % items.length];
const stepCategory = (by) => show({ category: after([null, ...lexicon.categories.map(({ name }) => name)], view.category, by), sampling: false });

const commands = {
  accept: () => verdict("accepted"),
  reject: () => verdict("rejected"),
  drop: () => verdict("dropped"),
  clear: () => verdict("open"),
  acceptFamily: () => verdict("accepted", true),
  rejectFamily: () => verdict("rejected", true),
  dropFamily: () => verdict("dropped", true),
  add: () => add("accepted"),
  exclude: () => add("rejected"),
  move, undo, grow,
  down: () => step(1),
  up: () => step(-1),
  selectDown: () => step(1, true),
  selectUp: () => step(-1, true),
  select: () => select(current() ? [current()] : []),
  selectAll: () => select(view.rows),
  nextCategory: () => stepCategory(1),
  previousCategory: () => stepCategory(-1),
  nextFilter: () => show({ filter: after(Object.keys(FILTERS), view.filter, 1) }),
  spotCheck: () => show({ sampling: !view.sampling }),
  search(hint) {
    if (view.sampling) show({ sampling: false });
    if (hint) toast(hint);
    search.focus();
    search.select();
  },
  escape() {
    if (view.selected.size) return select([...view.selected]);
    search.value = "";
    leaveSearch();
    show({ query: "", sampling: false }, current()?.id);
  },
  help: showHelp,
  dismiss: () => banner(""),
};

let typingTimer;
function applySearch() {
  clearTimeout(typingTimer);
  typing = true;
  if (view.query !== search.value) show({ query: search.value });
}

function searchKey(event) {
  if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
  event.preventDefault();
  applySearch();
  if (event.key === "Escape") return commands.escape();
  if (event.key === "Enter" && event.altKey) return commands.exclude();
  if (event.key === "Enter" && (event.shiftKey || !view.rows.length)) return commands.add();
  leaveSearch();
  draw();
}

function start() {
  document.addEventListener("keydown", (event) => {
    if ($("dialog[open]") || event.target.matches("select")) return;
    if (event.target === search) return searchKey(event);
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    if (typing && command !== "add") leaveSearch();
    run(command);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.matches("#help")) target.close();
    const button = target.closest("[data-command]");
    if (button) run(button.dataset.command);
  });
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
    select(view.selected.size ? [...view.selected] : view.rows);
  };
  $("#rows").onclick = ({ target, shiftKey, ctrlKey, metaKey }) => {
    const index = Number(target.closest(".row")?.dataset.index);
    if (Number.isNaN(index)) return;
    const from = shiftKey ? view.cursor : index;
    view.cursor = index;
    leaveSearch();
    if (shiftKey || ctrlKey || metaKey || target.matches("input")) select(view.rows.slice(Math.min(from, index), Math.max(from, index) + 1));
    draw();
  };
  $("#list").onscroll = onresize = drawRows;
  onbeforeunload = (event) => void (outbox.busy && event.preventDefault());
  onfocus = () => catchUp().catch((error) => banner(error.message));
  outbox.onChange();
  $("#list").focus();
}

onhashchange = () => location.reload();
load().then(start, (error) => {
  $("#saved").textContent = "";
  banner(error.message);
});
