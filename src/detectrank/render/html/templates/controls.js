// What the controls share.

const BASE_RATE_RANGE = "Give a base rate above 0% and below 100%.";

/**
 * Unpack a control's data, let `start` bring it to life, and show it. `start` calls its last
 * argument with what reads the control's state and what shows one: see `remembered`.
 */
async function control(name, start) {
  const root = document.getElementById(name);
  const bytes = Uint8Array.from(atob(root.dataset.packed), (char) => char.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const form = root.querySelector("form");
  form.addEventListener("submit", (event) => event.preventDefault());
  form.autocomplete = "off"; // or the browser would restore the fields too, and not the rows
  function keep(read, show) {
    const save = remembered(name, read, show);
    // Browsers limit how often history may change, so a slider is saved once it is let go.
    root.addEventListener("input", ({ target }) => target.type === "range" || save());
    for (const type of ["change", "click"]) root.addEventListener(type, save);
    return save;
  }
  start(await new Response(json).json(), form, (selector) => root.querySelector(selector), keep);
  root.dataset.ready = "";
}

/** Return a new element. Children that are strings stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Return a cell of words, over any small print. */
function words(text, small = []) {
  const under = small.filter(Boolean).join(", ");
  return element("td", { className: "words" }, text, under && element("small", {}, under));
}

const figure = (...parts) => element("td", {}, ...parts);
const row = (isFirst, ...cells) => element("tr", { className: isFirst ? "first" : "" }, ...cells);
const percent = (share, places) => `${(100 * share).toFixed(places)}%`;
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const series = (names) => new Intl.ListFormat("en-GB").format(names);

function bar(share) {
  const made = element("span", { className: "bar" });
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** Return a share as the percentage to put in a field, without the noise of multiplying. */
const percentField = (share) => (share === null ? "" : Number((100 * share).toPrecision(12)));

/** Return a number of 0 or more with a decimal point or comma, or NaN. */
const typedNumber = (text) =>
  /^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?$/i.test(text.trim()) ? Number(text.replace(",", ".")) : NaN;
const typedShare = (text) => typedNumber(text.replace(/%\s*$/, "")) / 100;
/** Return a cost. 1,000 is a thousand to some readers and one to others, so it is NaN. */
const typedAmount = (text) => (/^[1-9]\d{0,2},\d{3}$/.test(text.trim()) ? NaN : typedNumber(text));

/** Put a sentence in a control's status, and rows in its table. */
function answer(find, status, rows = []) {
  find("[role=status]").textContent = status;
  find("tbody").replaceChildren(...rows);
}
