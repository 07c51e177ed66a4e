// The list of terms. Only the rows in sight exist in the document.

import { $, bar, button, counted, fill, h, number, stateChip } from "./dom.js";
import { FILTERS, found, offeredFilters, view } from "./store.js";

const ROW_HEIGHT = 34;
const SPARE_ROWS = 6;

function rowElement(row, index) {
  const inflection = !view.sampling && view.rows[index - 1]?.family === row.family;
  const selected = view.selected.has(row);
  const element = h(
    `div.row.${row.state}.${index === view.cursor ? "current" : ""}.${inflection ? "inflection" : ""}`,
    { id: `row-${index}`, role: "option", ariaSelected: selected, style: `top:${index * ROW_HEIGHT}px` },
    h("input", { type: "checkbox", checked: selected, tabIndex: -1, ariaLabel: `Select ${row.term}` }),
    h("span.term", {}, h("bdi", {}, row.term), (view.category === null || view.sampling) && h("small.muted", {}, row.category),
      row.condition && h("small.muted", { title: row.condition }, row.condition)),
    h("span", {}, stateChip(row)),
    h("span.number.muted", {}, number(row.count)),
    h("span.adds.number.muted", {}, row.adds !== undefined && !view.sampling && number(row.adds)),
    h("span.confidence.number.muted", {}, row.confidence !== null && !view.sampling && [bar(row.confidence), row.confidence.toFixed(2)]),
  );
  element.dataset.index = index;
  return element;
}

export function drawRows() {
  const list = $("#list");
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
  const last = first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
  fill($("#rows"), view.rows.slice(first, last).map((row, offset) => rowElement(row, first + offset)));
}

/** Scroll just enough to show the cursor and the two rows after it. */
export function revealCursor() {
  const list = $("#list");
  $("#rows").style.height = `${view.rows.length * ROW_HEIGHT}px`;
  const top = view.cursor * ROW_HEIGHT;
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + 3 * ROW_HEIGHT - list.clientHeight), top - ROW_HEIGHT);
  list.setAttribute("aria-activedescendant", `row-${view.cursor}`);
}

export function drawList(show) {
  $("#queue").classList.toggle("sampling", view.sampling);
  $("#tools").hidden = view.sampling;
  $("#sampling").hidden = !view.sampling;
  $("#hints").hidden = view.sampling || view.filter !== "Hints";
  const rows = found();
  fill($("#filters"), offeredFilters().map((filter) =>
    button(filter, { ariaPressed: filter === view.filter, title: filter === "Hints" ? $("#hints").textContent : "", onclick: () => show({ filter }) },
      `${filter} `, h("span.muted", {}, number(rows.filter(FILTERS[filter]).length)))));
  const selected = view.selected.size;
  $("#shown").textContent = selected ? `${number(selected)} of ${number(view.rows.length)} selected` : counted(view.rows.length, "term");
  Object.assign($("#select-all"), { checked: selected > 0, indeterminate: selected > 0 && selected < view.rows.length });
  drawRows();
}
