// Finds any unit by name, however many there are.

const UNITS_AT_ONCE = 50;
const LOWEST_UNITS = 3;

control("units", ({ units }, form, find, keep) => {
  const { search } = form.elements;
  const draw = ([name, score, tier, ...more]) =>
    row(false, words(name), figure(score), figure(tier), ...more.map((text) => words(text)));

  function update() {
    const term = search.value.trim().toLowerCase();
    form.parentNode.toggleAttribute("data-used", Boolean(term));
    if (!term) {
      const last = units.slice(-LOWEST_UNITS);
      return answer(find, `The last ${last.length} of ${counted(units.length, "unit")}. Type a name to find any other.`, last.map(draw));
    }
    // The shortest names first, so that "unit 1" is not lost among the hundreds that begin so.
    const found = units.filter(([name]) => name.toLowerCase().includes(term)).sort(([a], [b]) => a.length - b.length);
    const cut = found.length > UNITS_AT_ONCE ? ` The first ${UNITS_AT_ONCE} are shown.` : "";
    answer(find, `${counted(found.length, "unit")}.${cut}`, found.slice(0, UNITS_AT_ONCE).map(draw));
  }

  form.oninput = update;
  keep(
    () => search.value,
    (typed = "") => {
      search.value = typed;
      update();
    },
  );
});
