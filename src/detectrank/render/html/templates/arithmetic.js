// All of the page's arithmetic. The tests hold it to the results of Python.

const ratio = (part, whole) => (whole === 0 ? NaN : part / whole);
const entropy = (one, other) =>
  [one, other].reduce((sum, n) => (n > 0 ? sum - n * Math.log(n / (one + other)) : sum), 0);

/** Return the metrics that a scenario may weigh, from 0 to 1. An undefined one is NaN. */
function criteriaOf(counts, baseRate, isProduct) {
  const scaled = (signed) => (isProduct ? Math.max(signed, 0) : (signed + 1) / 2);
  // Against incidents, precision goes by the merged alarms and not by the stretches in fp.
  let [tp, fp, fn, tn, alarms = fp, timeliness = NaN] = counts.map((count) => count ?? NaN);
  const recall = ratio(tp, tp + fn);
  const fpr = ratio(fp, fp + tn);
  if (baseRate !== null) {
    alarms = (1 - baseRate) * ratio(alarms, fp + tn);
    [tp, fn] = [baseRate * recall, baseRate * (1 - recall)];
    [fp, tn] = [(1 - baseRate) * fpr, (1 - baseRate) * (1 - fpr)];
  }
  const precision = ratio(tp, tp + alarms);
  const npv = ratio(tn, tn + fn);
  const informedness = recall - fpr;
  const markedness = precision + npv - 1;
  const mcc = Math.sign(informedness) * Math.sqrt(Math.abs(informedness * (ratio(tp, tp + fp) + npv - 1)));
  const unexplained = ratio(entropy(tp, fp) + entropy(fn, tn), entropy(tp + fn, fp + tn));
  return {
    recall,
    timeliness,
    precision,
    npv,
    specificity: 1 - fpr,
    f1: ratio(2 * tp, 2 * tp + alarms + fn),
    accuracy: ratio(tp + tn, tp + fp + fn + tn),
    f2: ratio(5 * tp, 5 * tp + alarms + 4 * fn),
    f0_5: ratio(5 * tp, 5 * tp + 4 * alarms + fn),
    informedness: scaled(informedness),
    markedness: scaled(markedness),
    mcc: scaled(mcc),
    cid: informedness > 0 ? 1 - unexplained : 0,
  };
}

/**
 * Return a scenario's tools in order: those that beat guessing by score, then the others.
 * A tool that has `choices` moves to the best of them.
 */
function ranked(scenario, weights, baseRate, isProduct, choices) {
  const behind = (a, b) => b.merit.map((part, at) => part - a.merit[at]).find(Boolean) ?? 0;
  function judged(tool, counts, standing) {
    const metrics = criteriaOf(counts, baseRate, isProduct);
    const values = new Map([...Object.entries(metrics), ...tool.others]);
    const value = (name) => values.get(name) || 0;
    const score = isProduct
      ? scenario.criteria.reduce((all, c, at) => all * value(c.name) ** weights[at], 1)
      : scenario.criteria.reduce((sum, c, at) => sum + weights[at] * value(c.name), 0);
    standing ??= Number(metrics.informedness > (isProduct ? 0 : 0.5) + 1e-12);
    const tieBreak = Math.round(1e7 * value(scenario.tieBreak));
    return { score, merit: [standing, Math.round(1e10 * score), tieBreak] };
  }
  const scored = scenario.tools.map((tool) => {
    const [{ setting, counts } = tool] = (choices.get(tool.name) ?? [])
      .map(([setting, seen, counts]) => ({ setting, counts, ...judged(tool, seen) }))
      .sort(behind);
    return { tool, setting, ...judged(tool, counts, tool.standing) };
  });
  return scored
    .map((each) => ({ ...each, rank: 1 + scored.filter((rival) => behind(each, rival) > 0).length }))
    .sort(behind);
}

/** Return the option that costs least per event; of equals, the one with fewest false alarms. */
function cheapest(options, baseRate, miss, falseAlarm) {
  return options
    .map(([setting, fpr, recall]) => {
      const cost = baseRate * (1 - recall) * miss + (1 - baseRate) * fpr * falseAlarm;
      return { setting, fpr, recall, cost: Number(cost.toPrecision(12)) };
    })
    .sort((a, b) => a.cost - b.cost || a.fpr - b.fpr)[0];
}
