// The grid's filters.
"use strict";

{
  const form = document.getElementById("filters");
  const clear = document.getElementById("clear");
  const sections = [...document.querySelectorAll(".device")].map((section) => ({
    section,
    headings: [...section.querySelectorAll(".library")],
    entries: [...section.querySelectorAll("[data-repro]")].map((body) => ({
      ...body.dataset,
      body,
      fails: body.dataset.fails.split(" "),
      text: `${body.dataset.repro} ${body.querySelector("th").textContent}`.toLowerCase(),
    })),
  }));
  const total = new Set(sections.flatMap(({ entries }) => entries.map((e) => e.repro))).size;

  const passes = (entry, { library, kind, release, open, q = "" }) =>
    (!library || entry.library === library) &&
    (!kind || entry.kind === kind) &&
    (!release || entry.fails.includes(release)) &&
    (!open || "open" in entry) &&
    q.toLowerCase().split(" ").every((word) => entry.text.includes(word));

  bindToAddress(form, (wanted) => {
    const isFiltered = Object.keys(wanted).length > 0;
    const shown = new Set();
    for (const { section, headings, entries } of sections) {
      const { device } = section.dataset;
      const libraries = new Set();
      for (const entry of entries) {
        const isShown = (wanted.device ?? device) === device && passes(entry, wanted);
        entry.body.toggleAttribute("hidden", !isShown);
        if (isShown) {
          libraries.add(entry.library);
          shown.add(entry.repro);
        }
      }
      for (const heading of headings) heading.hidden = !libraries.has(heading.textContent);
      section.hidden = isFiltered && !libraries.size && wanted.device !== device;
    }
    for (const column of document.querySelectorAll("thead .cell")) {
      column.classList.toggle("chosen", column.textContent === wanted.release);
    }
    form.elements.shown.value = `${shown.size} of ${total} failures`;
    document.getElementById("nothing").hidden = shown.size > 0 || !isFiltered;
    const href = `#${new URLSearchParams({ ask: wanted.q ?? "" })}`;
    Object.assign(document.getElementById("ask-instead"), { hidden: !wanted.q, href });
    clear.hidden = !isFiltered;
  });

  clear.addEventListener("click", () => {
    form.reset();
    form.dispatchEvent(new Event("input"));
    form.elements.q.focus();
  });
}
