// Reads a name as people write it, and shows which releases have it. For the names page and the box.
"use strict";

const SURVEYS = NAMES.releases.map((_, index) => new Survey(index));
const ROOT = /^(tensorflow|keras|tf_keras)(\.|$)/;
const lastPart = (dotted) => dotted.split(".").at(-1);
const asWritten = (dotted) => NAMES.aliases.reduce((path, [from, to]) => path.replace(new RegExp(`^${from}`), to), dotted);
const nameAsked = ({ dotted, keyword }) => (keyword ? `${dotted}(${keyword})` : dotted);
const namePage = (asked) => `names.html?${new URLSearchParams({ q: asked })}`;

/** The dotted name and the keyword in a name, an import line or a call. */
function readName(text) {
  const line = text.trim().replace(/^from\s+([\w.]+)\s+import\s+\(?(\w+)/, "$1.$2").replace(/^import\s+/, "");
  const [, name, keyword] = line.match(/^([\w.]+?)\.?(?:\((?:[^=]*,)?\s*(\w+)\s*(?:=.*|\))?|\(.*|[\s,].*)?$/) ?? [];
  if (!name) return [];
  return [asWritten(name.replace(/^\w+/, (first) => (Object.hasOwn(NAMES.short, first) ? NAMES.short[first] : first))), keyword];
}

/** The public names whose last part starts with a word, in any case; the most usual first. */
async function pathsStarting(word) {
  const start = word.toLowerCase();
  const paths = (await SURVEYS[0]?.words("endings", start.slice(0, NAMES.letters))) ?? [];
  return paths.filter((path) => lastPart(path).toLowerCase().startsWith(start));
}

/** The full names that a name may mean, the likeliest first. */
async function completeName(name) {
  if (ROOT.test(name)) return SURVEYS.length ? [name] : [];
  const [first, ...rest] = name.split(".");
  const paths = (await pathsStarting(first)).filter((path) => lastPart(path).length === first.length);
  const exact = paths.filter((path) => lastPart(path) === first);
  const meant = (exact.length ? exact : paths).map((path) => [path, ...rest].join("."));
  if (!rest.length) return meant;
  const nodes = await Promise.all(meant.map((dotted) => Promise.all(SURVEYS.map((survey) => survey.lookup(dotted)))));
  const found = meant.filter((_, index) => nodes[index].some((node) => typeof node === "string"));
  return found.length ? found : meant.slice(0, 1);
}

const judgeName = (dotted, keyword) => Promise.all(SURVEYS.map((survey) => survey.judge(dotted, keyword)));

/** A paragraph for each fix, which is given as its page and its sentences. */
function fixNodes(fixes) {
  return fixes.map(([href, text]) => element("p", { className: "fix" }, element("b", {}, "Fix: "), ...prose(text), " ", element("a", { href }, "Before and after")));
}

/** The fixes for a name or a keyword, as `for_name` in record/surveys/rewrites/fixes.py finds them. */
async function fixesFor(asked) {
  await loadScript("assets/fixes.js");
  const spellings = [asked];
  for (const [pattern, replacement] of FIXES.sameNames) spellings.push(spellings.at(-1).replace(new RegExp(pattern), replacement));
  const known = spellings.find((name) => Object.hasOwn(FIXES.names, name));
  return known ? FIXES.names[known].map((number) => FIXES.offers[number]) : [];
}

/** The fixes, a mark for each release, what the newest to object says, and the replacements. */
async function nameNodes({ dotted, keyword, judged }) {
  const states = {
    present: ["pass", "✓", "present"],
    warns: ["other", "!", "taken with a warning"],
    absent: ["fail", "✕", "absent"],
    none: ["none", "?", "not measured"],
  };
  const minor = (index) => NAMES.releases[index].split(".").slice(0, 2).join(".");
  const cells = judged.map(([state], index) => {
    const [style, symbol, meaning] = states[state];
    const mark = element("span", { className: `mark ${style}`, role: "img", ariaLabel: meaning, title: meaning }, symbol);
    const made = element("li", {}, minor(index), mark);
    Object.assign(made.dataset, { tf: NAMES.releases[index], state });
    return made;
  });
  const said = judged.findLastIndex(([, message]) => message);
  // The replacements are for a name that cannot be reached in any way, which an error may not have tried.
  const isPlain = !keyword && (await judgeName(dotted)).every(([state], index) => state === judged[index][0]);
  const advice = isPlain ? await SURVEYS[0].texts("advice", dotted) : [];
  const more = judged.some(([state]) => state === "absent") && !advice.length;
  const command = `\`tfrepro api '${nameAsked({ dotted, keyword })}'\` looks for replacements and spellings.`;
  const warned = `Where it warns, another value or kind of file may be refused; \`tfrepro api '${nameAsked({ dotted, keyword })}'\` says more.`;
  await loadScript("assets/name-pages.js");
  const page = !keyword && Object.hasOwn(NAME_PAGES, dotted) && element("a", { href: NAME_PAGES[dotted] }, "The code to write, and the error without it");
  return [
    ...fixNodes(await fixesFor(nameAsked({ dotted, keyword }))),
    ...(page ? [element("p", { className: "own-page" }, page)] : []),
    element("ol", { className: "card releases" }, ...cells),
    ...(said < 0 ? [] : [element("p", {}, `On ${minor(said)} it says: `, ...prose(judged[said][1]))]),
    ...(judged.some(([state]) => state === "warns") ? [element("p", {}, ...prose(warned))] : []),
    ...advice.map((line) => element("p", { className: "replacement" }, ...prose(line))),
    ...(more ? [element("p", { className: "small" }, ...prose(command))] : []),
  ];
}

/** A line that links other names, if there are any. */
function otherNames(label, names, most = 8) {
  const links = names.slice(0, most).flatMap((name, index) => [index ? ", " : `${label}: `, element("a", { href: namePage(name) }, name)]);
  const more = names.length > most && ` and ${names.length - most} more`;
  return names.length ? [element("p", { className: "small others" }, ...links, more)] : [];
}
