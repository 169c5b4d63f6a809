// The page shows one row at a time, so its work does not grow with the key.
const { rows } = setup;
const byId = (id) => document.getElementById(id);
const markButtons = [...document.querySelectorAll("[data-mark]")];
const placeOf = new Map(rows.map((row, place) => [row.at, place]));
const done = (store.get("done") ?? []).filter(({ at }) => placeOf.has(at));
const SAID = { true: "Marked true", false: "Marked false", skip: "Skipped" };
let unsaved = store.get("unsaved") ?? false;
let current = placeOf.get(store.get("current")) ?? startingRow();

function startingRow() {
  return rows.every((row) => row.mark) ? 0 : nextWith("", -1);
}

// Past the last row, it starts again at the first. With none left, it is one past the end.
function nextWith(mark, after) {
  for (let step = 1; step <= rows.length; step++) {
    const place = (after + step) % rows.length;
    if (markOf(rows[place]) === mark) return place;
  }
  return rows.length;
}

function go(place) {
  current = Math.max(0, Math.min(place, rows.length));
  const row = rows[current];
  const focused = document.activeElement;
  store.set("current", row?.at ?? null);
  byId("finding").hidden = !row;
  byId("done").hidden = Boolean(row);
  if (row) showRow(row);
  showProgress();
  // A control that is now off or hidden would leave the keyboard nowhere.
  if (focused.disabled || focused.closest("[hidden]")) byId(row ? "code" : "end").focus();
}

function showRow(row) {
  const weaknesses = row.cwes.map((cwe) => setup.weaknesses[cwe]);
  const others = row.cwes.slice(1).map((cwe) => `or CWE-${cwe}, ${setup.weaknesses[cwe][0]}`);
  const about = [row.id, row.cwes.length && `CWE-${row.cwes[0]}`, ...others.slice(0, 2)];
  byId("weakness").textContent = weaknesses[0]?.[0] || row.category || "A finding";
  byId("question").textContent =
    weaknesses.map(([, question]) => question).find(Boolean) ?? "Is this a real flaw here?";
  byId("place").textContent = row.place;
  byId("about").textContent = about.filter(Boolean).map((part) => `· ${part}`).join(" ");
  byId("remark").value = remarkOf(row);
  byId("notice").textContent = `${row.history} ${codeNotice(row)}`.trim();
  showCode(row);
}

function codeNotice({ file: number, shown: [top, bottom], lines: [first] }) {
  const file = setup.files[number];
  if (!file) return "This row is in no file, so there is no code to show.";
  if (file.unread) return file.unread;
  if (first > file.length) return "The file ends before this line: is this the code that was scanned?";
  if (file.masked.some((line) => top <= line && line <= bottom)) {
    return "What may be a secret is masked. If you must see it to judge, open the file.";
  }
  return first ? "" : "This row names no line, so here is the start of its file.";
}

function showCode({ file, shown, lines: [first, last] }) {
  const [code, lines] = [byId("code"), setup.files[file]?.lines ?? {}];
  code.replaceChildren();
  for (let number = shown[0]; number <= shown[1] && number in lines; number++) {
    const line = code.appendChild(document.createElement("div"));
    line.dataset.line = number;
    line.textContent = lines[number];
    line.classList.toggle("found", first <= number && number <= last);
  }
  code.scrollTop = (code.querySelector(".found")?.offsetTop ?? 0) - code.clientHeight / 2;
}

function showProgress() {
  const marks = rows.map(markOf);
  const marked = marks.filter(isMarked).length;
  const skipped = marks.filter((mark) => mark === "skip").length;
  const count = (number) => number.toLocaleString("en");
  byId("count").textContent =
    `${count(marked)} of ${count(rows.length)} marked` + (skipped ? `, ${count(skipped)} skipped` : "");
  Object.assign(byId("progress"), { max: rows.length, value: marked });
  byId("mark").textContent = SAID[marks[current]] ?? "";
  for (const button of markButtons) {
    button.disabled = current === rows.length;
    button.setAttribute("aria-pressed", button.dataset.mark === marks[current]);
  }
  byId("undo").disabled = !done.length;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current === rows.length;
  byId("skipped").hidden = marked === rows.length;
  byId("skipped").textContent = `Go to the rows without a mark (${count(rows.length - marked)})`;
  byId("save").classList.toggle("unsaved", unsaved);
  byId("kept").classList.toggle("unsafe", !store.works);
  byId("kept").textContent = store.works
    ? "Your marks stay in this browser, even after a reload."
    : "This browser will not keep your marks: save the key before you leave.";
}

function setUnsaved(value) {
  unsaved = value;
  store.set("unsaved", value);
}

function mark(given) {
  const row = rows[current];
  if (!row) return;
  const before = markOf(row);
  // Skipping a row that has a mark moves on, and leaves the mark.
  if (given !== "skip" || !isMarked(before)) {
    done.push({ at: row.at, before });
    store.set("done", done.slice(-MOST_UNDONE));
    change(row.at, { mark: given });
    setUnsaved(true);
  }
  if (isMarked(before)) return go(current + 1);
  // Someone who came back to the skipped rows goes through them once.
  const skipped = before === "skip" ? nextWith("skip", current) : rows.length;
  go(current < skipped && skipped < rows.length ? skipped : nextWith("", current));
}

function undo() {
  const last = done.pop();
  if (!last) return;
  store.set("done", done.slice(-MOST_UNDONE));
  change(last.at, { mark: last.before });
  setUnsaved(true);
  go(placeOf.get(last.at));
}

function save() {
  const link = document.createElement("a");
  // The byte-order mark makes spreadsheets read it as UTF-8.
  const csv = keyAsCsv();
  const start = /[^\x00-\x7f]/.test(csv) ? "\ufeff" : "";
  link.href = URL.createObjectURL(new Blob([start, csv], { type: "text/csv" }));
  link.download = setup.saveAs;
  link.click();
  setUnsaved(false);
  showProgress();
}

function clear() {
  if (!confirm("Clear the marks and remarks that were made on this page? Saved files stay.")) return;
  for (const name of store.names()) localStorage.removeItem(`${setup.store}:${name}`);
  unsaved = false;
  location.reload();
}

const KEYS = {
  t: () => mark("true"),
  f: () => mark("false"),
  s: () => mark("skip"),
  u: undo,
  r: () => byId("remark").focus(),
  arrowleft: () => go(current - 1),
  arrowright: () => go(current + 1),
};

addEventListener("keydown", (event) => {
  const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  let action = isCommand || event.altKey ? null : KEYS[key];
  if (event.target === byId("remark")) {
    const isDone = key === "escape" || (key === "enter" && !event.shiftKey && !event.isComposing);
    action = isDone && (() => event.target.blur());
  }
  if (isCommand && key === "s") action = save;
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not mark rows that nobody has read.
  if (!event.repeat || key.startsWith("arrow")) action();
});
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(`${setup.store}:`)) return;
  take(key.slice(setup.store.length + 1));
  showProgress();
});
addEventListener("beforeunload", (event) => unsaved && !store.works && event.preventDefault());
byId("remark").addEventListener("input", ({ target }) => {
  change(rows[current].at, { remark: target.value });
  setUnsaved(true);
  showProgress();
});
for (const button of markButtons) button.addEventListener("click", () => mark(button.dataset.mark));
const CLICKS = {
  undo,
  save,
  clear,
  back: KEYS.arrowleft,
  forward: KEYS.arrowright,
  skipped: () => go(Math.min(nextWith("", -1), nextWith("skip", -1))),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
go(current);
