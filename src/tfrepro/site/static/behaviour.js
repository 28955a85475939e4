// The filters of the list of changes in behaviour.
"use strict";

{
  const form = document.getElementById("change-filters");
  const clear = document.getElementById("clear");
  const entries = [...document.querySelectorAll(".arrival li")].map((item) => ({
    item,
    kind: item.closest("[data-kind]").dataset.kind,
    setup: item.closest("[data-setup]").dataset.setup,
    text: `${item.dataset.names} ${item.textContent}`.toLowerCase(),
  }));

  // The survey writes `keras.layers.LSTM` where people also write `tf.keras.layers.LSTM`.
  const wordsOf = (text) => text.toLowerCase().replace(/\b(tf|tensorflow)\.keras\b/g, "keras").split(" ");

  const passes = (entry, { kind, setup, q = "" }) =>
    (!kind || entry.kind === kind || (kind === "silent" && entry.kind !== "error")) &&
    (!setup || entry.setup === setup) &&
    wordsOf(q).every((word) => entry.text.includes(word));

  bindToAddress(form, (wanted) => {
    const isFiltered = Object.keys(wanted).length > 0;
    for (const entry of entries) entry.item.hidden = !passes(entry, wanted);
    for (const section of document.querySelectorAll(".arrival, .arrival section")) {
      section.hidden = !section.querySelector("li:not([hidden])");
    }
    const shown = entries.filter(({ item }) => !item.hidden).length;
    form.elements.shown.value = `${shown} of ${entries.length} changes`;
    document.getElementById("nothing").hidden = shown > 0 || !isFiltered;
    clear.hidden = !isFiltered;
  });

  clear.addEventListener("click", () => {
    form.reset();
    form.dispatchEvent(new Event("input"));
    form.elements.q.focus();
  });
}
