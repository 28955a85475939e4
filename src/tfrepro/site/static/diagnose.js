// What the box answers to a log.
"use strict";

// The order of a fact about a name: after a file or a package, and before what is doubtful.
const AFTER_ITS_PACKAGE = 1;
// A fact of this order is given only for an error that has no other answer.
const LAST_RESORT = 3;

/** What the surveys say of one error. `matches` are the log's known failures. */
async function factsAbout(error, matches) {
  const answers = matchError(error, KNOWN).map(({ rule, values }) => ({ ...KNOWN.answers[rule.answer], values, line: error.line }));
  const facts = answers.filter(({ type }) => type === "fact");
  const requests = answers.filter(({ type }) => type === "look-up");
  for (const name of await missingNames(error, requests, KNOWN.reading)) {
    const subject = nameAsked(name);
    facts.push({ ...name, kind: "api", subject, link: namePage(subject), order: AFTER_ITS_PACKAGE, line: error.line });
  }
  const others = facts.filter(({ order }) => order !== LAST_RESORT);
  return others.length || matches.some(({ line }) => coversUnwrapped(error, line, KNOWN.reading)) ? others : facts;
}

/** What the surveys say of a log's errors, once for each subject, best first. */
async function findFacts(errors, matches) {
  const facts = (await Promise.all(errors.map((error) => factsAbout(error, matches)))).flat();
  const bySubject = Map.groupBy(facts, ({ kind, subject }) => `${kind} ${subject}`);
  return [...bySubject.values()].map(([first]) => first).sort((a, b) => a.order - b.order || a.line - b.line);
}

/** What a log's lines say of a GPU, a driver or a platform. */
function factsAboutTheMachine(cleaned) {
  const { rules, answers } = KNOWN.machines;
  return matchLines(cleaned, { rules, reading: KNOWN.reading }).map(({ rule, line }) => ({ ...answers[rule.topic], line }));
}

/** A card whose heading links its evidence. `data` tells it from the others. */
function card(badge, href, title, data, ...body) {
  const heading = element("h3", {}, element("span", { className: `badge ${badge}` }, badge), " ", element(href ? "a" : "span", { href }, ...prose(title)));
  const made = element("article", { className: "card match" }, heading, ...body);
  Object.assign(made.dataset, data);
  return made;
}

function failureCard({ repro, confidence }) {
  const { title, tell, status, ranges, cause, workaround, fixes } = KNOWN.answers[repro];
  const part = (name, text) => text && element("p", {}, element("b", {}, `${name}: `), ...prose(text));
  const doubt = "The message is a common one or is not whole, and nothing near it confirms this cause.";
  return card(
    confidence,
    failurePage(repro),
    title,
    { repro },
    confidence === "possible" && element("p", { className: "small" }, doubt),
    ...fixNodes(fixes),
    part("Tell by", tell),
    part("Status", status),
    ...ranges.map((range) => part("Range", range)),
    part("Cause", cause),
    part("Workaround", workaround),
  );
}

async function factCard(fact) {
  const { kind, subject, link, lines, fixes, isDoubtful, title = subject, badge = "measured" } = fact;
  const body = kind === "api" ? await nameNodes(fact) : [...fixNodes(fixes), ...lines.map((line) => element("p", {}, ...prose(line)))];
  const doubt = "This applies only if the object comes from TensorFlow or Keras.";
  return card(badge, link, title, { [kind]: subject }, ...body, isDoubtful && element("p", { className: "small" }, doubt));
}

/** A section for each line that has an answer, in the terminal's order, and how many cards they hold. */
async function diagnoseLog(log) {
  const cleaned = cleanLog(log, KNOWN.reading);
  const matches = matchLines(cleaned, KNOWN).map(({ rule, values, line }) => ({ repro: rule.topic, confidence: values.confidence, line }));
  const facts = await findFacts(findErrors(log, cleaned, KNOWN.reading), matches);
  const only = (wanted) => matches.filter(({ confidence }) => confidence === wanted);
  const found = [...only("likely"), ...factsAboutTheMachine(cleaned), ...facts, ...only("possible")];
  const sections = [...Map.groupBy(found, ({ line }) => line)].map(async ([line, answers]) => {
    const causes = answers.filter(({ repro }) => repro).length;
    const heading = `Line ${line}${causes > 1 ? `: ${causes} known causes share this message` : ""}`;
    const cards = await Promise.all(answers.map((each) => (each.repro ? failureCard(each) : factCard(each))));
    return element("section", {}, element("h2", {}, heading), element("div", { className: "causes" }, ...cards));
  });
  return { sections: await Promise.all(sections), count: found.length };
}
