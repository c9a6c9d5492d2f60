// Draw the side panel: the verdict, the accuracy, the hints, the classes' totals and the progress.

import { capital, count, counted, element, folded, own, percent, soft } from "./elements.js";
import { items } from "./rows.js";

const MOST_BARS = 8;

const across = (share) => `${100 * share}%`;
const words = (x, y, anchor, text) => element("text", { x, y, "text-anchor": anchor }, text);
const chart = (height, told, ...shapes) => element("svg", { height, role: "img", "aria-label": told }, shapes);
const bar = (kind, from, to) => element("rect", { class: kind, x: across(from), width: across(to - from), y: 2, height: 12 });
const whisker = (low, high) => element("line", { class: "whisker", x1: across(low), x2: across(high), y1: 8, y2: 8 });

export function model(fit, fault) {
  const failure = fault && element("p", { class: "fault" }, `The last refit failed. ${fault}`);
  if (!fit) return failure || soft("The model is being fitted. You can label meanwhile.");
  const { verdict, warnings } = fit;
  const [answer, ...moreAnswers] = verdict.answers;
  const basis = [...verdict.basis, ...moreAnswers].map((line) => element("p", {}, line));
  return [
    failure,
    element("p", { class: `verdict ${verdict.kind}` }, verdict.headline),
    fit.interval && accuracy(fit.micro_f1_interval ? { ...byF1(fit), history: fit.history.map(byF1) } : fit, fit.micro_f1_interval ? "micro-F1" : "accuracy"),
    answer && element("p", {}, answer),
    verdict.kind !== "start" && verdict.advice && element("p", { class: "advice" }, verdict.advice),
    basis.length > 0 && folded("basis", "What this rests on", basis),
    warnings.length > 0 && folded("warnings", `Warnings (${warnings.length})`, warnings.map((line) => element("p", {}, line))),
    fit.hints.length > 0 && folded("hints", `Hints (${count(fit.hints.length)})`, fit.hints.map(source)),
    fit.classes[0]?.total_interval && totals(fit.classes.toSorted((a, b) => b.total - a.total)),
  ];
}

const byF1 = (each) => ({ ...each, accuracy: each.micro_f1, interval: each.micro_f1_interval });

function accuracy({ accuracy: value, interval: [low, high], history: rounds }, measure) {
  const told = `95% interval: ${percent(low)} to ${percent(high)}`;
  const point = element("circle", { class: "point", cx: across(value), cy: 8, r: 5 });
  const scale = [words(0, 29, "start", "0%"), words("50%", 29, "middle", told), words("100%", 29, "end", "100%")];
  return [
    chart(34, `${capital(measure)} ${percent(value)}, ${told}`, bar("track", 0, 1), bar("band", low, high), point, scale),
    history(rounds.filter((round) => round.interval), measure),
  ];
}

function source({ name, coverage, accuracy: value, interval, doubted }, place) {
  const right = interval ? `${percent(value)} right (95% interval: ${interval.map(percent).join(" to ")})` : "Its accuracy is not known yet";
  return [
    element("p", {}, element("b", {}, own(name)), ` is on ${(100 * coverage).toFixed(1)}% of the rows. ${right}.`),
    doubted.length > 0 && folded(`doubted-${place}`, "Where it is most likely wrong", items(doubted)),
  ];
}

function history(rounds, measure) {
  if (rounds.length < 2) return null;
  const [first, last] = [rounds[0].labels, rounds.at(-1).labels];
  const floor = Math.min(0.9, Math.floor(10 * Math.min(...rounds.map((each) => each.interval[0]))) / 10);
  const point = (labels, share) => `${38 + (240 * (labels - first)) / (last - first)} ${6 + (80 * (1 - share)) / (1 - floor)}`;
  const along = (value) => rounds.map((each) => point(each.labels, value(each)));
  const band = [...along((each) => each.interval[0]), ...along((each) => each.interval[1]).reverse()];
  const told = `The ${measure} went from ${percent(rounds[0].accuracy)} to ${percent(rounds.at(-1).accuracy)}`;
  return element(
    "svg",
    { id: "history", viewBox: "0 0 280 104", role: "img", "aria-label": told },
    element("path", { class: "axis", d: "M38 6V86H278" }),
    element("path", { class: "band", d: `M${band.join("L")}Z` }),
    element("path", { class: "line", d: `M${along((each) => each.accuracy).join("L")}` }),
    words(34, 10, "end", "100%"),
    words(34, 88, "end", percent(floor)),
    words(38, 101, "start", count(first)),
    words(278, 101, "end", `${count(last)} labels`),
  );
}

function totals(classes) {
  const most = Math.max(1, ...classes.slice(0, MOST_BARS).map((each) => each.total_interval[1]));
  const range = (each) => each.total_interval.map(count).join(" to ");
  const drawn = (each) => [
    element("span", { title: each.name }, own(each.name)),
    chart(16, `95% interval: ${range(each)}`, bar("band", 0, each.total / most), whisker(...each.total_interval.map((end) => end / most))),
    element("span", {}, count(each.total)),
  ];
  const line = (kind, ...cells) => element("tr", {}, cells.map((cell) => element(kind, {}, cell)));
  const lines = classes.map((each) => line("td", own(each.name), count(each.total), range(each)));
  return [
    element("h2", {}, "Estimated rows of each class"),
    element("div", { id: "bars" }, classes.slice(0, MOST_BARS).map(drawn)),
    folded("totals", `All ${classes.length}, with intervals`, element("table", {}, line("th", "Class", "Rows", "95% interval"), lines)),
  ];
}

export function progress({ labels, rows, flags, busy, tuning, saved }, fitted) {
  const told = `${count(labels)} of ${count(rows)} rows labeled`;
  const facts = [
    `${counted(flags.skipped, "row")} skipped.`,
    fitted != null && `The last fit had ${counted(fitted, "label")}.`,
    tuning && "The encoder is training on the labels. You can go on meanwhile.",
    saved ? "The folder's files show every label." : "Every label is saved. The folder's files follow at the next refit.",
  ];
  return [
    element("h2", {}, told, (busy || tuning) && element("span", { class: "soft" }, busy ? " · refitting" : " · training")),
    chart(16, told, bar("track", 0, 1), bar("point", 0, labels / rows)),
    folded("state", "Details", facts.map((fact) => fact && element("p", {}, fact))),
  ];
}
