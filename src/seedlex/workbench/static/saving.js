// Keeping the page and the file in step: loading, saving one change after another, and noticing other programs.

import { Outbox, request } from "./api.js";
import { $, banner, button, counted, fill, h, toast } from "./dom.js";
import { FILTERS, absorb, categoryNames, forgetUnsaved, lexicon, view } from "./store.js";
import { draw, refresh, show } from "./views.js";

const NOTICE_SECONDS = 10;
let failure = ""; // why the server could not be asked, or could not read the file
let outsideChanges = null;
let addsAsked = null;
let shownLost = null;

export const outbox = new Outbox({
  onChange() {
    drawStatus();
    if (!outbox.busy) fetchAdds();
  },
  async onFailure(error) {
    failure = await load().then(() => "", ({ message }) => message);
    forgetUnsaved();
    toast("");
    banner(`Your latest step was not carried out. ${error.message}`);
    draw();
  },
});

export const isSaved = () => !outbox.busy && !lexicon.unsaved;

/** A verdict or code that could reach no file is refused, and not shown as if it had been given. */
export function canSave() {
  if (failure) toast("Nothing can be saved now, so that was not done");
  return !failure;
}

function decide(table, restore) {
  outbox.send(async () => {
    takeIn(await request("lost", { table, restore }));
    toast(restore ? "Put back" : "Left as it is");
    document.dispatchEvent(new Event("codeschange"));
  });
}

function lostNotice({ table, file, count, named }) {
  const what = counted(count, table.slice(0, -1));
  return h("div", {},
    h("details", {}, h("summary", {}, `${file} was saved elsewhere without ${what} that you or others gave in review.`),
      h("p", { dir: "auto" }, named.join(" · "), count > named.length && " …")),
    h("span.line", {},
      button(`restore ${table}`, { className: "primary", onclick: () => decide(table, true) }, "Put back"),
      button(`leave ${table}`, { onclick: () => decide(table, false) }, "Leave out")));
}

export function takeInSaving({ unsaved, lost, can_undo: canUndo }) {
  Object.assign(lexicon, { unsaved, lost, can_undo: canUndo });
}

function drawStatus() {
  if (shownLost !== JSON.stringify(lexicon.lost)) fill($("#lost"), lexicon.lost.map(lostNotice));
  shownLost = JSON.stringify(lexicon.lost);
  $("#saved").textContent = outbox.busy ? "Saving…" : failure || lexicon.unsaved ? "Not saved" : "Saved";
  $("#waiting").hidden = !lexicon.unsaved;
  $("#waiting").textContent = `${lexicon.unsaved} If a spreadsheet has it open, close it there. `
    + "You can go on: your work is saved as soon as that is possible.";
}

function takeIn(answer) {
  absorb(answer);
  if (!answer.whole) return;
  $("#file").textContent = answer.file;
  $("#file").title = answer.path;
  document.title = `${answer.file} · seedlex review`;
  if (outsideChanges !== null && outsideChanges !== answer.outside_changes) {
    toast(`${answer.file} was changed by another program, and has been reloaded.`, NOTICE_SECONDS);
  }
  outsideChanges = answer.outside_changes;
  refresh({ category: categoryNames().includes(view.category) ? view.category : null });
}

async function load() {
  takeIn(await request("state"));
}

export async function loadFirst() {
  await load();
  const hasQueue = [...lexicon.rows.values()].some(FILTERS["To check"]);
  show({ category: lexicon.categories[0]?.name ?? null, filter: hasQueue ? "To check" : "All" });
  outbox.onChange();
}

/** Look for a save from a spreadsheet or another tab. The server merges it, and saves what was waiting. */
export async function catchUp() {
  if (outbox.busy) return;
  const shown = lexicon.revision;
  try {
    const { revision, ...saving } = await request("revision");
    if (lexicon.revision !== shown || outbox.busy) return;
    takeInSaving(saving);
    if (revision !== shown) await load();
    if (failure) banner("");
    failure = "";
  } catch ({ message }) {
    if (message !== failure) banner(message);
    failure = message;
  }
  outbox.onChange();
}

const ADDS_PAUSE = 500; // ms without a verdict; counting takes seconds on a large corpus

/** What each term adds depends on every verdict, so it is asked for when no save is waiting behind it. */
export async function fetchAdds() {
  const categories = view.category === null ? categoryNames() : [view.category];
  const asked = JSON.stringify([lexicon.revision, categories]);
  if (asked === addsAsked) return;
  addsAsked = asked;
  await new Promise((resolve) => setTimeout(resolve, ADDS_PAUSE));
  if (asked !== addsAsked) return;
  const adds = await request("adds", { categories }).catch(() => null);
  if (!adds || asked !== addsAsked) return;
  for (const [id, texts] of Object.entries(adds)) if (lexicon.rows.has(id)) lexicon.rows.get(id).adds = texts;
  draw();
}

/** Save a change, after those before it. `then` sees the answer before the page is drawn again. */
export function edit(change, then, rows = []) {
  outbox.send(async () => {
    const answer = await request("edit", { ...change, revision: lexicon.revision });
    failure = "";
    for (const row of rows) row.unsaved--;
    takeIn(answer);
    then?.(answer);
    draw();
  });
}
