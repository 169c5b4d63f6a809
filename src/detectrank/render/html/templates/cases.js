// The searchable table of cases and findings. Any linked count on the page opens it.

const CASES_AT_ONCE = 50;

/** Return rows from columns, each its distinct values and the steps from one row's to the next. */
function unpacked(columns) {
  const rows = Object.values(columns)[0][1].map((_, at) => ({ at }));
  for (const [name, [values, steps]] of Object.entries(columns)) {
    let place = 0;
    steps.forEach((step, at) => (rows[at][name] = values[(place += step)]));
  }
  return rows;
}

control("cases", ({ fates, tools, ...packed }, form, find) => {
  const fields = form.elements;
  const cases = unpacked(packed.cases);
  const findings = unpacked(packed.findings);
  const unmatchedAt = Map.groupBy(findings.filter((f) => !f.cases.length), (f) => f.site);
  let most = CASES_AT_ONCE;
  let counted = 0; // the count that was followed here

  const flags = (tool, each) => tool.flags[each.at] === "1";
  const cwes = (each) => each.cwes.map((cwe) => `CWE-${cwe}`).join(" ");
  const place = (each) => [each.location, each.line].filter(Boolean).join(":");
  const ids = (finding) => finding.cases.map((at) => cases[at].id).join(", ");
  const fate = (finding) => fates[finding.fate] ?? finding.fate;
  const labels = (some) => {
    const isMost = some.length > Math.max(3, tools.length / 2);
    if (isMost) return some.length < tools.length ? `The other ${some.length}` : "All the tools";
    return some.map((tool) => tool.label).join(", ") || "-";
  };
  const OUTCOMES = {
    "": () => true,
    tp: (each, tool) => each.vulnerable && flags(tool, each),
    fn: (each, tool) => each.vulnerable && !flags(tool, each),
    fp: (each, tool) => !each.vulnerable && flags(tool, each),
    tn: (each, tool) => !each.vulnerable && !flags(tool, each),
    alone: (each, tool) => each.vulnerable && tools.every((t) => flags(t, each) === (t === tool)),
    none: (each) => each.vulnerable && !tools.some((tool) => flags(tool, each)),
  };

  /** Say what the tools that missed a case did report in its file, nearest first. */
  function nearMisses(each, chosen) {
    const apart = (finding) => Math.abs(finding.line - each.line);
    const missed = ({ tool }) => chosen.includes(tools[tool]) && !flags(tools[tool], each);
    const near = each.vulnerable ? (unmatchedAt.get(each.site) ?? []).filter(missed) : [];
    if (!near.length) return words("-");
    const [nearest] = near.sort((a, b) => apart(a) - apart(b));
    const details = [nearest.rule, cwes(nearest), nearest.line && `line ${nearest.line}`];
    return words(`${tools[nearest.tool].label}: ${fate(nearest)}`, details);
  }

  const CASES = {
    noun: "case",
    rows: cases,
    columns: ["Case", "Truth", "Flagged by", "Not flagged by", "Nearest finding that did not match"],
    passes: (each, show, chosen) => chosen.some((tool) => OUTCOMES[show](each, tool)),
    isIn: (each, category) => each.category === category,
    text: (each) => [each.id, place(each), each.topic, each.category, cwes(each)],
    cells: (each, chosen) => [
      words(each.id, [each.project, place(each), each.topic]),
      words(each.vulnerable ? "Vulnerable" : "Safe", [each.category, cwes(each)]),
      words(labels(tools.filter((tool) => flags(tool, each)))),
      words(labels(tools.filter((tool) => !flags(tool, each)))),
      nearMisses(each, chosen),
    ],
  };
  const FINDINGS = {
    noun: "finding",
    rows: findings,
    columns: ["Tool", "Place", "Rule", "What became of it"],
    passes: (each, show, chosen) =>
      (show === "total" || show === each.fate) && chosen.includes(tools[each.tool]),
    isIn: (each, category) => each.cases.some((at) => cases[at].category === category),
    text: (each) => [place(each), each.rule, cwes(each), ids(each)],
    cells: (each) => [
      words(tools[each.tool].label),
      words(place(each) || "-", [each.project]),
      words(each.rule, [cwes(each)]),
      words(fate(each), [ids(each)]),
    ],
  };

  function update() {
    const { show, tool, category, project, search } = Object.fromEntries(new FormData(form));
    const view = show in OUTCOMES ? CASES : FINDINGS;
    const chosen = tools.filter(({ name }) => !tool || name === tool);
    const terms = search.toLowerCase().match(/\S+/g) ?? [];
    const text = (each) => (each.text ??= view.text(each).join(" ").toLowerCase());
    const found = view.rows.filter(
      (each) =>
        view.passes(each, show, chosen) &&
        (!category || view.isIn(each, category)) &&
        (!project || each.project === project) &&
        terms.every((term) => text(each).includes(term)),
    );
    const number = (count) => count.toLocaleString("en");
    let status = `${number(found.length)} ${view.noun}${found.length === 1 ? "" : "s"}.`;
    if (show === "fp" && counted > found.length) {
      status += ` The other ${number(counted - found.length)} match no case: see the findings.`;
    }
    if (found.length > most) status += ` The first ${number(most)} are shown.`;
    const heads = view.columns.map((name) => element("th", { scope: "col", className: "words" }, name));
    find("thead").replaceChildren(row(false, ...heads));
    answer(find, status, found.slice(0, most).map((each) => row(false, ...view.cells(each, chosen))));
    find("button").hidden = found.length <= most;
  }

  function restart(count = 0) {
    [most, counted] = [CASES_AT_ONCE, count];
    update();
    find(".rows").scrollTop = 0;
  }

  const distinct = (rows, name) => [...new Set(rows.map((each) => each[name]))].filter(Boolean).sort();
  const findingsOption = (name) => new Option(`Findings: ${name.replaceAll("-", " ")}`, name);
  find("optgroup:last-child").append(...distinct(findings, "fate").map(findingsOption));
  fields.tool.append(...tools.map(({ name, label }) => new Option(label, name)));
  for (const name of ["category", "project"]) {
    for (const value of distinct(cases, name)) fields[name].add(new Option(value, value));
    fields[name].parentNode.hidden = fields[name].length < 2;
  }
  form.oninput = () => restart();
  // Fifty rows of thousands are worth printing only if the reader chose them.
  form.parentNode.addEventListener("focusin", () => (form.parentNode.dataset.used = ""));
  find("button").onclick = () => {
    most += 4 * CASES_AT_ONCE;
    update();
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-filters]");
    if (!link) return;
    form.reset();
    for (const [name, value] of new URLSearchParams(link.dataset.filters)) fields[name].value = value;
    form.closest("details").open = true;
    restart(Number(link.textContent.replaceAll(",", "")));
  });
  restart();
});
