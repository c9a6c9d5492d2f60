// Make the page show the state. A part is drawn again only if what it shows has changed.

import { changeInWords, classTable, editor } from "./classes.js";
import { button, count, does, element, key, present } from "./elements.js";
import { model, progress } from "./panel.js";
import { card, choices, context, list, menu, options } from "./rows.js";

export const $ = (id) => document.getElementById(id);
const drawn = new Map();

function part(id, view, ...inputs) {
  const shows = JSON.stringify(inputs);
  if (drawn.get(id) === shows) return;
  drawn.set(id, shows);
  const [opened, focused] = [[...$(id).querySelectorAll("details[open]")], document.activeElement];
  const hadFocus = $(id).contains(focused) && focused !== $(id);
  $(id).replaceChildren(...present(inputs[0] == null ? [] : view(...inputs)));
  for (const details of opened) $(details.id)?.setAttribute("open", "");
  if (hadFocus && focused.matches("summary")) $(focused.parentNode.id)?.firstChild.focus();
}

const only = (object, ...names) => object && Object.fromEntries(names.map((name) => [name, object[name]]));

const tabs = (view, suspects) =>
  [
    ["queue", "L", "Label"],
    ["suspects", "V", `Suspect labels (${count(suspects)})`],
    ["rows", "R", "Rows"],
    ["classes", "C", "Classes"],
  ].map(([name, letter, title]) => button({ "aria-current": name === view && "page", ...does("go", name) }, key(letter), ` ${title}`));

function ending(view, isOpen) {
  const said = { queue: "Every row has a label. Download gives them all.", suspects: "No label looks wrong to the last fit." };
  return !isOpen && said[view] && element("p", { class: "text" }, said[view]);
}

function message({ kind, change, words, note }) {
  const said = words.map((each, place) => (place % 2 ? element("bdi", {}, each) : each));
  return element("span", { class: kind }, said, change && [changeInWords(change), "."], note && ` ${note}`);
}

function listTitle(view, { linked }, unit) {
  if (view === "suspects") return " whose labels look wrong. The mistake is often the model's";
  return linked && [` linked to ${unit} ${count(linked.line)} `, button({ class: "link", ...does("filter", { linked: null }) }, "Show any")];
}

function setValue(id, value) {
  if ($(id).value !== value) $(id).value = value; // setting it moves the caret
}

function drawFilters({ filters, status }) {
  const kinds = [["labeled", "Labeled rows"], ["unlabeled", "Unlabeled rows"], ["", "All rows"]];
  part("among", menu, kinds);
  part("label", menu, [["", "Any class"], ...status.classes.map(({ name }) => [name, name])]);
  part("flag", menu, [["", "Any flag, or none"], ...Object.keys(status.flags).map((flag) => [flag, flag])]);
  for (const name of ["among", "label", "flag"]) setValue(name, filters[name]);
}

function drawSearch({ typed, matches, picked, card: row, view, filters }) {
  const purpose = row ? `for a ${row.hasTags ? "tag" : "class"}, or name a new one` : view === "classes" ? "the classes" : "the rows";
  $("search").placeholder = `/ Search ${purpose}`;
  setValue("search", row ? (typed ?? "") : filters.text);
  part("matches", options, matches, picked);
  $(`match-${picked}`)?.scrollIntoView({ block: "nearest" });
  $("search").setAttribute("aria-expanded", matches.length > 0);
  $("search").setAttribute("aria-activedescendant", picked < 0 ? "" : `match-${picked}`);
}

export function draw(state) {
  const { status, view, card: row, editing } = state;
  part("message", message, state.offline ? { kind: "error", words: [state.offline] } : state.message);
  if (!status) return;
  document.title = $("table").textContent = status.table;
  const visible = { card: row, skip: row, remove: row?.label, back: row && state.isOpened, filters: view === "rows" && !row };
  for (const [id, isShown] of Object.entries(visible)) $(id).hidden = !isShown;
  $("list").hidden = view === "rows" ? Boolean(row) : !state.list?.total;
  part("tabs", tabs, view, status.flags["suspect label"]);
  part("ending", ending, view, Boolean(row));
  const content = only(row, "row", "line", "label", "flags", "audit", "texts", "cells", "picture");
  part("card", card, content, only(status, "unit", "source"), state.whole);
  part("choices", choices, only(row, "choices", "likely", "label", "hasMany", "hasTags"), state.toggled ?? row?.offered);
  part("context", context, only(row, "row", "line", "nearest", "linked", "links"));
  part("list", (rows, ...about) => list(rows, listTitle(...about)), state.list, view, only(state.filters, "linked"), status.unit);
  const keys = status.classes.length > status.keys.length ? [] : status.keys;
  part("classes", classTable, view === "classes" && !row ? status.classes : null, keys, status.change, state.filters.text);
  part("editor", (edited) => editor(edited, status.classes), editing);
  part("refusal", message, editing && state.message?.kind ? state.message : null);
  if (Boolean(editing) !== $("dialog").open) editing ? $("dialog").showModal() : $("dialog").close();
  part("model", ({ fit, fault }) => model(fit, fault), only(status, "fit", "fault"));
  part("progress", progress, only(status, "labels", "rows", "flags", "busy", "tuning", "saved"), status.fit?.labels);
  drawFilters(state);
  drawSearch(state);
}
