// The page's one state, and the actions that change it. The server holds all that must last.

import { $, draw } from "./draw.js";
import { count } from "./elements.js";
import { matches } from "./matching.js";

// No one reads a row and answers sooner, while the second half of a double press comes within it.
const SEEN_MS = 250;
const ROWS_SHOWN = 50;
const NO_FILTERS = { text: "", among: "labeled", label: "", flag: "", linked: null, count: ROWS_SHOWN };
const NO_SEARCH = { typed: null, matches: [], picked: -1 };

export const state = {
  view: "queue",
  status: null,
  card: null,
  isOpened: false, // the card was opened by the user, and is not the view's next
  shownAt: Infinity,
  whole: [], // the card's long cells that are shown in full
  toggled: null, // the card's tags, once the user has changed them
  list: null,
  filters: NO_FILTERS,
  ...NO_SEARCH,
  editing: null,
  message: null,
  offline: null,
};

function update(changes) {
  draw(Object.assign(state, changes));
}

// Every second string is a user's own.
const said = (...words) => ({ words });
const place = ({ line }) => `${state.status.unit} ${count(line)}`;

async function send(path, body) {
  const sending = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, sending).catch(() => null);
  if (response?.ok) return response;
  if (!response || response.status === 403) {
    update({ offline: "There is no connection, so nothing more is saved. If jointgraph review was started again, open its new address." });
  }
  const answer = await response?.json().catch(() => null);
  throw Object.assign(new Error(answer?.error ?? "The last step did not get through. Try it again."), { status: response?.status });
}

async function ask(path, body, view = state.view) {
  const { linked, ...filters } = state.filters;
  const query = new URLSearchParams({ view, ...filters, linked: linked?.row ?? "" });
  return { view, ...(await (await send(`${path}?${query}`, body)).json()) };
}

// Requests go one at a time, in the order of the user's input.
let turn = Promise.resolve();
function inTurn(work) {
  turn = turn.then(work).catch((error) => update({ message: { kind: "error", words: [error.message] } }));
  return turn;
}

// A few classes keep their keys. Of many, the row's likeliest get them.
function withChoices(card, { classes, keys, has_tags: hasTags }) {
  const names = [...new Set([...card.likely, ...classes].map((each) => each.name))];
  const others = names.filter((name) => !card.tags.includes(name)).slice(0, Math.max(0, keys.length - card.tags.length));
  const likeliest = names.filter((name) => card.tags.includes(name) || others.includes(name)).slice(0, keys.length);
  const hasMany = classes.length > keys.length;
  const offered = card.label ? card.tags : card.likely.filter((each) => each.predicted).map((each) => each.name);
  return { ...card, names, hasMany, hasTags, offered, choices: hasMany ? likeliest : keys };
}

