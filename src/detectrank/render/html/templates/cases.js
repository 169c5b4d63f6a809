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

control("cases", ({ fates, tools, ...packed }, form, find, keep) => {
  const fields = form.elements;
  const cases = unpacked(packed.cases);
  const findings = unpacked(packed.findings);
  const ledgers = Map.groupBy(findings, ({ tool }) => tool);
  tools.forEach((tool, at) => {
    tool.misses = new Map(tool.misses.map(([row, why, near]) => [row, { why, near: ledgers.get(at)?.[near] }]));
  });
  for (const each of cases) each.findings = [];
  for (const each of findings) each.cases.forEach((at) => cases[at].findings.push(each));
  let most = CASES_AT_ONCE;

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

  const missing = (each, chosen) => chosen.filter((tool) => OUTCOMES.fn(each, tool));
  const findingWords = (each) => [each.rule, cwes(each), each.line && `line ${each.line}`].filter(Boolean).join(", ");

  /** Give the reason of each tool that missed a case. Tools with the same one share it. */
  function reasons(each, chosen) {
    const told = (tool) => {
      const { why = tool.otherMisses, near } = tool.misses.get(each.at) ?? {};
      return [why, near ? findingWords(near) : ""];
    };
    const parts = [...Map.groupBy(missing(each, chosen), (tool) => told(tool).join()).values()].map((alike) => {
      const [why, near] = told(alike[0]);
      const who = alike.length > 3 ? `${alike.length} tools` : series(alike.map(({ label }) => label));
      return element("div", {}, `${who}: ${why}`, near && element("small", {}, near));
    });
    return element("td", { className: "words" }, ...(parts.length ? parts : ["-"]));
  }

  /** Return the chosen tools' findings that flag a case, or that came closest to it. */
  const findingsAt = (each, chosen) => [
    ...each.findings.filter(({ tool }) => chosen.includes(tools[tool])),
    ...chosen.flatMap((tool) => tool.misses.get(each.at)?.near ?? []),
  ];

  const CASES = {
    noun: "case",
    rows: cases,
    columns: ["Case", "Truth", "Flagged by", "Not flagged by", "Why it was missed"],
    passes: (each, show, chosen) => chosen.some((tool) => OUTCOMES[show](each, tool)),
    isIn: (each, category) => each.category === category,
    text: (each, chosen) => [each.id, place(each), each.topic, each.category, cwes(each), ...findingsAt(each, chosen).map(({ rule }) => rule)],
    cells: (each, chosen) => [
      words(each.id, [each.project, place(each), each.topic]),
      words(each.vulnerable ? "Vulnerable" : "Safe", [each.category, cwes(each)]),
      words(labels(tools.filter((tool) => flags(tool, each)))),
      words(labels(tools.filter((tool) => !flags(tool, each)))),
      reasons(each, chosen),
    ],
  };
  const FINDINGS = {
    noun: "finding",
    rows: findings,
    columns: ["Tool", "Place", "Rule", "What became of it"],
    passes: (each, show, chosen) =>
      (show === "total" || show === each.fate) && chosen.includes(tools[each.tool]),
    isIn: (each, category) => each.categories.includes(category),
    text: (each) => [place(each), each.rule, cwes(each), ids(each)],
    cells: (each) => [
      words(tools[each.tool].label),
      words(place(each) || "-", [each.project]),
      words(each.rule, [cwes(each)]),
      words(fate(each), [ids(each)]),
    ],
  };

  // False alarms on no case. A category's count has none, as a category is made of cases.
  const STRAYS = {
    ...FINDINGS,
    passes: (each, show, chosen) => each.isStray && chosen.includes(tools[each.tool]),
    isIn: () => false,
    cells: (each) => [
      words("No case", [each.project, place(each)]),
      words(fate(each), [each.rule, cwes(each)]),
      words(tools[each.tool].label),
      words("-"),
      words("-"),
    ],
  };

  function update() {
    const { show, tool, category, project, search } = Object.fromEntries(new FormData(form));
    const view = show in OUTCOMES ? CASES : FINDINGS;
    const chosen = tools.filter(({ name }) => !tool || name === tool);
    const terms = search.toLowerCase().match(/\S+/g) ?? [];
    const has = (parts) => terms.every((term) => parts.some((part) => part?.toLowerCase().includes(term)));
    const select = (view) =>
      view.rows
        .filter(
          (each) =>
            view.passes(each, show, chosen) &&
            (!category || view.isIn(each, category)) &&
            (!project || each.project === project) &&
            (!terms.length || has(view.text(each, chosen))),
        )
        .map((each) => () => row(false, ...view.cells(each, chosen)));
    const [own, strays] = [select(view), show === "fp" ? select(STRAYS) : []];
    const found = own.concat(strays);
    let status = `${counted(own.length, view.noun)}.`;
    if (strays.length) {
      status = `${counted(found.length, "false alarm")}: ${number(own.length)} on safe cases and ${number(strays.length)} on no case.`;
    }
    const unsaved = chosen.reduce((sum, each) => sum + each.unsavedStrays, 0);
    if (show === "fp" && unsaved) status += ` In all, ${number(unsaved)} more match no case: see the findings.`;
    if (found.length > most) status += ` The first ${number(most)} are shown.`;
    const heads = view.columns.map((name) => element("th", { scope: "col", className: "words" }, name));
    find("thead").replaceChildren(row(false, ...heads));
    answer(find, status, found.slice(0, most).map((draw) => draw()));
    find("button").hidden = found.length <= most;
  }

  function restart() {
    most = CASES_AT_ONCE;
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
  function show(filters = "") {
    form.reset();
    for (const [name, value] of new URLSearchParams(filters)) fields[name].value = value;
    restart();
  }
  const save = keep(() => String(new URLSearchParams(new FormData(form))), show);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-filters]");
    if (!link) return;
    event.preventDefault();
    history.pushState(history.state, "", link.hash); // Back returns to the count
    show(link.dataset.filters);
    save();
    form.closest("details").open = true;
    form.parentNode.scrollIntoView();
    form.parentNode.focus();
  });
});
