// Arrow keys move through a grid, so that Tab need not stop at every cell.
"use strict";

for (const grid of document.querySelectorAll(".grid, [data-arrows]")) {
  // Where a row's name is no link, Tab stops at its first cell.
  if ("arrows" in grid.dataset) {
    for (const row of grid.querySelectorAll("tbody tr")) {
      for (const link of [...row.querySelectorAll("a[href]")].slice(1)) link.tabIndex = -1;
    }
  }

  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const rows = [...grid.querySelectorAll("tbody:not([hidden], .library) tr")];
    const links = (row) => [...(row?.querySelectorAll("a[href]") ?? [])];
    const y = rows.indexOf(event.target.closest("tr"));
    const x = links(rows[y]).indexOf(event.target);
    const [row, column] = {
      ArrowLeft: [y, x - 1],
      ArrowRight: [y, x + 1],
      ArrowUp: [y - 1, x],
      ArrowDown: [y + 1, x],
      Home: [y, 0],
      End: [y, links(rows[y]).length - 1],
    }[event.key] ?? [];
    const next = links(rows[row])[column];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });

  // A cell's label is its tooltip too; writing both into the page would double its size.
  grid.addEventListener("mouseover", ({ target }) => {
    if (target.matches(".cell a")) target.title = target.getAttribute("aria-label");
  });
}
