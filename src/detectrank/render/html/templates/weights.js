// Ranks the tools again as the weights and the base rate change.

control("weights", ({ method, isProduct, baseRate, scenarios, ...more }, form, find, keep) => {
  const fields = form.elements;
  const choices = new Map(more.choices);
  const saved = scenarios.map(({ criteria }) => criteria.map(({ weight }) => weight));
  const quoted = (text, quote, escaped) => quote + text.replaceAll(quote, escaped) + quote;
  let chosen;

  function showScenario() {
    const at = fields.scenario.selectedIndex;
    const sliders = scenarios[at].criteria.map(({ label }, criterion) => {
      const slider = element("input", { type: "range", max: 1, step: "any" });
      slider.value = chosen[at][criterion];
      slider.oninput = () => (chosen[at][criterion] = slider.valueAsNumber);
      return element("label", {}, element("span", {}, label), slider, element("span", {}));
    });
    find(".sliders").replaceChildren(...sliders);
    update();
  }

  /** Return the shell's lines that rank the tools with these weights. */
  function command({ criteria }, weights, rate) {
    const used = (all) => all.filter((_, at) => weights[at] > 0);
    const cell = (name) => (/[",\n]/.test(name) ? quoted(name, '"', '""') : name);
    const table = [
      ["scenario", ...used(criteria).map(({ name }) => cell(name))],
      ["mine", ...used(weights).map((weight) => Number(weight.toPrecision(6)))],
    ].map((cells) => quoted(cells.join(), "'", `'\\''`));
    const atRate = rate === null ? "" : ` --base-rate ${Number(rate.toPrecision(12))}`;
    return `printf '%s\\n' ${table.join(" ")} > my-weights.csv\n${more.command} --weights my-weights.csv${atRate}`;
  }

  function update() {
    const at = fields.scenario.selectedIndex;
    const total = chosen[at].reduce((sum, weight) => sum + weight);
    const weights = chosen[at].map((weight) => weight / (total || 1));
    form.querySelectorAll("[type=range]").forEach((slider, criterion) => {
      slider.ariaValueText = slider.nextSibling.textContent = percent(weights[criterion], 0);
    });
    const typed = fields.baseRate.value.trim();
    const rate = typed ? typedShare(typed) : null;
    find(".exact").hidden = true;
    if (!total) return answer(find, "Give at least one criterion some weight.");
    if (typed && !(rate > 0 && rate < 1)) return answer(find, BASE_RATE_RANGE);
    const isSaved = `${chosen[at]} ${typed}` === `${saved[at]} ${percentField(baseRate)}`;
    const order = ranked(scenarios[at], weights, rate ?? more.commonBaseRate, isProduct, isSaved ? new Map() : choices);
    const first = order.filter(({ rank }) => rank === 1).map(({ tool }) => tool.label);
    const rows = order.map(({ tool, setting, rank, score }) =>
      row(
        rank === 1,
        figure(rank),
        words(tool.label, [setting, tool.aboveChance === false && "not shown to beat guessing"]),
        figure(bar(score), score.toFixed(3)),
        figure(tool.rank),
      ),
    );
    find(".exact").hidden = isSaved;
    find("pre").textContent = command(scenarios[at], weights, rate);
    find(".score").textContent = isSaved ? "Score" : "Estimated score";
    if (order.every(({ tool }) => tool.aboveChance === false)) {
      return answer(find, "No tool is shown to beat guessing.", rows);
    }
    const place = first.length > 1 ? "share first place" : "comes first";
    answer(find, `${series(first)} ${place}${isSaved ? "" : ", by this estimate"}.`, rows);
  }

  function show(state) {
    chosen = structuredClone(state?.chosen ?? saved);
    fields.baseRate.value = state?.baseRate ?? percentField(baseRate);
    fields.scenario.selectedIndex = state?.scenario ?? 0;
    showScenario();
  }

  fields.scenario.append(...scenarios.map(({ name }) => new Option(name)));
  fields.baseRate.parentNode.hidden = !more.takesBaseRate;
  find(".other-method").hidden = method === (isProduct ? "wpm" : "wsm");
  find(".this-method").textContent = isProduct ? "product" : "sum";
  find(".saved-method").textContent = method.toUpperCase();
  form.oninput = ({ target }) => (target === fields.scenario ? showScenario() : update());
  find("button").onclick = () => show({ scenario: fields.scenario.selectedIndex });
  keep(() => ({ chosen, baseRate: fields.baseRate.value, scenario: fields.scenario.selectedIndex }), show);
});
