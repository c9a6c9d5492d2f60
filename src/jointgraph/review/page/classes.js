// Draw the classes, with what can be done to each.

import { button, counted, does, element, key, own, soft } from "./elements.js";
import { matches } from "./matching.js";

export function changeInWords({ old, new: name, is_merge }) {
  if (!name) return ["deleted ", own(old), " and its labels"];
  return is_merge ? ["merged ", own(old), " into ", own(name)] : ["renamed ", own(old), " to ", own(name)];
}

export function classTable(classes, keys, change, typed) {
  const named = new Map(classes.map((each) => [each.name, each]));
  const found = matches([...named.keys()], typed.trim()).filter((each) => !each.isNew);
  function item({ name, labels }) {
    const tool = (words, ...action) => button({ "aria-label": `${words} ${name}`, ...does(...action) }, words);
    return element(
      "li",
      {},
      keys.includes(name) && key(`${keys.indexOf(name) + 1}`),
      element("b", { class: "name" }, own(name)),
      button({ class: "link", ...does("showClass", name) }, counted(labels, "label")),
      tool("Rename", "edit", name, false),
      classes.length > 1 && tool("Merge", "edit", name, true),
      tool("Delete", "change", name, null),
    );
  }
  return [
    element("h2", {}, classes.length ? "Classes" : "There is no class yet"),
    change && soft("Last, you ", changeInWords(change), ". ", button(does("undo", true), "Undo that")),
    element("ul", { class: "classes" }, found.map(({ name }) => item(named.get(name)))),
  ];
}

export function editor({ name, isMerge }, classes) {
  const others = classes.filter((each) => each.name !== name).map((each) => element("option", { value: each.name }, each.name));
  const field = isMerge
    ? element("select", { id: "target" }, others)
    : element("input", { id: "target", value: name, dir: "auto", autocomplete: "off" });
  return [
    element("label", { id: "question", for: "target" }, isMerge ? "Merge " : "Rename ", own(name), isMerge ? " into" : " to"),
    field,
    element("button", { type: "submit" }, isMerge ? "Merge" : "Rename"),
    button(does("back"), "Cancel"),
  ];
}
