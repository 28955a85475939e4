// The upgrade view. The effect of each pair of verdicts is decided in answers/upgrade.py.
"use strict";

{
  const { columns, states, headings, effects, rows, survey } = VERDICTS;
  const form = document.getElementById("pair");
  const small = (...text) => element("p", { className: "small" }, ...text);

  function mark(state) {
    const [symbol, meaning] = states[state];
    const attributes = { className: `mark ${state}`, role: "img", ariaLabel: meaning, title: meaning };
    return element("span", attributes, symbol);
  }

  function notes(row, effect, sides) {
    if (effect === "heals") return [];
    if (effect === "breaks" || effect === "stays") {
      const verified = row.workarounds.find(({ works }) => works.includes(columns[sides[1]]));
      return [verified && small("Workaround: ", ...prose(verified.text))];
    }
    return sides.map((side) => {
      const detail = row.details[columns[side]];
      return small(`${columns[side]}: ${states[row.states[side]][1]}`, detail && `: ${detail}`);
    });
  }

  function item(row, effect, sides) {
    const [before, after] = sides.map((side) => mark(row.states[side]));
    const link = element("a", { href: failurePage(row.repro) }, ...prose(row.title));
    const made = element(
      "li",
      {},
      element("span", { className: "turn" }, before, "→", after),
      element("div", {}, link, row.variant && ` with ${row.variant}`, ...notes(row, effect, sides)),
    );
    made.dataset.repro = row.repro;
    return made;
  }

  function packagesSection(sides) {
    const [before, after] = sides.map((side) => columns[side]);
    const items = (survey.moves[`${before} ${after}`] ?? []).map(([name, effect]) => {
      const { page, working } = survey.packages[name];
      const link = element("a", { href: page }, name);
      return element("li", {}, element("div", {}, link, ` ${survey.headings[effect]}`, small(`With ${after}: ${working[after]}`)));
    });
    return items.length ? [element("h2", {}, "Packages"), element("ul", { className: "card list" }, ...items)] : [];
  }

  bindToAddress(form, ({ from, to, device, variants }) => {
    const sides = [form.elements.from.selectedIndex, form.elements.to.selectedIndex];
    const effectOn = (row) => effects[row.states[sides[0]]][row.states[sides[1]]];
    const tiles = [];
    const sections = [];
    for (const [effect, [heading, meaning]] of Object.entries(headings)) {
      const found = rows[device].filter((row) => (variants || !row.variant) && effectOn(row) === effect);
      const count = element("b", { className: found.length ? effect : "zero" }, `${found.length}`);
      const link = found.length ? { href: `#${effect}` } : {};
      tiles.push(element("a", { className: "card", ...link }, count, heading));
      if (!found.length) continue;
      const explained = meaning.replace("{old}", from).replace("{new}", to);
      sections.push(
        element(
          "section",
          { id: effect },
          element("h2", {}, heading, " ", element("span", { className: "small" }, explained)),
          element("ul", { className: "card list" }, ...found.map((row) => item(row, effect, sides))),
        ),
      );
    }
    document.getElementById("tally").replaceChildren(...tiles);
    document.getElementById("effects").replaceChildren(...sections);
    document.getElementById("packages").replaceChildren(...packagesSection(sides));
    const flags = (device === "gpu" ? " --device gpu" : "") + (variants ? " --variants" : "");
    document.getElementById("command").textContent = `tfrepro compare ${from} ${to}${flags}`;
  });
}
