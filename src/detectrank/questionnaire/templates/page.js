const setup = JSON.parse(document.getElementById("setup").textContent);
const { criteria, scenarios, pairs } = setup;
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = one("form");
const sections = all("section");
const FIRST_SCENARIO = 2;
let step = 0;
let fields = {};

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
  // Fewer answers than criteria cannot contradict each other.
  if (!complete && (answers.length < size || !linksAll(size, answers))) return { answers };
  const { weights, cr } = assess(size, answers, setup.randomIndex);
  const clash = cr >= setup.limit;
  const change = clash && complete && bestChange(size, answers, setup.randomIndex, setup.steps);
  return { answers, complete, weights, cr, clash, change: change?.cr < cr - 1e-9 && change };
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

function verdict({ answers, complete, cr, clash }) {
  if (cr === undefined) return "";
  if (complete && answers.every(({ ratio }) => ratio === 1)) return "All equal: is that your view?";
  // Rounded down, so that a figure under the limit never shows as the limit.
  const figure = `${(Math.floor(cr * 100 + 1e-9) / 100).toFixed(2)}; aim below ${setup.limit}`;
  return `${clash ? "Some answers clash" : complete ? "Consistent" : "Consistent so far"} (${figure}).`;
}

// A screen reader announces a status each time that it is written, even unchanged.
function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

function drawPairs(scenario, { answers, change }) {
  all(".pair", sections[step]).forEach((card, pair) => {
    const answer = answers.find((each) => each.pair === pair);
    const leaning = Boolean(Number(fields[`side-${scenario}-${pair}`]));
    const doubted = change?.pair === pair;
    one(".times", card).disabled = !leaning;
    say(one(".said", card), answer ? inWords(answer) : leaning ? "Now choose by how much." : "");
    card.classList.toggle("doubted", doubted);
    one(".advice", card).hidden = !doubted;
    if (doubted) {
      const advice = `This answer fits the others least. They suggest: ${inWords(change)}`;
      say(one(".advice", card), `${advice} Change it only if you agree.`);
    }
  });
}

function drawSummary(reviews, left) {
  one("#todo").hidden = !left.length;
  one("#save").disabled = left.length > 0;
  one("#todo ul").replaceChildren(
    ...left.map(({ words, index }) => {
      const item = document.createElement("li");
      const link = Object.assign(document.createElement("button"), { type: "button" });
      item.append(Object.assign(link, { textContent: words, onclick: () => go(index) }));
      return item;
    }),
  );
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
    const clash = reviews[index - FIRST_SCENARIO]?.clash;
    button.ariaCurrent = index === step ? "step" : null;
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
  consistency.className = here?.clash ? "clash" : "";
  one("#show").hidden = !here?.change;
  one("#back").hidden = step === 0;
  one("#next").hidden = last;
}

// Keeping it

// A browser may refuse storage. The questionnaire then still works, but not across a reload.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    say(one("#kept"), "This browser cannot keep your answers: finish and save in one go.");
    return null;
  }
}

function update() {
  const filled = all("input:checked, #expert");
  fields = Object.fromEntries(filled.map((input) => [input.name, input.value]));
  stored((store) => store.setItem(setup.key, JSON.stringify({ step, fields })));
  say(one("#saved"), "");
  draw();
}

function restore() {
  const kept = stored((store) => JSON.parse(store.getItem(setup.key)));
  form.reset();
  fields = { expert: "", ...kept?.fields };
  for (const [field, value] of Object.entries(fields)) form.elements[field].value = value;
  return kept?.step ?? 0;
}

function go(to) {
  step = to;
  update();
  one("h2", sections[step]).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function save() {
  const saved = {
    detectrank_answers: 1,
    expert: name(),
    scale: setup.scale,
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
  link.download = `answers-${name().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}.json`;
  const file = new Blob([JSON.stringify(saved, null, 1)], { type: "application/json" });
  link.href = URL.createObjectURL(file);
  link.click();
  say(one("#saved"), `Look for ${link.download} among your downloads. Thank you!`);
}

form.oninput = update;
form.onsubmit = (event) => event.preventDefault();
one("#expert").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) go(1);
};
all("nav button").forEach((button, index) => (button.onclick = () => go(index)));
one("#back").onclick = () => go(step - 1);
one("#next").onclick = () => go(step + 1);
one("#save").onclick = save;
one("#show").onclick = () => {
  const card = one(".doubted", sections[step]);
  one("input:checked", card).focus({ preventScroll: true });
  card.scrollIntoView({ block: "center" });
};
one("#clear").onclick = () => {
  if (!confirm("Clear all your answers from this browser?")) return;
  form.reset();
  go(0);
};
// Another tab has newer answers: take them, so that this one never writes older ones over them.
addEventListener("storage", (event) => {
  if (event.key !== setup.key) return;
  restore();
  draw();
});
step = restore();
draw();
