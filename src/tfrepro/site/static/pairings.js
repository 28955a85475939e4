// What the box answers to a question that questions.js has read. The sentences are from site/pairings.py.
"use strict";

const LAST_WITH_A_GPU_ON_WINDOWS = 10;
const isAboutTheGpu = ({ subject }) => ["cuda", "cudnn"].includes(subject);
const titleOf = ({ subject, version }) => [PAIRINGS.titles[subject], version].filter(Boolean).join(" ");

/** What is known on a release of the versions that one such as `2` or `1.26` stands for. */
function versionsLike(release, { subject, version }) {
  const known = release.with[subject]?.versions ?? [];
  const isCoarse = ["python", "cuda", "cudnn"].includes(subject);
  return known.filter(([each]) => `${each}.`.startsWith(`${version}.`) || (isCoarse && version.startsWith(`${each}.`)));
}

function releasesWith(asked, passes) {
  return PAIRINGS.releases.filter((release) => versionsLike(release, asked).some(passes));
}

/** Why a release can use no NVIDIA card on a platform, if it cannot. */
function whyNoCuda(release, platform) {
  const [major, minor] = release.minor.split(".").map(Number);
  if (platform.startsWith("macos")) return "TensorFlow cannot use CUDA on macOS. Apple's GPUs need the plug-in tensorflow-metal.";
  if (platform === WINDOWS && major > 1 && minor > LAST_WITH_A_GPU_ON_WINDOWS) {
    return "On native Windows, 2.10 was the last release to use a GPU. For a later one, install TensorFlow inside WSL2.";
  }
}

/** Whether a release has wheels for a platform, and for a Python if one is named. */
function hasWheels(release, platform, python) {
  const pythons = release.wheels[platform]?.pythons ?? [];
  return pythons.some((each) => !python || `${each}.`.startsWith(`${python}.`) || python.startsWith(`${each}.`));
}

/** Whether a release goes with one subject of a question, at its version if it has one. */
function goesWith(release, asked, platform) {
  if (asked.subject === "python") return hasWheels(release, platform, asked.version);
  if (isAboutTheGpu(asked) && whyNoCuda(release, platform)) return false;
  const known = asked.version ? versionsLike(release, asked) : (release.with[asked.subject]?.versions ?? []);
  return hasWheels(release, platform) && known.some(isUsable);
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
  if (isAboutTheGpu(asked)) return like.length ? "" : `${title} ${asked.version} was not tried with ${tensorflow}.`;
  if (!like.length) return `${title} ${asked.version} was not tried with ${tensorflow}.`;
  const states = [...Map.groupBy(like, ([, state]) => state)].map(([state, rows]) => `${rows.map(([each]) => each).join(" or ")} ${state}`);
  return `Beside ${tensorflow}, ${title} ${states.join("; ")}.`;
}

/** What a release's wheels say to a question about Python, or to one that names another platform. */
function aboutWheels(release, platform, python) {
  const fits = python && `Python ${python} ${hasWheels(release, platform, python) ? "fits" : "does not fit"}.`;
  const answer = platform === LINUX ? release.with.python : { sentence: release.wheels[platform].sentence, notes: ["It was not run there."] };
  return { ...answer, sentence: [fits, answer.sentence].filter(Boolean).join(" ") };
}

/** The command that gives a set for all that a question names. */
function stackCommand(release, packages, platform, python) {
  const flags = python?.includes(".") ? [`--python ${minorOf(python)}`] : [];
  flags.push(`--platform ${platform.split("-")[0]}`);
  for (const asked of packages) {
    const kept = versionsLike(release, asked).findLast(isUsable);
    flags.push(`--with ${asked.subject}${kept ? `==${kept[0]}` : ""}`);
  }
  return `tfrepro stack ${release.minor} ${flags.join(" ")}`;
}

/** What is known of one subject. The command for pip is given only where it overrules nothing that the user has. */
function aboutSubject(release, asked, { others, platform }, python) {
  if (asked.subject === "python") return aboutWheels(release, platform, python);
  if (isAboutTheGpu(asked) && whyNoCuda(release, platform)) return { sentence: whyNoCuda(release, platform) };
  const answer = release.with[asked.subject];
  if (!answer) return { sentence: `${PAIRINGS.titles[asked.subject]} was not tried with TensorFlow ${release.minor}.` };
  const packages = others.filter((each) => each.subject !== "python" && !isAboutTheGpu(each));
  const kept = packages.filter((each) => versionsLike(release, each).some(isUsable));
  const sentence = [asked.version && verdictOn(release, asked), !kept.includes(asked) && answer.sentence].filter(Boolean).join(" ");
  if (!answer.command || isAboutTheGpu(asked)) return { ...answer, sentence };
  const command = stackCommand(release, packages, platform, python);
  if (platform !== LINUX) {
    const elsewhere = `Nothing was run on ${PAIRINGS.platforms[platform]}. This command gives the versions that have wheels there.`;
    return { sentence: elsewhere, command, notes: [`On x86-64 Linux: ${sentence}`] };
  }
  if (python && minorOf(python) !== release.ranOn) {
    return { sentence: `On Python ${release.ranOn}: ${sentence} Yours may need another version, which this command gives.`, command, notes: answer.notes.slice(0, 1) };
  }
  return { ...answer, sentence, command: kept.length ? command : answer.command };
}

