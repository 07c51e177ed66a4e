// Drawing the page from what the store holds.

import { drawCoding } from "./coding_view.js";
import { drawDetail } from "./detail.js";
import { $, keepingFocus } from "./dom.js";
import { drawList, revealCursor } from "./list.js";
import { drawSidebar } from "./sidebar.js";
import { arrange, lexicon, rearrange, view } from "./store.js";

export function draw() {
  keepingFocus(() => {
    document.body.dataset.mode = view.mode;
    for (const tab of $("#modes").children) tab.ariaPressed = tab.dataset.command === view.mode;
    $("#undo").disabled = !lexicon.can_undo;
    $("#grow").disabled = view.growing;
    $("#grow span").textContent = view.growing ? "Growing…" : `Grow ${view.category ?? "all"}`;
    drawSidebar(show);
    if (view.mode === "texts") return drawCoding();
    drawList(show);
    drawDetail(tryOut);
  });
}

export function drawAtCursor() {
  revealCursor();
  draw();
}

/** Change what is in view, with the cursor on the row `id` if that is still there. */
export function show(changes, id) {
  Object.assign(view, changes);
  arrange(id);
  drawAtCursor();
  document.dispatchEvent(new Event("viewchange"));
}

/** Show what Grow, another tab or a program has changed. The next key must not fall on an unread term. */
export function refresh(changes) {
  Object.assign(view, changes);
  rearrange();
  drawAtCursor();
  document.dispatchEvent(new Event("viewchange"));
}

function tryOut(query) {
  $("#search").value = query;
  show({ query, typing: true, sampling: false });
  $("#search").focus();
}
