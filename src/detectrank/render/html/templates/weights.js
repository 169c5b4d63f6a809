// Ranks the tools again as the weights and the base rate change.

control("weights", ({ method, isProduct, baseRate, scenarios }, form, find) => {
  const fields = form.elements;
  const saved = () => scenarios.map(({ criteria }) => criteria.map(({ weight }) => weight));
  let chosen = saved();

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

  function update() {
    const at = fields.scenario.selectedIndex;
    const total = chosen[at].reduce((sum, weight) => sum + weight);
    const weights = chosen[at].map((weight) => weight / (total || 1));
    form.querySelectorAll("[type=range]").forEach((slider, criterion) => {
      slider.ariaValueText = slider.nextSibling.textContent = percent(weights[criterion], 0);
    });
    const rate = fields.baseRate.value ? fields.baseRate.valueAsNumber / 100 : null;
    if (!total) return answer(find, "Give at least one criterion some weight.");
    if (rate !== null && !(rate > 0 && rate < 1)) return answer(find, BASE_RATE_RANGE);
    const order = ranked(scenarios[at], weights, rate, isProduct);
    const first = order.filter(({ rank }) => rank === 1).map(({ tool }) => tool.label);
    const rows = order.map(({ tool, rank, score }) =>
      row(
        rank === 1,
        figure(rank),
        words(tool.label, [tool.setting, tool.aboveChance === false && "not shown to beat guessing"]),
        figure(bar(score), score.toFixed(3)),
        figure(tool.rank),
      ),
    );
    if (order.every(({ tool }) => tool.aboveChance === false)) {
      return answer(find, "No tool is shown to beat guessing.", rows);
    }
    answer(find, `${series(first)} ${first.length > 1 ? "share first place" : "comes first"}.`, rows);
  }

  function reset() {
    chosen = saved();
    fields.baseRate.value = percentField(baseRate);
    showScenario();
  }

  fields.scenario.append(...scenarios.map(({ name }) => new Option(name)));
  find(".other-method").hidden = method === (isProduct ? "wpm" : "wsm");
  find(".this-method").textContent = isProduct ? "product" : "sum";
  find(".saved-method").textContent = method.toUpperCase();
  form.oninput = ({ target }) => (target === fields.scenario ? showScenario() : update());
  find("button").onclick = reset;
  reset();
});
