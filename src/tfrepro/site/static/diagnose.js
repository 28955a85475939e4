// What the box answers to a log.
"use strict";

/** What the surveys say of a log's errors, once for each subject. A file or a package comes first. */
async function findFacts(errors, { pairings, loads, missing, cards }) {
  const facts = errors.flatMap((error) =>
    [...loadCards(error, loads), ...pairingCards(error, pairings)].map((number) => ({ ...cards[number], line: error.line })),
  );
  const names = await Promise.all(errors.map((error) => missingName(error, missing)));
  for (const [index, name] of names.entries()) {
    if (name) facts.push({ ...name, kind: "api", subject: nameAsked(name), link: namePage(nameAsked(name)), line: errors[index].line });
  }
  return [...Map.groupBy(facts, ({ kind, subject }) => `${kind} ${subject}`).values()].map(([first]) => first);
}

/** A card whose heading links its evidence. `data` tells it from the others. */
function card(badge, href, title, data, ...body) {
  const heading = element("h3", {}, element("span", { className: `badge ${badge}` }, badge), " ", element("a", { href }, ...prose(title)));
  const made = element("article", { className: "card match" }, heading, ...body);
  Object.assign(made.dataset, data);
  return made;
}

function failureCard({ repro, confidence }) {
  const { title, tell, status, ranges, cause, workaround } = KNOWN.failures[repro];
  const part = (name, text) => text && element("p", {}, element("b", {}, `${name}: `), ...prose(text));
  const doubt = "The message is a common one or is not whole, and nothing near it confirms this cause.";
  return card(
    confidence,
    failurePage(repro),
    title,
    { repro },
    confidence === "possible" && element("p", { className: "small" }, doubt),
    part("Tell by", tell),
    part("Status", status),
    ...ranges.map((range) => part("Range", range)),
    part("Cause", cause),
    part("Workaround", workaround),
  );
}

async function factCard(fact) {
  const { kind, subject, link, summary, isDoubtful } = fact;
  const body = kind === "api" ? await nameNodes(fact) : summary.split("\n").map((line) => element("p", {}, ...prose(line)));
  const doubt = "Nothing here names TensorFlow or Keras; this holds only if it is theirs.";
  return card("measured", link, subject, { [kind]: subject }, ...body, isDoubtful && element("p", { className: "small" }, doubt));
}

/** A section for each line that the record knows, in the terminal's order, and how many cards they hold. */
async function diagnoseLog(log) {
  const cleaned = cleanLog(log, KNOWN.steps);
  const matches = findMatches(log, KNOWN, cleaned);
  const facts = await findFacts(findErrors(log, cleaned, SURVEYED.errors), SURVEYED);
  const only = (wanted) => matches.filter(({ confidence }) => confidence === wanted);
  const found = [...only("likely"), ...facts, ...only("possible")];
  const sections = [...Map.groupBy(found, ({ line }) => line)].map(async ([line, answers]) => {
    const causes = answers.filter(({ repro }) => repro).length;
    const heading = `Line ${line}${causes > 1 ? `: ${causes} known causes share this message` : ""}`;
    const cards = await Promise.all(answers.map((each) => (each.repro ? failureCard(each) : factCard(each))));
    return element("section", {}, element("h2", {}, heading), element("div", { className: "causes" }, ...cards));
  });
  return { sections: await Promise.all(sections), count: found.length };
}
