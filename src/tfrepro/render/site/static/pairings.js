// Finds the package survey's errors in a log: a stricter answers/diagnose/pairings.py, which also
// reads tracebacks.
"use strict";

/** The first recorded error of each package whose whole message is in the log. */
function findPairings(log, { particular, errors }) {
  const plain = log.replace(/\x1b\[[0-9;]*m/g, "").replace(new RegExp(particular, "g"), " ");
  const words = ` ${(plain.toLowerCase().replaceAll("_", "").match(/[a-z][a-z0-9]*/g) ?? []).join(" ")} `;
  const found = errors.filter((error) => words.includes(` ${error.words} `) && log.includes(error.clue ?? ""));
  return found.filter((error, index) => found.findIndex((e) => e.package === error.package) === index);
}
