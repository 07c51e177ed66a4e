// Starting the page, and passing keys and clicks to the commands of the view that is shown.

import { codingCommands, nextText } from "./coding.js";
import { $, banner } from "./dom.js";
import { commandFor, showHelp } from "./keys.js";
import { catchUp, fetchAdds, isSaved, loadFirst } from "./saving.js";
import { after, categoryNames, coding, current, view } from "./store.js";
import { grow, leaveSearch, listenToTerms, termCommands, undo } from "./terms.js";
import { show } from "./views.js";

const CATCH_UP_MS = 2000; // soon enough that a spreadsheet's save is merged before the next command reads the file
let waiting = null;

function stepCategory(by) {
  const names = [null, ...categoryNames()];
  show({ category: after(names, view.category, by), sampling: false });
}

function switchTo(mode) {
  sessionStorage.mode = mode;
  // A text is coded for every category, so that view starts on all of them.
  show(mode === "texts" ? { mode, category: null } : { mode }, current()?.id);
  $(mode === "terms" ? "#list" : "#coding").focus();
}

const sharedCommands = {
  terms: () => switchTo("terms"),
  texts: () => switchTo("texts"),
  otherView: () => switchTo(view.mode === "terms" ? "texts" : "terms"),
  grow: () => void grow(),
  undoOrBack: () => (coding.followsGrow ? undo() : codingCommands.back()),
  nextCategory: () => stepCategory(1),
  previousCategory: () => stepCategory(-1),
  help: showHelp,
  dismiss: () => banner(""),
  close: () => $("dialog[open]").close(),
};

/** A command that returns a promise holds up those after it, which depend on its outcome. */
function run(command) {
  if (waiting) return void waiting.then(() => run(command));
  const [name, argument] = command.split(" ");
  const own = view.mode === "terms" ? termCommands : codingCommands;
  const outcome = (own[name] ?? sharedCommands[name])?.(argument);
  if (outcome instanceof Promise) waiting = outcome.finally(() => (waiting = null));
}

function onKey(event) {
  const pressesButton = (event.key === "Enter" && event.target.matches("button, a, summary"))
    || (event.key === " " && event.target.matches("button, input, summary"));
  if ($("dialog[open]") || event.target.matches("select") || pressesButton) return;
  const command = commandFor(event, view.mode);
  if (!command) return;
  event.preventDefault();
  if (view.typing && command !== "add") leaveSearch();
  run(command);
}

function onClick({ target, detail }) {
  const button = target.closest("[data-command]");
  // The second click of a double click would fall on the next term or text, unseen.
  const isRepeat = detail > 1 && button?.closest("main, #actions, #text");
  // Left on the button, the focus would make Enter or Space press it again for the next term or text.
  if (detail && button?.closest("main, #coding")) $(view.mode === "terms" ? "#list" : "#coding").focus({ preventScroll: true });
  if (button && !isRepeat) run(button.dataset.command);
}

function start() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  document.addEventListener("viewchange", () => (view.mode === "terms" ? fetchAdds() : nextText()));
  document.addEventListener("codeschange", () => view.mode === "texts" && !coding.ticked.size && run(`queue ${coding.queue}`));
  listenToTerms();
  onbeforeunload = (event) => void (isSaved() || event.preventDefault());
  onfocus = catchUp;
  setInterval(catchUp, CATCH_UP_MS);
  switchTo(sessionStorage.mode ?? "terms"); // A reload keeps the view, so that a coder's keys mean the same.
}

onhashchange = () => location.reload();
loadFirst().then(start, (error) => {
  $("#saved").textContent = "";
  banner(error.message);
});
