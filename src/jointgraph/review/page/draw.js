// Turn the server's answers into elements. Every string becomes a text node, and never markup.

export function element(tag, attributes, ...children) {
  const isDrawing = ["svg", "path", "text"].includes(tag);
  const made = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...present(children));
  return made;
}

export const present = (children) => children.flat().filter(Boolean);
export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
const soft = (text) => element("p", { class: "soft" }, text);
const tag = (text) => element("span", { class: "tag" }, text);

function picture({ row, picture }, size) {
  const onerror = (event) => event.target.replaceWith(tag("no picture"));
  return picture && element("img", { src: `pictures/${row}?${size}`, alt: "The row's picture", onerror });
}

export function card(row) {
  const cell = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", { dir: "auto" }, value));
  const text = ([name, value]) => [
    row.texts.length > 1 && soft(name),
    element("p", { class: "text", dir: "auto" }, value),
  ];
  return present([
    element("h2", {}, `Row ${count(row.row + 1)}`, row.label && tag(`labeled ${row.label}`), row.flags.map(tag)),
    row.audit && soft(`No prediction is shown. ${row.audit}`),
    picture(row, "large"),
    ...row.texts.map(text),
    element("dl", { class: "cells" }, row.cells.map(cell)),
  ]);
}

// With `open`, each row is a button.
export function rows(title, listed, open) {
  function item(row) {
    const content = [picture(row, "small"), row.content];
    const suggested = row.likely?.map((each) => element("span", { class: "soft" }, ` → ${each.name}?`));
    return element(
      "li",
      {},
      element("span", {}, element(row.label ? "b" : "i", {}, row.label || "unlabeled"), suggested),
      open
        ? element("button", { type: "button", dir: "auto", onclick: () => open(row.row) }, content)
        : element("span", { dir: "auto" }, content),
    );
  }
  return listed.length ? [element("h2", {}, title), element("ul", { class: "rows" }, listed.map(item))] : [];
}

export function model({ fit, fault }, isOpen) {
  const failure = fault && element("p", { class: "fault" }, `The last refit failed. ${fault}`);
  if (!fit) return present([failure || soft("The model is being fitted. You can label meanwhile.")]);
  const folded = (id, title, content) =>
    element("details", isOpen(id) ? { id, open: "" } : { id }, element("summary", {}, title), content);
  const { verdict } = fit;
  const warnings = fit.warnings.map((warning) => element("li", {}, warning));
  return present([
    failure,
    element("p", { class: `verdict ${verdict.kind}` }, verdict.headline),
    verdict.basis.map(soft),
    history(fit.history.filter((round) => round.interval)),
    verdict.kind !== "start" && verdict.advice && element("p", { class: "stop" }, verdict.advice),
    verdict.answers.map((answer) => element("p", {}, answer)),
    fit.classes[0]?.total_interval && folded("totals", "Rows in each class", totals(fit.classes)),
    warnings.length > 0 && folded("warnings", `Warnings (${warnings.length})`, element("ul", {}, warnings)),
  ]);
}

function totals(classes) {
  const line = (kind, ...cells) => element("tr", {}, cells.map((cell) => element(kind, {}, cell)));
  const lines = classes.map((each) => line("td", each.name, count(each.total), each.total_interval.map(count).join(" to ")));
  return element("table", {}, line("th", "Class", "Estimate", "95% interval"), lines);
}

function history(rounds) {
  if (rounds.length < 2) return null;
  const [first, last] = [rounds[0].labels, rounds.at(-1).labels];
  const floor = Math.min(0.9, Math.floor(10 * Math.min(...rounds.map((each) => each.interval[0]))) / 10);
  const point = (labels, share) => `${38 + (240 * (labels - first)) / (last - first)} ${6 + (80 * (1 - share)) / (1 - floor)}`;
  const along = (value) => rounds.map((each) => point(each.labels, value(each)));
  const band = [...along((each) => each.interval[0]), ...along((each) => each.interval[1]).reverse()];
  const text = (x, y, anchor, words) => element("text", { x, y, "text-anchor": anchor }, words);
  const told = `The accuracy went from ${percent(rounds[0].accuracy)} to ${percent(rounds.at(-1).accuracy)}`;
  return element(
    "svg",
    { viewBox: "0 0 280 104", role: "img", "aria-label": told },
    element("path", { class: "axis", d: "M38 6V86H278" }),
    element("path", { class: "band", d: `M${band.join("L")}Z` }),
    element("path", { class: "line", d: `M${along((each) => each.accuracy).join("L")}` }),
    text(34, 10, "end", "100%"),
    text(34, 88, "end", percent(floor)),
    text(38, 101, "start", count(first)),
    text(278, 101, "end", `${count(last)} labels`),
  );
}
