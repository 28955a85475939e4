// What the box answers to "which numpy for tensorflow 2.15". The sentences are from site/pairings.py.
"use strict";

const TENSORFLOW = "tensorflow";
const NAMES_OF_TENSORFLOW = ["tensorflow", "tf", "tensor flow", "tensorflow cpu", "tensorflow gpu"];
// Words that such a question may have, and that change nothing.
const EVERYDAY_WORDS = new Set(
  `a about and any are at best between by can compatibility compatible correct dependencies do does for from get go goes
  has have how i in install is it latest m match matches matching max maximum me migrate min minimum move my need needed
  needs newest of ok on or package packages pip recommended release releases require required requirement requirements
  requires right run runs s should support supported supports that the to together upgrade upgrading use used using v
  version versions vs what whats which will with work working works`.split(/\s+/),
);
const MOST_OTHER_WORDS = 2;
const LONGEST_NAME = 3;

const isVersion = (word) => /^\d/.test(word);
const isUsable = ([, , usable]) => usable;
const minorOf = (version) => version.split(".").slice(0, 2).join(".");
const releaseOf = (version) => PAIRINGS.releases.findLast(({ minor }) => minor === minorOf(version));

/** Split a question into words and versions, so that `TF2.15` and `tensorflow==2.15.*` read as `tf 2.15` does. */
function wordsOf(text) {
  const plain = text.toLowerCase().replace(/\btf\.keras\b/g, "keras").replace(/\bpython3\b(?!\.)/g, "python");
  // A bound, as in `numpy<2`, names no version to ask about.
  const unbounded = plain.replace(/(?:[<>]=?|!=) *[\d.]+/g, " ");
  const spaced = unbounded.replace(/(?<![\d.])\b([a-z]+)(\d+(?:\.\d+)+|\d+\b)/g, (all, name, version) => (subjectCalled(all) ? all : `${name} ${version}`));
  return spaced.replace(/(\d)\.x\b/g, "$1").match(/\d+(?:\.\d+)*(?![a-z])|[a-z0-9]+/g) ?? [];
}

function subjectCalled(name) {
  if (NAMES_OF_TENSORFLOW.includes(name)) return TENSORFLOW;
  return Object.hasOwn(PAIRINGS.called, name) ? PAIRINGS.called[name] : undefined;
}

/** The subjects that a question names, each with the version that follows it; and how many words are unknown. */
function readSubjects(words) {
  const named = [];
  let [unknown, open] = [0, null];
  for (let at = 0; at < words.length; at += 1) {
    let length = LONGEST_NAME;
    while (length && !(at + length <= words.length && subjectCalled(words.slice(at, at + length).join(" ")))) length -= 1;
    if (length) {
      open = { subject: subjectCalled(words.slice(at, at + length).join(" ")) };
      named.push(open);
      at += length - 1;
    } else if (isVersion(words[at])) {
      if (open) open.version = words[at];
      else named.push({ subject: TENSORFLOW, version: words[at], isBare: true });
      open = null;
    } else if (!["v", "version"].includes(words[at])) {
      if (!EVERYDAY_WORDS.has(words[at])) unknown += 1;
      open = null;
    }
  }
  return { named, unknown };
}

