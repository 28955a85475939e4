// What the box answers to a few words, a name or a line of code.
"use strict";

/** Whether this asks about something. Anything that might be an error is only diagnosed. */
function isQuestion(text) {
  const words = /^[\w.+-]+( +[\w.+-]+){0,2}$/;
  const code = /^(import [\w.]+( as \w+)?|from [\w.]+ import [\w(), ]+|[\w.]+\((?!.*\) +[a-z]).*\))$/;
  return text.length <= 200 && (words.test(text) || code.test(text));
}

/** The topics that are called by some terms, and those that mention them. A term may be a word's start. */
function findTopics(terms) {
  const phrases = terms.map((term) => ` ${term.toLowerCase().match(/[a-z0-9]+/g)?.join(" ") ?? "?"}`);
  const has = (text) => phrases.every((phrase) => `${text} `.includes(/\d \d+$/.test(phrase) ? `${phrase} ` : phrase));
  const called = TOPICS.filter((topic) => has(topic.called));
  return { called, mentioning: TOPICS.filter((topic) => !has(topic.called) && has(topic.called + topic.mentions)) };
}

function topicsSection(heading, topics, most = 6) {
  const item = ({ kind, subject, title, link, summary }) => {
    const made = element("li", {}, element("div", {}, element("a", { href: link }, ...prose(title)), element("p", { className: "small" }, summary)));
    Object.assign(made.dataset, { topic: kind, subject });
    return made;
  };
  const list = (some) => element("ul", { className: "card list" }, ...some.map(item));
  const rest = topics.length > most && element("details", {}, element("summary", {}, `${topics.length - most} more`), list(topics.slice(most)));
  return topics.length && element("section", {}, element("h2", {}, heading), list(topics.slice(0, most)), rest);
}

async function namesSection(name, [dotted, ...others], keyword) {
  const longer = name.includes(".") ? [] : (await pathsStarting(name)).filter((path) => lastPart(path).length > name.length);
  const similar = otherNames("Longer names", longer);
  if (!dotted) return similar.length && element("section", {}, element("h2", {}, "Names"), ...similar);
  const asked = nameAsked({ dotted, keyword });
  const body = await nameNodes({ dotted, keyword, judged: await judgeName(dotted, keyword) });
  const found = card("measured", namePage(asked), asked, { api: asked }, ...body, ...otherNames("You may also have meant", others), ...similar);
  return element("section", {}, element("h2", {}, "Names"), found);
}

/** The sections that answer a question. What is called so comes before what mentions it. */
async function searchFor(text) {
  const isCode = /^(import|from) |\(|^\w[\w.]*$/.test(text);
  const [name, keyword] = isCode && !/^\d/.test(text) ? readName(text) : [];
  const meant = name ? await completeName(name) : [];
  // Of `tensorflow_addons.layers.GELU`, only the package can be known.
  const term = name && (meant.length ? lastPart(name) : text.includes(" ") || name.includes("_") ? name.split(".")[0] : text);
  const { called, mentioning } = findTopics(term ? [term, keyword].filter(Boolean) : text.split(/ +/));
  const of = (topics, wanted) => topics.filter(({ kind }) => kind === wanted);
  const names = name && (await namesSection(name, meant, keyword));
  // `model.h5` reads as a name too, but no release has it.
  const isFullName = names && name.includes(".") && names.querySelector("[data-state=present]");
  return [
    isFullName && names,
    topicsSection("Releases", of(called, "release")),
    topicsSection("Packages", of(called, "package")),
    topicsSection("Model formats", of(called, "model")),
    !isFullName && names,
    topicsSection("Changes in behaviour", of(called, "behaviour")),
    topicsSection("Model formats that are loaded with it", of(mentioning, "model")),
    topicsSection("Failures that mention it", of([...called, ...mentioning], "failure")),
  ].filter(Boolean);
}
