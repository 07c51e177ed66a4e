// The commands for coding texts: one at a time from a queue, or again from the list of one's own codes.

import { identity, request, setCoder } from "./api.js";
import { $, banner, toast } from "./dom.js";
import { pick } from "./picker.js";
import { canSave, outbox, takeInSaving } from "./saving.js";
import { after, categoryNames, coding, keyOf, lexicon, offeredQueues, view } from "./store.js";
import { draw } from "./views.js";

const NO_NAME = "(no name)";
const FIGURES_PAUSE_MS = 600; // without a code; the figures can wait, and the next text cannot
const DIGIT_PAUSE_MS = 1500; // after which a number's first digit is forgotten
const LINE_PIXELS = 80;
let asked = null;
let revision = null;
let hasTicked = false; // on this text
let figuresTimer;
let digitTimer;

const isList = () => ["own", "disputed"].includes(coding.queue);
const settlementOf = (text) => text?.codes.find(({ coder }) => coder === "settled");
const failing = ({ message }) => banner(message);

function present(text) {
  const settled = coding.queue === "disputed" && settlementOf(text);
  Object.assign(coding, { text, ticked: new Set((settled || text)?.labels ?? []), digit: "" });
  hasTicked = false;
  draw();
  $("#text").scrollTop = 0;
}

function fetchFigures() {
  clearTimeout(figuresTimer);
  figuresTimer = setTimeout(async () => {
    const { reveal } = coding;
    const figures = await request("figures", { reveal }).catch(() => null);
    if (reveal !== coding.reveal) return;
    coding.figures = figures;
    draw();
  }, FIGURES_PAUSE_MS);
}

/** Show the text with this `id`, or else the queue's next one or the list. With `stay`, the ticks are left alone. */
async function fetchText({ id, stay = false } = {}) {
  const { queue, reveal } = coding;
  const body = { queue: isList() ? "test" : queue, category: view.category, id, reveal };
  const [{ text, ...facts }, { texts }] = await Promise.all([request("texts", body), isList() ? request("coded", {}) : {}]);
  if (queue !== coding.queue) return;
  Object.assign(coding, { facts, list: texts });
  if (stay) coding.text = text;
  if (stay) draw();
  else present(isList() && !id ? null : text);
  fetchFigures();
}

/** Show the first text of the queue that is now chosen. A change to the lexicon leaves the text in view alone. */
export async function nextText() {
  const wanted = JSON.stringify([coding.queue, view.category, identity.coder]);
  if (wanted === asked && lexicon.revision === revision) return;
  const stays = coding.text !== null && (wanted === asked || coding.ticked.size > 0);
  const isFirst = asked === null;
  [asked, revision] = [wanted, lexicon.revision];
  await fetchText(stays ? { id: coding.text.id, stay: true } : {}).catch(failing);
  if (isFirst && identity.coder === null) askName();
}

function askName() {
  const names = (coding.facts?.coders ?? []).map((name) => name ?? NO_NAME);
  pick({ title: "Who is coding?", names, prefersTyped: true, otherwise: "new coder" }, async (name) => {
    const coder = name === NO_NAME ? "" : name;
    try {
      setCoder((await request("texts", { queue: "test", coder })).coder ?? "");
    } catch (error) {
      return failing(error);
    }
    banner("");
    Object.assign(coding, { text: null, ticked: new Set(), reveal: false, figures: null });
    $("#coding").focus();
    nextText();
  });
}

/** Resolves once the code is saved and the next text is shown, so that no key falls on a text before that. */
function save(labels) {
  const { text, queue } = coding;
  if (!text || !canSave()) return;
  if (identity.coder === null) return askName();
  const settles = queue === "disputed";
  outbox.send(async () => {
    const seen = settlementOf(text)?.labels;
    const answer = await request("code", { id: text.id, labels, settles, seen }).catch(async (error) => {
      if (settles) await fetchText({ id: text.id });
      throw error;
    });
    takeInSaving(answer);
    coding.followsGrow = false;
    toast(labels ? `${settles ? "Settled" : "Coded"} as ${labels.join(", ") || "none of them"}` : "Skipped");
    await fetchText();
  });
  return outbox.settled();
}

/** Open the code before this one. Nothing changes until it is saved again. */
async function back() {
  const { texts } = await request("coded", {});
  const earlier = texts[texts.findIndex(({ id }) => id === coding.text?.id) + 1];
  if (!earlier) return toast("Nothing to go back to");
  await fetchText({ id: earlier.id });
}

function toggle(name) {
  if (!coding.text || name === undefined) return;
  if (!coding.ticked.delete(name)) coding.ticked.add(name);
  hasTicked = true;
  coding.digit = "";
  draw();
}

function forgetDigit() {
  if (coding.digit) toast(`Type all ${keyOf(0).length} digits of a category's number, such as ${keyOf(1)}`);
  coding.digit = "";
  draw();
}

/** With ten categories or more, every number has two digits, so that 1 0 is never 1 and then "none". */
function digit(typed) {
  const keys = ["none", ...categoryNames()].map((_, place) => keyOf(place));
  const number = coding.digit + typed;
  coding.digit = number.length < keys[0].length ? number : "";
  clearTimeout(digitTimer);
  if (coding.digit) digitTimer = setTimeout(forgetDigit, DIGIT_PAUSE_MS);
  if (coding.digit) return draw();
  const place = keys.indexOf(number);
  if (place === 0) return codingCommands.none();
  if (place < 0) toast(`No category has the number ${number}`);
  else toggle(categoryNames()[place - 1]);
  draw();
}

function switchQueue(queue) {
  Object.assign(coding, { queue, text: null, list: null, ticked: new Set(), digit: "" });
  sessionStorage.queue = queue;
  asked = "";
  draw();
  return nextText();
}

const scroll = (top) => $("#text").scrollBy({ top });

export const codingCommands = {
  digit,
  toggle: (place) => toggle(categoryNames()[place]),
  save() {
    if (coding.digit) return forgetDigit();
    const labels = categoryNames().filter((name) => coding.ticked.has(name));
    if (coding.text) return labels.length ? save(labels) : toast(`Tick a category, or type ${keyOf(0)} for none of them`);
  },
  none: () => (hasTicked && coding.ticked.size ? toast("Press Enter to save your ticks, or take them away first") : save([])),
  // A text that has a code keeps it.
  skip() {
    if (!coding.text?.labels) return save(null);
    toast("Left as it is");
    return fetchText().catch(failing);
  },
  back: () => (coding.queue === "disputed" ? fetchText() : back()).catch(failing),
  open: (id) => fetchText({ id }).catch(failing),
  reveal() {
    coding.reveal = !coding.reveal;
    return fetchText(coding.text ? { id: coding.text.id, stay: true } : {}).catch(failing);
  },
  name: askName,
  queue: switchQueue,
  otherQueue: () => switchQueue(after(offeredQueues(), coding.queue, 1)),
  down: () => scroll(LINE_PIXELS),
  up: () => scroll(-LINE_PIXELS),
  pageDown: () => scroll($("#text").clientHeight - LINE_PIXELS),
  pageUp: () => scroll(LINE_PIXELS - $("#text").clientHeight),
};
