const setup = JSON.parse(document.getElementById("setup").textContent);
const { criteria, scenarios, pairs } = setup;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = one("form");
const sections = all("section");
const FIRST_SCENARIO = 2;
let step = 0;
let storageWorks = true;
let fields = {};
// The answer that is being changed on advice: {step, pair, suggestion}. Its advice stays meanwhile.
let mending = null;

// What has been answered

const name = () => fields.expert.trim();
const rated = () => criteria.filter((_, index) => fields[`known-${index}`]);

function answersFor(scenario) {
  return pairs.flatMap(([i, j], pair) => {
    const side = fields[`side-${scenario}-${pair}`];
    const times = side === "0" ? 1 : Number(fields[`times-${scenario}-${pair}`]);
    return side && times ? [{ pair, i, j, ratio: side === "-1" ? 1 / times : times }] : [];
  });
}

function review(scenario) {
  const answers = answersFor(scenario);
  const size = criteria.length;
  const complete = answers.length === pairs.length;
  const circle = shortestCircle(size, answers);
  // The ratio needs answers that link all criteria, and one to spare.
  if (!complete && (answers.length < size || !linksAll(size, answers))) return { answers, circle };
  const { weights, cr } = assess(size, answers, setup.randomIndex);
  const clash = cr >= setup.limit;
  const change =
    clash && complete && bestChange(size, answers, setup.randomIndex, setup.steps, setup.byName);
  return { answers, complete, circle, weights, cr, clash, change: change?.cr < cr - 1e-9 && change };
}

function stepsLeft(reviews) {
  const left = [
    name() ? "" : "Your name",
    rated().length === criteria.length ? "" : "How familiar you are with each criterion",
    ...reviews.map(({ answers, complete }, scenario) =>
      complete ? "" : `${scenarios[scenario].label}: ${pairs.length - answers.length} to go`,
    ),
  ];
  return left.flatMap((words, index) => (words ? [{ words, index }] : []));
}

// Saying it

const intensity = (ratio) => Math.round(Math.max(ratio, 1 / ratio));

function inWords({ i, j, ratio }) {
  const [more, less] = (ratio < 1 ? [j, i] : [i, j]).map((index) => criteria[index].label);
  if (ratio === 1) return `${more} and ${less} matter equally.`;
  const times = intensity(ratio) === 2 ? "twice" : `${intensity(ratio)} times`;
  return `${more} matters ${times} as much as ${less}.`;
}

function verdict({ answers, complete, circle, cr, clash }) {
  if (circle && !clash) return `Some answers go in a circle${complete ? ", but they will count" : ""}.`;
  if (cr === undefined) return "";
  if (complete && answers.every(({ ratio }) => ratio === 1)) return "All equal: is that your view?";
  // Rounded down, so that a figure under the limit never shows as the limit.
  const figure = `${(Math.floor(cr * 100 + 1e-9) / 100).toFixed(2)}; aim below ${setup.limit}`;
  return `${clash ? "Some answers clash" : complete ? "Consistent" : "Consistent so far"} (${figure}).`;
}

// The pairs to look at again, why, and what to do about them.
function advice({ change, circle }) {
  if (change) {
    const suggestion = `Your other answers suggest: ${inWords(change)} Change it only if you agree.`;
    return { doubted: [change.pair], reason: "This answer fits the others least.", suggestion };
  }
  if (!circle) return { doubted: [] };
  const chain = [...circle, circle[0]].map(({ more }) => criteria[more].label).join(" over ");
  return {
    doubted: circle.map(({ pair }) => pair),
    reason: `You put ${chain}.`,
    suggestion: "Change whichever of these answers you are least sure of.",
  };
}

// A screen reader announces a status each time that it is written, even unchanged.
function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

