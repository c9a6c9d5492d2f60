// Search the classes. A match is `isSure` if Enter may take it without the user having picked it.

const NEGATIONS = new Set(["not", "non", "no", "un", "anti", "without", "nicht", "kein", "pas", "sin"]);

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\p{Cf}]/gu, "").toLowerCase();
const words = (text) => plain(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).match(/[^\s_\-/:,()]+/g) ?? [];

// The fewest letters to add, drop, change or swap, so that `word` starts with what was typed.
function slips(typed, word) {
  const table = [[...Array(word.length + 1).keys()]];
  for (let i = 1; i <= typed.length; i++) {
    table.push([i]);
    for (let j = 1; j <= word.length; j++) {
      const isSwap = i > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1];
      const changed = table[i - 1][j - 1] + (typed[i - 1] !== word[j - 1]);
      table[i][j] = Math.min(table[i - 1][j] + 1, table[i][j - 1] + 1, changed, isSwap ? table[i - 2][j - 2] + 1 : Infinity);
    }
  }
  return Math.min(...table.at(-1));
}

// A short word, a number, and a word with a prefix more or less are too likely to mean something else.
function cost(typed, word) {
  const allowed = /\d/.test(typed) || typed.length < 4 ? 0 : typed.length < 8 ? 1 : 2;
  const found = word.indexOf(typed) > 0 || typed.indexOf(word) > 1 ? Infinity : slips(typed, word);
  return found > allowed ? Infinity : found;
}

function match(name, typed, hasMany) {
  const [theirs, ours] = [words(name), words(typed)];
  if (name.toLowerCase() === typed.toLowerCase()) return { name, rank: -2, isSure: true, isExact: true };
  if (ours.length && theirs.join("") === ours.join("")) return { name, rank: -1, isSure: true };
  const each = ours.map((word) => Math.min(...[...theirs, theirs.join("")].map((other) => cost(word, other))));
  const rank = ours.length ? each.reduce((a, b) => a + b) : Infinity;
  // While every class has a key, a later word that is typed is as likely a new class's name.
  const isStart = theirs.join("").startsWith(ours[0]);
  const isNegated = theirs.some((word) => NEGATIONS.has(word) && !ours.includes(word));
  if (rank < Infinity) return { name, rank, isSure: rank === 0 && (isStart || (hasMany && !isNegated)) };
  return plain(name).includes(plain(typed)) && { name, rank: 1000, isSure: false, isInside: true };
}

// `names` come the likeliest first, and equal matches stay so.
export function matches(names, typed, hasMany) {
  if (!typed) return names.map((name) => ({ name }));
  const found = names.map((name) => match(name, typed, hasMany)).filter(Boolean).sort((a, b) => a.rank - b.rank);
  const [near, inside] = [false, true].map((isInside) => found.filter((each) => Boolean(each.isInside) === isInside));
  const fresh = found[0]?.isExact ? [] : [{ name: typed, isNew: true, isSure: true }];
  return [...near.slice(0, 8), ...fresh, ...inside.slice(0, 4)];
}
