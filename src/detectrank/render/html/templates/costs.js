// Finds each tool's cheapest setting as the base rate and the costs change.

control("costs", (saved, form, find, keep) => {
  const { baseRate, miss, falseAlarm } = form.elements;
  const noTool = [["flag nothing", 0, 0], ["flag everything", 1, 1]];
  const amount = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;
  const twoDigits = new Intl.NumberFormat("en", { style: "percent", minimumSignificantDigits: 2, maximumSignificantDigits: 2 }).format;
  const rate = (share, places) => (share > 0 && share < 0.01 ? twoDigits(share) : percent(share, places));

  function update() {
    const terms = [typedShare(baseRate.value), typedAmount(miss.value), typedAmount(falseAlarm.value)];
    if (!(terms[0] > 0 && terms[0] < 1)) return answer(find, BASE_RATE_RANGE);
    if (!(terms[1] + terms[2] > 0)) {
      return answer(find, "Give two costs of 0 or more, not both 0, with no comma between thousands.");
    }
    const without = { label: "(no tool)", ...cheapest(noTool, ...terms) };
    const order = [without, ...saved.tools.map(([label, options]) => {
      return { label, ...cheapest([...noTool, ...options], ...terms) };
    })].sort((a, b) => a.cost - b.cost || a.fpr - b.fpr);
    // Where false alarms cost nothing, a tool that misses nothing is still better than no tool.
    const gains = (each) => each.cost < without.cost || each.fpr < without.fpr && each.cost === without.cost;
    const first = order.filter((each) => each.cost === order[0].cost && gains(each));
    const uses = first.map(({ label, setting }) => label + (setting && ` with ${setting}`));
    const rows = order.map((each) =>
      row(
        first.includes(each) || (each === without && !first.length),
        words(each.label, [each.setting, each !== without && !gains(each) && "no gain"]),
        figure(rate(each.recall, 1)),
        figure(rate(each.fpr, 2)),
        figure(bar(each.cost / (without.cost || 1)), element("span", {}, amount(each.cost))),
      ),
    );
    answer(find, `Least cost: ${series(uses) || `use no tool, and ${without.setting}`}.`, rows);
  }

  find(".example").hidden = !saved.isExample;
  form.oninput = update;
  keep(
    () => [baseRate.value, miss.value, falseAlarm.value],
    (state = [percentField(saved.baseRate), saved.miss, saved.falseAlarm]) => {
      [baseRate.value, miss.value, falseAlarm.value] = state;
      update();
    },
  );
});
