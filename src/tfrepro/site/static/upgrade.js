// The upgrade view. The effect of each pair of verdicts is decided in features/compare/upgrade.py.
"use strict";

{
  const { columns, states, headings, effects, refusals, rows, survey, names, models, hurts } = VERDICTS;
  const form = document.getElementById("pair");
  const small = (...text) => element("p", { className: "small" }, ...text);

  function mark(state) {
    const [symbol, meaning] = states[state];
    const attributes = { className: `mark ${state}`, role: "img", ariaLabel: meaning, title: meaning };
    return element("span", attributes, symbol);
  }

  function notes(row, effect, sides) {
    if (effect === "heals") {
      const variants = row.still[columns[sides[1]]];
      return [variants && small(`It still fails with ${variants.join(", ")}.`)];
    }
    if (effect === "breaks" || effect === "stays") {
      const verified = row.workarounds.find(({ works }) => works.includes(columns[sides[1]]));
      return [verified && small("Workaround: ", ...prose(verified.text))];
    }
    return sides.map((side) => {
      const detail = row.states[side] === "pass" ? row.refusal : row.details[columns[side]];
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

  function modelsSection(sides) {
    const pair = sides.map((side) => columns[side]).join(" ");
    const items = models.filter(({ pairs }) => pairs.includes(pair)).map(({ title, tally, square, link }) => {
      const sign = element("span", { className: "square" }, ...square.map(([text, verdict]) => element("span", { className: `load-${verdict}` }, text)));
      return element("li", {}, sign, element("div", {}, element("a", { href: link }, title), `: ${tally}`));
    });
    return items.length ? [element("h2", {}, "Saved models"), element("ul", { className: "card list loads" }, ...items)] : [];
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

  /** The public names that one release has and another lacks, by module. */
  function namesDetails(change, has, lacks) {
    const sets = Object.keys(names.groups).filter((set) => hasRelease(set, has) && !hasRelease(set, lacks));
    const changed = new Set(sets.flatMap((set) => names.groups[set]).sort());
    const moduleOf = (name) => name.slice(0, name.lastIndexOf("."));
    const groups = Map.groupBy([...changed].filter((name) => !changed.has(moduleOf(name))), moduleOf);
    const rank = (module) => 100 * module.includes("compat") + 10 * (module[0] !== "t") + module.split(".").length;
    const link = (name) => element("a", { href: `names.html?q=${name}` }, name.split(".").at(-1));
    const line = (module) => small(element("code", {}, module), ...groups.get(module).flatMap((name, i) => [i ? ", " : ": ", link(name)]));
    const lines = [...groups.keys()].sort((a, b) => rank(a) - rank(b)).map(line);
    return element("details", { id: change }, element("summary", {}, `${changed.size} ${change}`), ...lines);
  }

  function namesSection(sides) {
    const [before, after] = sides.map((side) => names.releases.indexOf(columns[side]));
    if (before < 0 || after < 0 || before === after) return [];
    return [element("h2", {}, "Public names"), namesDetails("removed", before, after), namesDetails("added", after, before)];
  }

  bindToAddress(form, ({ from, to, device, variants }) => {
    const sides = [form.elements.from.selectedIndex, form.elements.to.selectedIndex];
    const effectOn = (row) => (row.refusal ? refusals : effects)[row.states[sides[0]]][row.states[sides[1]]];
    const chosen = rows[device].filter((row) => variants || !row.variant);
    const tiles = [];
    const sections = [];
    for (const [effect, [heading, meaning]] of Object.entries(headings)) {
      const found = chosen.filter((row) => effectOn(row) === effect);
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
    const broken = chosen.filter((row) => effectOn(row) === "breaks");
    document.getElementById("hurts").replaceChildren(...hurtsSection(hurts, sides.map((side) => columns[side]), broken, sides[1]));
    const { story, page } = UPGRADES[`${from} ${to}`];
    const toThePage = page ? [" ", element("a", { href: page }, "What breaks most often, and what to write")] : [];
    document.getElementById("story").replaceChildren(...prose(story), ...toThePage);
    document.getElementById("tally").replaceChildren(...tiles);
    document.getElementById("effects").replaceChildren(...sections);
    document.getElementById("models").replaceChildren(...modelsSection(sides));
    document.getElementById("packages").replaceChildren(...packagesSection(sides));
    document.getElementById("names").replaceChildren(...namesSection(sides));
    const flags = (device === "gpu" ? " --device gpu" : "") + (variants ? " --variants" : "");
    document.getElementById("command").textContent = `tfrepro compare ${from} ${to}${flags}`;
  });
}