/** The cards for one release: one for each subject, or else its summary. */
function cardsForRelease(version, { others, platform }) {
  const release = releaseOf(version);
  if (!release) {
    const sentence = `TensorFlow ${version} was not surveyed. The record has ${releasesInWords(PAIRINGS.releases)}.`;
    return [pairingCard(TENSORFLOW, { sentence })];
  }
  const page = release.page && { href: release.page, label: `All that goes with ${release.minor}` };
  const isOtherPatch = version !== release.minor && version !== release.tf;
  const patch = isOtherPatch ? `${version} was not surveyed, and may need other versions. For ${release.tf}: ` : "";
  const cardOf = (subject, answer) => pairingCard(subject, { ...answer, sentence: patch + answer.sentence }, page);
  const python = others.find(({ subject }) => subject === "python")?.version;
  // Without a wheel, no version of anything else helps.
  if (!hasWheels(release, platform, python) || (!others.length && platform !== LINUX)) return [cardOf("python", aboutWheels(release, platform, python))];
  if (!others.length) return [cardOf(TENSORFLOW, release.summary)];
  const cards = new Map();
  for (const asked of others) {
    const answer = aboutSubject(release, asked, { others, platform }, python);
    // CUDA and cuDNN share one answer.
    cards.set(answer.sentence, cardOf(asked.subject, answer));
  }
  return [...cards.values()];
}

/** The card for "which tensorflow for python 3.12". `fitting` are the releases that go with all that is named. */
function cardForVersions(fitting, { others, platform }) {
  const [first] = others;
  const verbs = { python: "has wheels for", cuda: "is built for", cudnn: "is built for" };
  const verb = others.length > 1 ? "is known to go with" : (verbs[first.subject] ?? "was seen to work with");
  const where = platform === LINUX ? "" : ` on ${PAIRINGS.platforms[platform]}`;
  const releases = fitting.length ? `TensorFlow ${releasesInWords(fitting)}` : "No surveyed TensorFlow";
  const isRunElsewhere = where && others.some(({ subject }) => subject !== "python");
  const named = others.map(titleOf).join(" and ");
  const sentence = isRunElsewhere ? `${releases} both has wheels for ${PAIRINGS.platforms[platform]} and ${verb} ${named}.` : `${releases} ${verb} ${named}${where}.`;
  const notes = ["This is for each release's last patch, and the runs were on x86-64 Linux. Name a release too, and you get a command."];
  for (const asked of others.filter(({ subject, version }) => version && !verbs[subject])) {
    const needsKeras2 = releasesWith(asked, ([, state]) => state.includes("TF_USE_LEGACY_KERAS"));
    if (needsKeras2.length) notes.unshift(`On ${releasesInWords(needsKeras2)}, ${titleOf(asked)} may need \`TF_USE_LEGACY_KERAS=1\`.`);
    const untried = PAIRINGS.releases.filter((release) => !versionsLike(release, asked).length);
    if (untried.length) notes.unshift(`${titleOf(asked)} was not tried with ${releasesInWords(untried)}.`);
  }
  return pairingCard(first.subject, { sentence, notes });
}

/** The cards for a question that names no release. It means the newest that goes with all that it does name. */
function cardsWithoutARelease(question) {
  const { others, platform } = question;
  const noCuda = others.some(isAboutTheGpu) && whyNoCuda(PAIRINGS.releases.at(-1), platform);
  if (noCuda) return [pairingCard("cuda", { sentence: noCuda })];
  const fitting = PAIRINGS.releases.filter((release) => others.every((asked) => goesWith(release, asked, platform)));
  if (!fitting.length || others.every(({ version }) => version)) return [cardForVersions(fitting, question)];
  const open = others.filter(({ subject, version }) => !version || subject === "python");
  const cards = cardsForRelease(fitting.at(-1).minor, { others: open, platform });
  if (open.length === others.length) return cards;
  // Their commands would replace the version that the user has.
  for (const card of cards) card.querySelector(".code")?.remove();
  return [cardForVersions(fitting, question), ...cards];
}

/** Whether a question asks for Keras 2 where only tf-keras can give it. */
function lacksKeras2({ releases, others, platform }) {
  if (!others.some(({ subject, version }) => subject === "keras" && /^2\b/.test(version))) return false;
  if (releases.length) return releases.some((version) => releaseOf(version)?.with["tf-keras"] && releaseOf(version).with.keras?.versions.some(([each, , usable]) => usable && each.startsWith("3.")));
  return !PAIRINGS.releases.some((release) => others.every((asked) => goesWith(release, asked, platform)));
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
  // A suite's own survey may list no wheels of other platforms.
  if (!question || !PAIRINGS.releases.every(({ wheels }) => wheels[question.platform])) return [];
  const { releases, others } = question;
  const cards = releases.length ? releases.flatMap((version) => cardsForRelease(version, question)) : cardsWithoutARelease(question);
  if (lacksKeras2(question)) cards.push(pairingCard("tf-keras", { sentence: "From TensorFlow 2.16 on, Keras 2 is the package tf-keras. Ask about that." }));
  const [from, to] = releases.map(releaseOf);
  if (from?.page && to?.page && from !== to && !others.length) cards.unshift(upgradeCard(from.minor, to.minor));
  return [element("section", {}, element("h2", { className: "unseen" }, "What goes together"), element("div", { className: "causes" }, ...cards))];
}
