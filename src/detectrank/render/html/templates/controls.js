// What the controls share.

const BASE_RATE_RANGE = "Give a base rate above 0% and below 100%.";

/** Unpack a control's data, let `start` bring it to life, and show it. */
async function control(name, start) {
  const root = document.getElementById(name);
  const bytes = Uint8Array.from(atob(root.dataset.packed), (char) => char.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const form = root.querySelector("form");
  form.addEventListener("submit", (event) => event.preventDefault());
  start(await new Response(json).json(), form, (selector) => root.querySelector(selector));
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
const series = (names) => new Intl.ListFormat("en-GB").format(names);

function bar(share) {
  const made = element("span", { className: "bar" });
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

/** Return a share as the percentage to put in a field, without the noise of multiplying. */
const percentField = (share) => (share === null ? "" : Number((100 * share).toPrecision(12)));

/** Put a sentence in a control's status, and rows in its table. */
function answer(find, status, rows = []) {
  find("[role=status]").textContent = status;
  find("tbody").replaceChildren(...rows);
}