function searched(typed, card = state.card) {
  if (typed === null || !card) return NO_SEARCH;
  const name = typed.replace(/^\//, "").trim().replace(/\s+/g, " "); // the key that leads here may come twice
  const found = matches(card.names, name, card.hasMany);
  return { typed, matches: found, picked: found[0]?.isSure ? 0 : -1 };
}

async function show({ view, card, list, status }, changes) {
  const before = state.card;
  const typed = document.activeElement === $("search") ? $("search").value : state.typed;
  card &&= withChoices(card, status);
  update({ view, card, list, status, isOpened: false, whole: [], toggled: null, ...searched(typed, card), ...changes });
  $("card").scrollTop = 0;
  const shown = card ? $("card") : $(`row-${before?.row}`);
  shown?.scrollIntoView({ block: "nearest" });
  if (view === "rows" && typed === null) shown?.focus();
  const picture = $("card").querySelector("img");
  await picture?.decode().catch(() => picture.setAttribute("alt", "This row's picture cannot be read"));
}

// From the user's input until its result is on screen, no row counts as seen.
function showing(work) {
  state.shownAt = Infinity;
  return inTurn(async () => {
    state.shownAt = Infinity;
    await work().finally(() => (state.shownAt = performance.now()));
  });
}

function isTooQuick(time) {
  if (time >= state.shownAt + SEEN_MS) return false;
  const note = `What came next was too quick to be meant for ${place(state.card)}, and does not count.`;
  if (state.shownAt < Infinity) update({ message: { words: [], ...state.message, note } });
  return true;
}

function answer(path, body, time, told) {
  const { card, typed } = state;
  if (isTooQuick(time)) return;
  update(NO_SEARCH);
  document.activeElement.blur();
  showing(async () => {
    try {
      const answered = await ask(path, { row: card.row, ...body });
      await show(answered, { message: told(place(card), answered) });
    } catch (error) {
      if (error.status === 409) await show(await ask(`rows/${card.row}`), { isOpened: true });
      if (error.status === 400 && typed && state.typed === null) {
        actions.search(typed);
        actions.focusSearch();
      }
      throw error;
    }
  });
}

function go(view, filters = { ...state.filters, text: "" }) {
  update({ filters: { ...filters, count: ROWS_SHOWN } });
  showing(async () => show(await ask("next", null, view), { message: null }));
}

// Each gets the time of the input, and then its own values.
const answers = {
  give(time, name, isNew) {
    if (!state.card || name == null) return;
    if (state.card.hasTags && name && !Array.isArray(name)) return answers.toggle(time, name);
    const told = (where, { label }) => (label ? said(`Saved ${where} as `, label, ".") : said(`Removed the label of ${where}.`));
    answer("label", { label: name, shown: state.card.label, is_new: isNew }, time, told);
  },
  toggle(time, name) {
    if (isTooQuick(time)) return;
    const tags = state.toggled ?? state.card.offered;
    document.activeElement.blur();
    update({ toggled: tags.includes(name) ? tags.filter((each) => each !== name) : [...tags, name], ...NO_SEARCH, message: null });
  },
  confirm(time) {
    const { card, toggled } = state;
    if (!card?.hasTags) return answers.give(time, card?.likely[0]?.name);
    const tags = toggled ?? card.offered;
    // Where nothing is suggested, an Enter out of habit must not say that the row has no tag.
    if (!(toggled || card.label || card.likely.length)) return update({ message: said("Choose this row's tags, or press 0 if it has none.") });
    answers.give(time, tags, tags.some((name) => !card.names.includes(name)));
  },
  skip(time) {
    if (state.card) answer("skip", {}, time, (where) => said(`Skipped ${where}.`));
  },
};

export const actions = {
  go,
  showClass: (label) => go("rows", { ...NO_FILTERS, label }),
  showLinked: (row, line) => go("rows", { ...NO_FILTERS, among: "", linked: { row, line } }),
  showWhole: (name) => update({ whole: [...state.whole, name] }),
  showMore: () => actions.filter({ count: state.filters.count + 4 * ROWS_SHOWN }),
  open: (row) => showing(async () => show(await ask(`rows/${row}`), { isOpened: true, message: null })),
  edit: (name, isMerge) => update({ editing: { name, isMerge }, message: null }),

  askToPick: () => update({ message: said("No class is sure to be the one you mean. Choose with the arrows.") }),
  // A flag may be on any row.
  choose: (name, value) => actions.filter({ ...(name === "flag" && value && { among: "" }), [name]: value }),

  filter(changes) {
    const filters = { ...state.filters, count: ROWS_SHOWN, ...changes };
    update({ filters });
    inTurn(async () => state.filters === filters && update({ list: (await ask("next")).list }));
  },

  search(typed) {
    if (state.card) return update(searched(typed));
    if (typed === state.filters.text) return;
    if (state.view !== "classes") update({ view: "rows" });
    actions.filter({ text: typed.replace(/^\//, "") });
  },

  focusSearch: () => $("search").focus(),

  pick(step) {
    const { length } = state.matches;
    if (length) update({ picked: (Math.max(state.picked, step < 0 ? 0 : -1) + step + length) % length });
  },

  back() {
    document.activeElement.blur();
    if (state.editing || state.typed !== null) update({ editing: null, ...NO_SEARCH });
    else if (state.isOpened) showing(async () => show(await ask("next")));
    else if (!state.card) actions.filter({ text: "" });
  },

  change(old, name) {
    if (state.shownAt === Infinity) return; // it was sent already
    showing(async () => {
      const answered = await ask("change", { old, new: name });
      await show(answered, { editing: null, filters: NO_FILTERS, message: { words: ["You "], change: answered.change } });
    });
  },

  undo: (change = false) =>
    showing(async () => {
      const answered = await ask("undo", { change });
      const { card } = answered;
      const message = answered.change
        ? { words: ["Undone: you had "], change: answered.change }
        : said(`Undone: ${place(card)} is `, card.label || "unlabeled", " again.");
      await show(answered, { message, isOpened: !answered.change, ...(answered.change && { filters: NO_FILTERS }) });
    }),

  async download() {
    update({ message: said("Fitting to all labels, for the download. You can label meanwhile.") });
    try {
      const response = await send("download");
      const [name] = response.headers.get("Content-Disposition").match(/\w+\.csv/);
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
      update({ message: said(`Downloaded ${name}.${name === "labels.csv" ? " It has no predictions, since the refit failed." : ""}`) });
    } catch (error) {
      update({ message: { kind: "error", words: [error.message] } });
    }
  },
};

export function act(time, name, ...values) {
  if (state.status) name in answers ? answers[name](time, ...values) : actions[name](...values);
}

export const leaveSearch = () => state.typed === "" && update(NO_SEARCH);

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// The first fit fills the card in, but nothing changes the keys under the user's fingers.
function filledIn(card, fresh) {
  const keys = ({ likely, offered, choices, label }) => [likely[0]?.name, offered, choices, label];
  return card.fitted ? card : isSame(keys(card), keys(fresh)) ? fresh : { ...card, nearest: fresh.nearest };
}

async function refresh() {
  const { card, view, status: before } = state;
  const status = await (await send("status")).json();
  update({ offline: null });
  if (!before) return go(view);
  update({ status });
  if (isSame([status.fit, status.busy, status.tuning], [before.fit, before.busy, before.tuning])) return;
  const fresh = await ask(card ? `rows/${card.row}` : "next");
  if (!card && fresh.card) return void showing(async () => show(await ask("next")));
  update({ list: fresh.list, card: card && filledIn(card, withChoices(fresh.card, status)) });
}

export async function poll() {
  await inTurn(() => refresh().catch(() => {}));
  setTimeout(poll, 1000);
}
