// Finds the name that an error misses. It tries only the first meaning of those that
// features/diagnose/missing.py tries, and so says less than that does, but nothing else.
"use strict";

const isThere = (node) => typeof node === "string";
const stateOf = (node) => [isThere(node) ? "present" : node === ABSENT ? "absent" : "none"];
const onEach = (judge) => Promise.all(SURVEYS.map(judge));

/** A name or keyword that some releases have and others lack, with its state on each; or nothing. */
async function missingName({ message, before, source }, rules) {
  const plain = message.replace(/\s+/g, " ");
  const log = before + source + message;
  const [kind, found] = rules.mentions.map(([name, pattern]) => [name, regex(pattern).exec(plain)]).find(([, m]) => m) ?? [];
  const ending = found && plain.slice(found.index, found.index + found[0].length + 3);
  const owner = found && !rules.ellipses.some((dots) => ending.includes(dots)) && found.groups.owner.replace(/^\.+|\.+$/g, "");
  let fact;
  if (["import", "from", "attribute"].includes(kind)) {
    fact = owner && !regex(rules.shadowed).test(plain) && (await inModule(kind, asWritten(owner), found.groups.name));
  } else if (!regex(rules.others).test(log)) {
    const meanings = refusalsIn(plain.replaceAll("`", ""), rules);
    if (meanings) fact = await refused(meanings, log, rules);
    else if (owner) fact = await byShortName(kind, owner, found.groups.name, rules);
    if (fact) fact.isDoubtful = !meanings && !regex(rules.ours).test(log);
  }
  return fact && fact.lacking.includes(true) && fact.judged.some(([state]) => state === "present" || state === "warns") && fact;
}

/** Only a release that has the module can complain of what is in it. */
async function inModule(kind, path, name) {
  const dotted = name ? `${path}.${name}` : path;
  if (!ROOT.test(path) || !dotted.includes(".")) return;
  const ways = {
    import: (survey) => survey.imported(dotted),
    from: (survey) => survey.lookup(dotted),
    attribute: async (survey) => survey.attribute(await survey.lookup(path), name, true),
  };
  const nodes = await onEach(ways[kind]);
  const canComplain = async (survey) => !name || (isThere(await survey.lookup(path)) && !isThere(await survey.module(dotted)));
  return { dotted, judged: nodes.map(stateOf), lacking: await onEach(async (survey, i) => nodes[i] === ABSENT && canComplain(survey)) };
}

async function byShortName(kind, owner, name, rules) {
  const parts = owner.replace(/\.__init__$/, "").split(".");
  const [first, ...rest] = parts.slice(kind === "member" ? -1 : -2);
  const word = substitute(first, rules.classes);
  const path = (await pathsStarting(word)).find((each) => lastPart(each) === word);
  if (!path) return;
  if (kind === "keyword") return ofCall([path, ...rest].join("."), name);
  const nodes = await onEach(async (survey) => {
    const node = await survey.lookup(path);
    return isThere(node) && node.includes(":") ? survey.member(node, name) : UNKNOWN;
  });
  return { dotted: `${path}.${name}`, judged: nodes.map(stateOf), lacking: nodes.map((node) => node === ABSENT) };
}

async function ofCall(dotted, keyword) {
  const judged = await onEach(async (survey) => {
    const [state] = await survey.judge(dotted);
    return keyword && state !== "present" ? ["none"] : survey.judge(dotted, keyword);
  });
  return { dotted, keyword, judged, lacking: judged.map(([state]) => state === "absent" || state === "warns") };
}

/** What Keras's own words may be about, the most usual first; or nothing if the text has none. */
function refusalsIn(text, { refusals, names }) {
  const said = refusals.flatMap(([sentence, meanings]) => {
    const [start, end] = sentence.split("*");
    if (!text.includes(start) || !text.includes(end ?? "")) return [];
    const rest = text.slice(text.indexOf(start) + start.length);
    const word = !end ? /'([^\s']+)'/.exec(rest)?.[1] : start ? rest.split(end)[0] : rest.split(end)[0].split(" ").at(-1);
    return [meanings.map(([place, keyword, on]) => ({ place, dotted: names[place], keyword: keyword === "*" ? word : keyword, on }))];
  });
  return said.length ? said.flat().filter(({ keyword }) => keyword !== undefined).sort((a, b) => a.place - b.place) : null;
}

async function refused(meanings, log, { most_used }) {
  const words = new Set(log.match(/\w+/g));
  const best =
    meanings.find(({ dotted }) => words.has(lastPart(dotted))) ??
    meanings.find(({ dotted }) => most_used.includes(`.${lastPart(dotted)}`)) ??
    meanings[0];
  const fact = best && (await ofCall(best.dotted, best.keyword));
  // Otherwise the keyword was refused for what came with it, such as a file format.
  return fact && { ...fact, lacking: fact.lacking.map((lacks, index) => lacks && hasRelease(best.on, index)) };
}
