// Draw a row, the classes that it can get, and lists of rows.

import { button, capital, count, counted, does, element, folded, key, own, percent, soft, tag } from "./elements.js";

const [LONG_TEXT, LONG_CELL] = [20000, 200];

function picture({ row, picture }, size) {
  return picture && element("img", { src: `pictures/${row}?${size}`, alt: size === "large" ? "The row's picture" : "" });
}

export function card({ row, line, label, flags, audit, texts, cells, picture: has }, { unit, source }, whole) {
  function shown(name, value, most) {
    if (value.length <= most || whole.includes(name)) return value;
    const more = button({ class: "link", ...does("showWhole", name) }, `Show all ${count(value.length)} characters`);
    return [`${value.slice(0, most)}… `, more];
  }
  const text = ([name, value, readable], place) => [
    texts.length > 1 && soft(own(name)),
    readable && folded(`readable-${row}-${place}`, "Read it without its markup", element("p", { dir: "auto" }, readable)),
    element("p", { class: "text", dir: "auto" }, shown(name, value, LONG_TEXT)),
  ];
  const cell = ([name, value]) =>
    element("div", {}, element("dt", {}, own(name)), element("dd", { dir: "auto" }, shown(name, value, LONG_CELL)));
  const place = [`${capital(unit)} ${count(line)}`, element("span", { class: "soft" }, " of ", own(source))];
  return [
    element("h2", {}, place, label && tag("labeled ", own(label)), flags.map((flag) => tag(flag))),
    picture({ row, picture: has }, "large"),
    texts.map(text),
    cells.length > 0 && element("dl", { class: "cells" }, cells.map(cell)),
    audit && soft(`No prediction is shown. ${audit}`),
  ];
}

export function choices({ choices: names, likely, label, hasMany, hasTags }, tags) {
  const chances = new Map(likely.map((each) => [each.name, each.chance]));
  function choice(name, place) {
    const [isPredicted, isOn] = [!hasTags && name === likely[0]?.name, hasTags && tags.includes(name)];
    return button(
      { class: (isPredicted || isOn) && "predicted", "aria-pressed": hasTags && `${isOn}`, ...does("give", name) },
      place < names.length && key(`${place + 1}`),
      element("span", { class: "name" }, own(name)),
      !hasTags && name === label && tag("its label"),
      isPredicted && key("Enter"),
      chances.get(name) != null && element("span", { class: "soft" }, percent(chances.get(name))),
    );
  }
  const shown = [...names, ...(hasTags ? tags.filter((name) => !names.includes(name)) : [])];
  return [
    shown.map((name, place) => name && choice(name, place)),
    !shown.some(Boolean) && soft(`Press / to name this row's ${hasTags ? "tags" : "class"}.`),
    hasTags &&
      element(
        "p",
        { class: "tools" },
        button(does("confirm"), key("Enter"), tags.length ? `Save ${counted(tags.length, "tag")}` : "Save"),
        button(does("give", []), key("0"), "It has no tag"),
      ),
    hasMany && soft(`There are over nine ${hasTags ? "tags" : "classes"}, so the keys change from row to row. Press / for all.`),
  ];
}

export const options = (matches, picked) =>
  matches.map(({ name, isNew }, place) =>
    element(
      "li",
      { id: `match-${place}`, role: "option", "aria-selected": `${place === picked}`, class: isNew && "new", ...does("give", name, isNew) },
      isNew && "+ New class: ",
      own(name),
    ),
  );

export function items(rows) {
  function item(row) {
    const suggested = row.likely?.map(({ name }) => element("span", { class: "soft" }, " → ", own(name), "?"));
    const label = row.label ? element("b", {}, own(row.label)) : element("i", {}, "unlabeled");
    const parts = [
      element("span", { class: "soft" }, count(row.line)),
      element("span", {}, label, suggested, row.flags?.map((flag) => tag(flag))),
      element("span", { dir: "auto" }, picture(row, "small"), row.content),
    ];
    return element("li", {}, button({ id: row.flags && `row-${row.row}`, ...does("open", row.row) }, parts));
  }
  return element("ul", { class: "rows" }, rows.map(item));
}

export function context({ row, line, nearest, linked, links }) {
  return [
    nearest.length > 0 && [element("h2", {}, "Nearest labeled rows"), items(nearest)],
    links > 0 && [element("h2", {}, `Linked rows (${count(links)})`), items(linked)],
    links > linked.length && button(does("showLinked", row, line), "Show all linked rows"),
  ];
}

export function list({ rows, total }, ...about) {
  return [
    element("h2", {}, counted(total, "row"), about),
    items(rows),
    total > rows.length && button(does("showMore"), "Show more"),
  ];
}

export const menu = (entries) => entries.map(([value, text]) => element("option", { value }, text));
