// What every page does.

const kept = { ...history.state };

/**
 * Keep a part's state in the tab's history, so that it outlasts a reload and follows Back.
 * `show` is called now, with undefined on a first visit. Return what saves the state.
 */
function remembered(name, read, show) {
  show(kept[name]);
  addEventListener("popstate", ({ state }) => state && show((kept[name] = state[name])));
  return () => {
    kept[name] = read();
    history.replaceState(kept, "");
  };
}
history.replaceState(kept, "");

const sections = [...document.querySelectorAll("details")];
const saveSections = remembered(
  "open",
  () => sections.map(({ open }) => open),
  (state = []) => sections.forEach((section, at) => (section.open = state[at] ?? false)),
);
sections.forEach((section) => section.addEventListener("toggle", saveSections));

// Collapsed sections, but for the long ones, are opened for printing and closed afterwards.
addEventListener("beforeprint", () => {
  const collapsed = [...document.querySelectorAll("details:not([open], .lengthy)")];
  const setOpen = (open) => collapsed.forEach((section) => (section.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

// A mark's description becomes its tooltip.
document.addEventListener("pointerover", ({ target }) => {
  if (target.matches("path[aria-label]:empty")) {
    const title = document.createElementNS(target.namespaceURI, "title");
    title.textContent = target.getAttribute("aria-label");
    target.append(title);
  }
});