function drawPairs(scenario, { answers, ...found }) {
  const { doubted, reason, suggestion } = advice(found);
  all(".pair", sections[step]).forEach((card, pair) => {
    const answer = answers.find((each) => each.pair === pair);
    const leaning = Boolean(Number(fields[`side-${scenario}-${pair}`]));
    const isMending = mending?.step === step && mending.pair === pair;
    const unfinished = isMending && !answer;
    const isDoubted = doubted.includes(pair);
    let words = isDoubted ? `${reason} ${suggestion}` : "";
    if (unfinished) words = mending.suggestion;
    else if (isMending && !isDoubted) {
      const isSettled = !found.clash && !found.circle;
      words = isSettled ? "That settles it: your answers now fit together." : mending.suggestion;
    }
    one(".times", card).disabled = !leaning;
    say(one(".said", card), answer ? inWords(answer) : leaning ? "Now choose by how much." : "");
    card.classList.toggle("doubted", isDoubted || unfinished);
    one(".advice", card).hidden = !words;
    say(one(".advice", card), words);
  });
}

// A card of links, each to what wants attention in a step.
function drawLinks(card, links, wanted) {
  card.hidden = !links.length;
  one("ul", card).replaceChildren(
    ...links.map(({ words, index }) => {
      const item = document.createElement("li");
      const link = Object.assign(document.createElement("button"), { type: "button" });
      link.onclick = () => {
        go(index);
        show(wanted());
      };
      item.append(Object.assign(link, { textContent: words }));
      return item;
    }),
  );
}

function drawSummary(reviews, left) {
  const leftOut = reviews.flatMap(({ complete, clash }, scenario) => {
    const words = `Revise ${scenarios[scenario].label}`;
    return complete && clash ? [{ words, index: FIRST_SCENARIO + scenario }] : [];
  });
  drawLinks(one("#todo"), left, firstUnanswered);
  drawLinks(one("#left-out"), leftOut, firstDoubted);
  one("#save").disabled = left.length > 0;
  all(".summary").forEach((card, scenario) => {
    const { complete, weights, clash } = reviews[scenario];
    card.hidden = !complete;
    if (!complete) return;
    card.classList.toggle("doubted", clash);
    const result = clash ? " Unless you revise them, they will be left out of this scenario." : "";
    say(one(".verdict", card), verdict(reviews[scenario]) + result);
    all(".bars i", card).forEach((bar, index) => {
      bar.style.width = `${(100 * weights[index]) / Math.max(...weights)}%`;
      say(bar.nextElementSibling, `${Math.round(100 * weights[index])}%`);
    });
  });
}

function draw() {
  const reviews = scenarios.map((_, scenario) => review(scenario));
  const left = stepsLeft(reviews);
  const here = reviews[step - FIRST_SCENARIO];
  const last = step === sections.length - 1;
  sections.forEach((section, index) => (section.hidden = index !== step));
  all("nav button").forEach((button, index) => {
    const done = index < sections.length - 1 && !left.some((each) => each.index === index);
    const { clash } = reviews[index - FIRST_SCENARIO] ?? {};
    button.ariaCurrent = index === step ? "step" : null;
    const state = done ? (clash ? ", answers clash" : ", done") : "";
    button.ariaLabel = one("span", button).textContent + state;
    say(one("i", button), done ? (clash ? "!" : "✓") : `${index + 1}`);
    button.className = done ? (clash ? "clash" : "done") : "";
  });
  if (here) drawPairs(step - FIRST_SCENARIO, here);
  if (last) drawSummary(reviews, left);
  const [given, asked] = here ? [here.answers, pairs] : [rated(), criteria];
  const count = `${one("h2", sections[step]).textContent}: ${given.length} of ${asked.length}`;
  say(one("#count"), step && !last ? count : "");
  const consistency = one("#consistency");
  say(consistency, here ? verdict(here) : "");
  consistency.dataset.cr = here?.cr ?? "";
  consistency.className = here?.clash || here?.circle ? "clash" : "";
  one("#show").hidden = !one(".pair.doubted", sections[step]);
  one("#owner").hidden = Object.keys(fields).length === 1 && !(step && name());
  say(one("#owner span"), name() ? `These are the answers of ${name()}.` : "These answers have no name yet.");
  one("#back").hidden = step === 0;
  one("#next").hidden = last;
}

// Moving about

function turnTo(to) {
  step = to;
  update();
  one("h2", sections[step]).focus({ preventScroll: true });
}

