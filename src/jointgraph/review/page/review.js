// The page's keys and requests. The server holds all that must last.

import { card, count, element, model, percent, present, rows } from "./draw.js";

const KEYS = 9;
const MOST_MATCHES = 8;
const $ = (id) => document.getElementById(id);
const state = { card: null, status: null, choices: [], matches: [], picked: 0, inSuspects: false, waiting: false };

async function ask(path, body) {
  const sending = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path + (state.inSuspects ? "?suspects" : ""), sending).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const gone = "There is no connection, so nothing more is saved. Start jointgraph review again, and open its new address.";
  throw Object.assign(new Error(answer?.error ?? gone), { isConflict: response?.status === 409 });
}

// One request at a time: a key that is pressed meanwhile was not meant for the row that comes next.
async function act(path, body, done = () => "") {
  if (state.waiting) return;
  state.waiting = true;
  try {
    show(await ask(path, body));
    say(done(state.card));
  } catch (error) {
    if (error.isConflict) show(await ask(`rows/${body.row}`));
    say(error.message, "error");
  } finally {
    state.waiting = false;
  }
}

function label(name) {
  const { row, label: shown } = state.card ?? {};
  if (name && state.card) act("label", { row, shown, label: name }, () => `Saved row ${count(row + 1)} as ${name}.`);
}

function skip() {
  const row = state.card?.row;
  if (state.card) act("skip", { row }, () => `Skipped row ${count(row + 1)}.`);
}

const undo = () => act("undo", {}, ({ row, label }) => `Undone: row ${count(row + 1)} is ${label || "unlabeled"} again.`);

function switchView() {
  if (state.waiting) return;
  state.inSuspects = !state.inSuspects;
  act("next");
}

function say(text, kind = "") {
  Object.assign($("message"), { textContent: text, className: kind });
}

function show(answer) {
  const row = (state.card = answer.card);
  showStatus(answer.status);
  const nothing = state.inSuspects ? "No label looks wrong to the last fit." : "Every row has a label.";
  $("card").replaceChildren(...(row ? card(row) : [element("p", { class: "text" }, nothing)]));
  $("card").scrollTop = 0;
  showContext(answer);
  showChoices(row);
  $("search").value = "";
  document.activeElement?.blur(); // so that Enter takes the predicted class
  showMatches();
}

function showContext({ card: row, suspects }) {
  $("context").replaceChildren(
    ...rows("Nearest labeled rows", row?.nearest ?? []),
    ...rows(`Linked rows (${count(row?.links ?? 0)})`, row?.linked ?? []),
    ...rows("Labels that look wrong. The mistake is often the model's", suspects, (other) => act(`rows/${other}`)),
  );
}

// A few classes keep their keys from row to row. Of many, the likeliest get them.
function showChoices(row) {
  const { classes } = state.status;
  const chances = new Map(row?.likely.map((each) => [each.name, each.chance]));
  const likely = [...new Set(present([...chances.keys(), ...classes]))].slice(0, KEYS);
  if (row?.label && !likely.includes(row.label)) likely.splice(-1, 1, row.label);
  state.choices = row ? (classes.length <= KEYS ? classes : likely) : [];
  const button = (name, place) => {
    const isPredicted = name === row.likely[0]?.name;
    return element(
      "button",
      { type: "button", class: isPredicted ? "predicted" : "", onclick: () => label(name) },
      element("kbd", {}, `${place + 1}`),
      element("span", { class: "name", dir: "auto" }, name),
      isPredicted && element("kbd", {}, "Enter"),
      chances.get(name) != null && element("span", { class: "soft" }, percent(chances.get(name))),
    );
  };
  $("choices").replaceChildren(...state.choices.map(button));
  if (row && !classes.length) $("choices").append("Press / to name this row's class.");
}

function showMatches(picked = 0) {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();
  const typed = $("search").value.replace(/^\//, "").trim(); // the key that leads here may come twice
  const words = plain(typed).split(/\s+/);
  const rank = (name) => (name === typed ? 0 : plain(name) === plain(typed) ? 1 : plain(name).startsWith(words[0]) ? 2 : 3);
  const found = state.status.classes.filter((name) => typed && words.every((word) => plain(name).includes(word)));
  const known = found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_MATCHES);
  const isNew = typed && !found.some((name) => name.toLowerCase() === typed.toLowerCase());
  state.matches = isNew ? [...known, typed] : known;
  state.picked = (picked + state.matches.length) % (state.matches.length || 1);
  const option = (name, place) =>
    element(
      "li",
      { id: `match-${place}`, role: "option", "aria-selected": place === state.picked, onclick: () => label(name) },
      place < known.length ? name : `New class: ${name}`,
    );
  $("matches").replaceChildren(...state.matches.map(option));
  $(`match-${state.picked}`)?.scrollIntoView({ block: "nearest" });
  $("search").setAttribute("aria-expanded", Boolean(typed));
  $("search").setAttribute("aria-activedescendant", typed ? `match-${state.picked}` : "");
}

function showStatus(status) {
  const panel = ({ fit, fault }) => JSON.stringify([fit, fault]);
  if (!state.status || panel(status) !== panel(state.status)) {
    $("fit").replaceChildren(...model(status, (id) => $(id)?.open));
  }
  state.status = status;
  document.title = $("table").textContent = status.table;
  $("progress").textContent = `${count(status.labels)} of ${count(status.rows)} rows labeled${status.busy ? " · refitting" : ""}`;
  const other = state.inSuspects ? "Back to labeling" : `Suspect labels (${count(status.suspects)})`;
  $("view").replaceChildren(element("kbd", {}, "V"), ` ${other}`);
}

// A new fit changes the panel, and never the row or the keys under the user's fingers.
async function poll() {
  try {
    const before = state.card;
    const status = await ask("status");
    const filled = status.fit && before && !before.fitted && (await ask(`rows/${before.row}`));
    if (state.waiting || state.card !== before) return;
    showStatus(status);
    if (!filled) return;
    showContext(filled);
    before.fitted = true;
    const keepsKeys = filled.card.likely[0]?.name === before.likely[0]?.name && status.classes.length <= KEYS;
    if (keepsKeys) showChoices(filled.card);
  } catch (error) {
    say(error.message, "error");
  } finally {
    setTimeout(poll, 1000);
  }
}

function keyAction(event) {
  if (event.target === $("search")) {
    return {
      ArrowDown: () => showMatches(state.picked + 1),
      ArrowUp: () => showMatches(state.picked - 1),
      Enter: () => label(state.matches[state.picked]),
      Escape: () => $("search").blur(),
    }[event.key];
  }
  // By the key's place too, since some keyboards need Shift for a digit.
  const digit = /^[1-9]$/.test(event.key) ? event.key : event.key !== "/" && event.code.match(/^Digit([1-9])$/)?.[1];
  if (digit) return () => label(state.choices[digit - 1]);
  if (event.key === "Enter") return event.target === document.body && (() => label(state.card?.likely[0]?.name));
  const search = () => $("search").focus();
  return { "/": search, n: search, s: skip, u: undo, v: switchView }[event.key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && keyAction(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
$("search").oninput = () => showMatches();
$("skip").onclick = skip;
$("undo").onclick = undo;
$("view").onclick = switchView;
await act("next");
poll();
