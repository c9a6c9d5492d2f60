// Make elements. Every string becomes a text node, and never markup.

const SHAPES = new Set(["svg", "path", "rect", "line", "circle", "text"]);

export const present = (...children) => children.flat(Infinity).filter(Boolean);

export function element(tag, attributes, ...children) {
  const made = SHAPES.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) made.setAttribute(name, value);
  }
  for (const child of present(children)) made.append(child);
  return made;
}

// A click on it calls the action with these values. See `actions` in review.js.
export const does = (...action) => ({ "data-does": JSON.stringify(action) });
export const button = (attributes, ...children) => element("button", { type: "button", ...attributes }, children);

// A user's words keep their own direction, and never turn the words around them.
export const own = (text) => element("bdi", {}, text);
export const soft = (...children) => element("p", { class: "soft" }, children);
export const tag = (...children) => element("span", { class: "tag" }, children);
export const key = (name) => element("kbd", {}, name);
export const folded = (id, title, ...content) => element("details", { id }, element("summary", {}, title), content);

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