// Each step is an entry in the browser's history, so that its Back button stays on the page.
function go(to) {
  if (to !== step) history.pushState({ step: to }, "");
  mending = null;
  turnTo(to);
  scrollTo(0, 0);
}

const firstDoubted = () => one(".doubted input:checked", sections[step]);
const firstUnanswered = () =>
  all("input:enabled", sections[step]).find((input) => !fields[input.name]?.trim());

function show(input) {
  input?.focus({ preventScroll: true });
  input?.closest(".card").scrollIntoView({ block: "center" });
}

// Keeping it

// A browser may refuse storage. The questionnaire then still works, but not across a reload.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    storageWorks = false;
    say(one("#kept"), "This browser cannot keep your answers: finish and save in one go.");
    return null;
  }
}

function update() {
  const filled = all("input:checked, #expert");
  fields = Object.fromEntries(filled.map((input) => [input.name, input.value]));
  stored((store) => store.setItem(setup.key, JSON.stringify({ step, fields, mending })));
  say(one("#saved"), "");
  draw();
}

function answered({ target }) {
  const [kind, scenario, place] = target.name.split("-");
  if (kind === "side" || kind === "times") {
    const pair = Number(place);
    const { doubted, suggestion } = advice(review(scenario));
    if (doubted.includes(pair)) mending = { step, pair, suggestion };
    else if (mending?.step !== step || mending.pair !== pair) mending = null;
  }
  // A strength was chosen for one side, and says nothing of the other.
  if (kind === "side") all(".times input", target.closest(".pair")).forEach((each) => (each.checked = false));
  update();
}

function restore() {
  const kept = stored((store) => JSON.parse(store.getItem(setup.key)));
  form.reset();
  fields = { expert: "", ...kept?.fields };
  mending = kept?.mending ?? null;
  for (const [field, value] of Object.entries(fields)) form.elements[field].value = value;
  return kept?.step ?? 0;
}

// Many scripts write vowels as marks, and some have invisible joiners within words.
function fileName() {
  const words = name().toLowerCase().replace(/\p{Cf}/gu, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...["answers", ...words].join("-")].slice(0, 48).join("")}.json`;
}

function clear() {
  const whose = name() ? `the answers of ${name()}` : "these answers";
  if (!confirm(`Clear ${whose} from this browser? A file that was saved stays.`)) return;
  form.reset();
  go(0);
}

function takeStored() {
  restore();
  draw();
}

function save() {
  const saved = {
    detectrank_answers: 1,
    expert: name(),
    scale: setup.scale,
    cr_limit: setup.limit,
    familiarity: Object.fromEntries(criteria.map((each, i) => [each.name, +fields[`known-${i}`]])),
    answers: scenarios.flatMap((scenario, index) =>
      answersFor(index).map(({ i, j, ratio }) => ({
        scenario: scenario.name,
        a: criteria[i].name,
        b: criteria[j].name,
        preferred: criteria[ratio < 1 ? j : i].name,
        intensity: intensity(ratio),
      })),
    ),
  };
  const link = document.createElement("a");
  link.download = fileName();
  const file = new Blob([JSON.stringify(saved, null, 1)], { type: "application/json" });
  link.href = URL.createObjectURL(file);
  link.click();
  say(one("#saved"), `Look for ${link.download} among your downloads. Thank you!`);
}

form.oninput = answered;
form.onsubmit = (event) => event.preventDefault();
one("#expert").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) go(1);
};
all("nav button").forEach((button, index) => (button.onclick = () => go(index)));
one("#back").onclick = () => go(step - 1);
one("#next").onclick = () => go(step + 1);
one("#save").onclick = save;
one("#show").onclick = () => show(firstDoubted());
one("#clear").onclick = one("#owner button").onclick = clear;
addEventListener("popstate", ({ state }) => turnTo(state?.step ?? step));
// Another tab has newer answers: take them, so that this one never writes older ones over them.
addEventListener("storage", ({ key }) => key === setup.key && takeStored());
addEventListener("pageshow", ({ persisted }) => persisted && storageWorks && takeStored());
const keptStep = restore();
step = Math.min(history.state?.step ?? keptStep, sections.length - 1);
history.replaceState({ step }, "");
draw();
