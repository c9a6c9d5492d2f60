// Turn keys and clicks into actions.

import { $ } from "./draw.js";
import { act, leaveSearch, poll, state } from "./review.js";

const SLOWER_CLICK_MS = 150; // than a double press

function inSearch({ key }) {
  const picked = state.matches[state.picked];
  const enter = picked ? ["give", picked.name, picked.isNew] : state.typed?.trim() && ["askToPick"];
  return { ArrowDown: ["pick", 1], ArrowUp: ["pick", -1], Enter: enter }[key];
}

// By the key's place too, for keyboards that need Shift for a digit or have no Latin letters.
function command({ key, code, target }) {
  const digit = /^[1-9]$/.test(key) ? key : key !== "/" && code.match(/^Digit([1-9])$/)?.[1];
  if (digit) return ["give", state.card?.choices[digit - 1] || null];
  if (key === "Enter") return !target.closest("button, summary") && ["confirm"];
  if (state.card?.hasTags && (key === "0" || code === "Digit0")) return ["give", []];
  const letter = /^[^\0-\x7f]$/.test(key) ? code.replace("Key", "") : key;
  return {
    "/": ["focusSearch"],
    n: ["focusSearch"],
    s: ["skip"],
    u: ["undo"],
    d: ["download"],
    l: ["go", "queue"],
    v: ["go", state.view === "suspects" ? "queue" : "suspects"],
    r: ["go", "rows"],
    c: ["go", "classes"],
  }[letter.toLowerCase()];
}

function keyAction(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return null;
  if (event.key === "Escape") return ["back"];
  if (event.target === $("search")) return inSearch(event);
  return !(state.editing || event.target.closest("input, select")) && command(event);
}

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") return event.preventDefault(); // on a button too
  const action = keyAction(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || action[0] === "pick") act(event.timeStamp, ...action);
});

document.addEventListener("click", (event) => {
  // What the mouse has pressed gives up the focus, so that Enter still takes the predicted class.
  if (event.detail) event.target.closest("button, summary")?.blur();
  const action = event.target.closest("[data-does]")?.dataset.does;
  if (!action) return;
  // The first half of a double click may have put something else under the pointer.
  const [name, ...values] = JSON.parse(action);
  if (event.detail < 2 || name === "undo") act(event.timeStamp, name, ...values);
  else if (["give", "confirm", "skip"].includes(name)) act(event.timeStamp - SLOWER_CLICK_MS, name, ...values);
});

$("search").onfocus = $("search").oninput = (event) => act(event.timeStamp, "search", $("search").value);
$("search").onblur = leaveSearch;
$("matches").onmousedown = (event) => event.preventDefault(); // or the list would close before the click
$("filters").oninput = ({ timeStamp, target }) => act(timeStamp, "choose", target.id, target.value);
$("editor").onsubmit = (event) => {
  event.preventDefault();
  act(event.timeStamp, "change", state.editing.name, $("target").value);
};
$("editor").addEventListener("focusin", ({ target }) => target.select?.());
poll();
