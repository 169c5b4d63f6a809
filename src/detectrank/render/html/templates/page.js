// What every page does.

// Folded sections are opened for printing, and folded again afterwards.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open])")];
  const setOpen = (open) => folded.forEach((section) => (section.open = open));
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
