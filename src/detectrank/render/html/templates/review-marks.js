"use strict";
// The marks: what the key had, what was done since, and both together as the key's CSV.
const setup = JSON.parse(document.getElementById("setup").textContent);
const MOST_UNDONE = 500;
const FORMULA = /^\s*[-=+@](?![\d.]*$)/;

// Each row has its own entry, so that two open tabs cannot write over each other's marks.
const store = {
  works: true,
  attempt(action) {
    try {
      return action();
    } catch {
      store.works = false;
      return null;
    }
  },
  get: (name) => store.attempt(() => JSON.parse(localStorage.getItem(`${setup.store}:${name}`))),
  set: (name, value) =>
    store.attempt(() => localStorage.setItem(`${setup.store}:${name}`, JSON.stringify(value))),
  names: () =>
    (store.attempt(() => Object.keys(localStorage)) ?? [])
      .filter((name) => name.startsWith(`${setup.store}:`))
      .map((name) => name.slice(setup.store.length + 1)),
};

// By the row's line in the table. A mark is "true", "false", "skip" or "".
const changes = new Map();

function take(name) {
  if (/^\d+$/.test(name)) changes.set(Number(name), store.get(name) ?? {});
}

const markOf = (row) => changes.get(row.at)?.mark ?? row.mark;
const remarkOf = (row) => changes.get(row.at)?.remark ?? setup.table[row.at][setup.remarkColumn];
const isMarked = (mark) => mark === "true" || mark === "false";

function change(at, fields) {
  changes.set(at, { ...changes.get(at), ...fields });
  store.set(at, changes.get(at));
}

function keyAsCsv() {
  const quoted = (cell) => {
    const text = FORMULA.test(cell) ? `'${cell}` : cell;
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = setup.table.map((original, at) => {
    const cells = [...original];
    const { mark, remark } = changes.get(at) ?? {};
    if (isMarked(mark)) cells[setup.markColumn] = mark;
    if (mark === "skip") cells[setup.markColumn] = "";
    if (remark !== undefined) cells[setup.remarkColumn] = remark;
    return `${cells.map(quoted).join(",")}\n`;
  });
  return lines.join("");
}

store.names().forEach(take);