/** The releases and the other subjects that a text asks about, or nothing if it is no such question. */
function readPairing(text) {
  const isAnError = /error|warning|: /i.test(text);
  const isCode = /\bimport\b|\w\(|^[a-z_.]+$/i.test(text);
  if (text.length > 200 || text.includes("\n") || isAnError || isCode) return;
  const { named, unknown } = readSubjects(wordsOf(text));
  const others = named.filter(({ subject }) => subject !== TENSORFLOW);
  const own = named.filter(({ subject }) => subject === TENSORFLOW);
  const releases = own.filter(({ version, isBare }) => version?.includes(".") && (!isBare || releaseOf(version))).map(({ version }) => version);
  // In "numpy 2.15" the version can only be TensorFlow's.
  const [first] = others;
  if (!own.length && others.length === 1 && first.version && releaseOf(first.version) && !releasesWith(first, () => true).length) {
    releases.push(first.version);
    delete first.version;
  }
  const isPlainlyAPair = others.length && own.some(({ isBare }) => !isBare);
  if (unknown > (isPlainlyAPair ? MOST_OTHER_WORDS : 0)) return;
  if (releases.length || isPlainlyAPair || others.some(({ version }) => version)) return { releases, others };
}

/** What one of pip's errors asks: the Pythons of a release that it cannot find, or what goes with a release. */
function readPipError(log) {
  const { reading } = KNOWN;
  for (const error of findErrors(log, cleanLog(log, reading), reading)) {
    for (const { rule, values } of matchError(error, { rules: PAIRINGS.pipRules, reading })) {
      if (rule.topic === "no wheel") {
        const [, isTensorFlow, version] = values.wanted.match(/^(tensorflow)(?:==(\d+\.\d+(?:\.\d+)?)(?:\.\*)?)?$/i) ?? [];
        if (isTensorFlow) return { releases: version ? [version] : [], others: [{ subject: "python" }] };
        continue;
      }
      const [by, wanted] = [values.by, values.wanted].map((name) => subjectCalled(name.toLowerCase().replace(/[-_.]/g, " ")));
      const [subject, version] = by === TENSORFLOW ? [wanted, values.version] : [by, wanted === TENSORFLOW && values.found];
      if (subject && subject !== TENSORFLOW && version) return { releases: [version], others: [{ subject }] };
    }
  }
}

/** What is known on a release of the versions that one such as `2` or `1.26` stands for. */
function versionsLike(release, { subject, version }) {
  const known = release.with[subject]?.versions ?? [];
  const isCoarse = ["python", "cuda", "cudnn"].includes(subject);
  return known.filter(([each]) => `${each}.`.startsWith(`${version}.`) || (isCoarse && version.startsWith(`${each}.`)));
}

function releasesWith(asked, passes) {
  return PAIRINGS.releases.filter((release) => versionsLike(release, asked).some(passes));
}

/** Some releases, with each run of neighbours as a range. */
function releasesInWords(chosen) {
  const runs = [];
  for (const release of chosen) {
    const previous = PAIRINGS.releases[PAIRINGS.releases.indexOf(release) - 1];
    if (chosen.includes(previous)) runs.at(-1)[1] = release.minor;
    else runs.push([release.minor]);
  }
  return runs.map((run) => run.join(" to ")).join(", ");
}

function pairingCard(subject, { sentence, command, notes = [] }, page) {
  const made = element(
    "article",
    { className: "card match" },
    element("p", { className: "answer" }, ...prose(sentence)),
    command && element("div", { className: "card code" }, element("pre", {}, command)),
    ...notes.map((note) => element("p", { className: "small" }, ...prose(note))),
    page && element("p", {}, element("a", { href: page.href }, page.label)),
  );
  made.dataset.pairing = subject;
  return made;
}

/** A sentence on the very version that was asked about. */
function verdictOn(release, asked) {
  const [title, like] = [PAIRINGS.titles[asked.subject], versionsLike(release, asked)];
  const tensorflow = `TensorFlow ${release.minor}`;
  if (asked.subject === "python") return `Python ${asked.version} ${like.length ? "fits" : "does not fit"}.`;
  if (["cuda", "cudnn"].includes(asked.subject)) return like.length ? "" : `${title} ${asked.version} was not tried with ${tensorflow}.`;
  if (!like.length) return `${title} ${asked.version} was not tried with ${tensorflow}.`;
  const states = [...Map.groupBy(like, ([, state]) => state)].map(([state, rows]) => `${rows.map(([each]) => each).join(" or ")} ${state}`);
  return `Beside ${tensorflow}, ${title} ${states.join("; ")}.`;
}

/** The cards for one release: one for each subject, or else its summary. */
function cardsForRelease(version, others) {
  const release = releaseOf(version);
  if (!release) {
    const sentence = `TensorFlow ${version} was not surveyed. The record has ${releasesInWords(PAIRINGS.releases)}.`;
    return [pairingCard(TENSORFLOW, { sentence })];
  }
  const page = release.page && { href: release.page, label: `All that goes with ${release.minor}` };
  const isOtherPatch = version !== release.minor && version !== release.tf;
  const patch = isOtherPatch ? [`${version} was not surveyed; this is for ${release.tf}.`] : [];
  if (!others.length) return [pairingCard(TENSORFLOW, { ...release.summary, notes: [...patch, ...release.summary.notes] }, page)];
  const cards = new Map();
  for (const asked of others) {
    const answer = release.with[asked.subject];
    const untried = `${PAIRINGS.titles[asked.subject]} was not tried with TensorFlow ${release.minor}.`;
    const sentence = answer ? [asked.version && verdictOn(release, asked), answer.sentence].filter(Boolean).join(" ") : untried;
    // CUDA and cuDNN share one answer.
    cards.set(sentence, pairingCard(asked.subject, { ...answer, sentence, notes: [...patch, ...(answer?.notes ?? [])] }, page));
  }
  return [...cards.values()];
}

/** The card for "which tensorflow for python 3.12". */
function cardForVersion(asked) {
  const named = `${PAIRINGS.titles[asked.subject]} ${asked.version}`;
  const usable = releasesWith(asked, isUsable);
  const verb = { python: "has wheels for", cuda: "is built for", cudnn: "is built for" }[asked.subject] ?? "was seen to work with";
  const sentence = `${usable.length ? `TensorFlow ${releasesInWords(usable)}` : "No surveyed TensorFlow"} ${verb} ${named}.`;
  const notes = ["This is for each release's last patch, on x86-64 Linux. Name a release too, and you get the command for pip."];
  const needsKeras2 = releasesWith(asked, ([, state]) => state.includes("TF_USE_LEGACY_KERAS"));
  if (needsKeras2.length) notes.unshift(`On ${releasesInWords(needsKeras2)} it may need \`TF_USE_LEGACY_KERAS=1\`.`);
  const untried = PAIRINGS.releases.filter((release) => !versionsLike(release, asked).length);
  if (verb.startsWith("was seen") && untried.length) notes.unshift(`It was not tried with ${releasesInWords(untried)}.`);
  return pairingCard(asked.subject, { sentence, notes });
}

/** The card for "upgrade from 2.15 to 2.19". */
function upgradeCard(from, to) {
  const { story, page } = UPGRADES[`${from} ${to}`];
  const sentence = `From TensorFlow ${from} to ${to}${story ? `: ${story}` : ""}`;
  const href = page ?? `upgrade.html?${new URLSearchParams({ from, to })}`;
  return pairingCard("upgrade", { sentence }, { href, label: "What breaks, and what to write" });
}

/** The section that says what goes with a release, if the text asks that. */
function pairingSections(log) {
  const question = PAIRINGS.releases.length && (readPipError(log) ?? readPairing(log.trim()));
  if (!question) return [];
  const { releases, others } = question;
  const cards = releases.flatMap((version) => cardsForRelease(version, others));
  for (const asked of releases.length ? [] : others) {
    // With no release named, the newest that has a usable version is meant.
    const newest = PAIRINGS.releases.findLast((release) => release.with[asked.subject]?.versions.some(isUsable)) ?? PAIRINGS.releases.at(-1);
    cards.push(...(asked.version ? [cardForVersion(asked)] : cardsForRelease(newest.minor, [asked])));
  }
  const [from, to] = releases.map(releaseOf);
  if (from?.page && to?.page && from !== to && !others.length) cards.unshift(upgradeCard(from.minor, to.minor));
  return [element("section", {}, element("h2", { className: "unseen" }, "What goes together"), element("div", { className: "causes" }, ...cards))];
}
