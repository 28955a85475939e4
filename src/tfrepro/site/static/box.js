// The box on the front page. All that answers it is loaded when it is first used.
"use strict";

{
  const box = document.getElementById("log");
  const status = document.getElementById("diagnosis");
  const place = document.getElementById("matches");
  const idle = status.textContent;
  // lookup.js needs the first group as soon as it runs.
  const SCRIPTS = [
    ["known", "topics", "names-about", "survey", "match", "errors", "missing", "diagnose", "search", "upgrades", "pairings-data", "questions", "pairings"],
    ["lookup"],
  ];
  let latest;

  async function load() {
    for (const group of SCRIPTS) await Promise.all(group.map((name) => loadScript(`assets/${name}.js`)));
  }

  /** The sections to show, and a sentence about them. */
  async function answer(log) {
    // A pin, such as `tensorflow==2.15`, asks about that version.
    const text = log.trim().replace(/ *== */, " ");
    if (!text) return [[], idle];
    await load();
    const { sections, count } = await diagnoseLog(log);
    const found = isQuestion(text) ? await searchFor(text) : [];
    if (count) return [[...sections, ...found], `Found ${count} ${count > 1 ? "answers" : "answer"}.`];
    const known = [...pairingSections(log), ...found];
    if (known.length) return [known, "See below for what is known of this."];
    if (isQuestion(text)) return [[], "No name, package, format or failure has these words. For an error, paste all of it."];
    return [[], "No known failure matches. `tfrepro diagnose` reads more kinds of error. If a short script shows this one, `tfrepro bisect script.py` finds the release and the package that brought it."];
  }

  async function show() {
    place.ariaBusy = true;
    const asking = (latest = answer(box.value));
    const [sections, summary] = await asking.catch((error) => {
      if (error instanceof Error) reportError(error);
      return [[], "Part of the data could not be loaded. Try again."];
    });
    if (asking !== latest) return;
    place.replaceChildren(...sections);
    status.replaceChildren(...prose(summary));
    place.ariaBusy = false;
  }

  /** Ask what a link such as `index.html#ask=addons` names. */
  function follow() {
    const asked = new URLSearchParams(location.hash.slice(1)).get("ask");
    if (asked === null) return;
    box.value = asked;
    box.focus();
    // Otherwise coming back would undo whatever is typed next.
    history.replaceState(null, "", location.pathname + location.search);
    show();
  }

  box.addEventListener("focus", () => load().catch(() => {}));
  box.addEventListener("input", show);
  addEventListener("hashchange", follow);
  // Going back to the page restores the box's text, but not what was made from it.
  addEventListener("pageshow", () => box.value && show());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      box.focus();
    }
  });
  follow();
}
