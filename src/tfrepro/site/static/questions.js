// Reading a question such as "which numpy for tensorflow 2.15 on windows". pairings.js answers it.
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
const LINUX = "linux-x86_64";
const WINDOWS = "windows-x86_64";
// What people call each platform. The first that matches counts, so WSL on Windows is Linux.
const PLATFORM_WORDS = [
  [LINUX, /\bwsl ?2?\b/gi],
  [WINDOWS, /\b(?:native )?win(?:dows)? ?(?:7|10|11)?\b(?!\.\d)|(?<=tensorflow[-_])intel\b/gi],
  ["macos-x86_64", /\bintel[- ](?:based )?mac\w*|\bmac\w* (?:\w+ )?intel\b/gi],
  ["macos-aarch64", /\b(?:mac(?:os|s|book)?|osx|apple silicon|m[1-5])\b/gi],
  ["linux-aarch64", /\b(?:arm(?:64)?|aarch64|raspberry pi)\b/gi],
  [LINUX, /\b(?:linux|colab|ubuntu(?: \d\d\.\d\d)?)\b/gi],
];
const MOST_OTHER_WORDS = 2;
const LONGEST_NAME = 3;

const isVersion = (word) => /^\d/.test(word);
const isUsable = ([, , usable]) => usable;
const minorOf = (version) => version.split(".").slice(0, 2).join(".");
const releaseOf = (version) => PAIRINGS.releases.findLast(({ minor }) => minor === minorOf(version));

/** Split a question into words and versions, so that `TF2.15` and `tensorflow==2.15.*` read as `tf 2.15` does. */
function wordsOf(text) {
  const plain = text.toLowerCase().replace(/\btf\.keras\b/g, "keras").replace(/\b(?:python|py|cp) ?3(\d\d?)\b/g, "python 3.$1").replace(/\bpython3\b(?!\.)/g, "python");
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

/** The platform that a text names, and the text without the words for platforms. */
function readPlatform(text) {
  const [platform] = PLATFORM_WORDS.find(([, words]) => text.match(words)) ?? [LINUX];
  return { platform, rest: PLATFORM_WORDS.reduce((rest, [, words]) => rest.replace(words, " "), text) };
}

/** The releases, the other subjects and the platform that a text asks about, or nothing if it is no such question. */
function readPairing(text) {
  const isAnError = /error|warning|: /i.test(text);
  const isCode = /\bimport\b|\w\(|^[a-z_.]+$/i.test(text);
  if (text.length > 200 || text.includes("\n") || isAnError || isCode) return;
  const { platform, rest } = readPlatform(text);
  const { named, unknown } = readSubjects(wordsOf(rest.replace(/\btensorflow gpu\b(?! *\d)/i, "tensorflow for gpu")));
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
  if (releases.length || isPlainlyAPair || others.some(({ version }) => version)) return { releases, others, platform };
}

/** What one of pip's errors asks: the Pythons of a release that it cannot find, or what goes with a release. */
function readPipError(log) {
  const { reading } = KNOWN;
  for (const error of findErrors(log, cleanLog(log, reading), reading)) {
    for (const { rule, values } of matchError(error, { rules: PAIRINGS.pipRules, reading })) {
      if (rule.topic === "no wheel") {
        const [, isTensorFlow, version] = values.wanted.match(/^(tensorflow)(?:==(\d+\.\d+(?:\.\d+)?)(?:\.\*)?)?$/i) ?? [];
        if (isTensorFlow) return { releases: version ? [version] : [], others: [{ subject: "python" }], platform: LINUX };
        continue;
      }
      const [by, wanted] = [values.by, values.wanted].map((name) => subjectCalled(wordsOf(readPlatform(name).rest).join(" ")));
      const [subject, version] = by === TENSORFLOW ? [wanted, values.version] : [by, wanted === TENSORFLOW && values.found];
      if (!subject || subject === TENSORFLOW || !version) continue;
      // The rule keeps only the minor version, and another patch may require other versions.
      const [patch = version] = log.match(new RegExp(`(?<=tensorflow\\S* )${version.replaceAll(".", "\\.")}\\.\\d+`)) ?? [];
      return { releases: [patch], others: [{ subject }], platform: readPlatform(values.by).platform };
    }
  }
}
