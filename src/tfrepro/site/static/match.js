// The browser's version of features/diagnose/matching.py. `known` holds its steps and patterns.
"use strict";

const countBreaks = (text) => text.split(/[\r\n]/).length - 1;

/** The log without the source that it echoes, and with it. A wrapped line ends in `\r`. */
function cleanLog(log, steps) {
  const blank = (echo, kept) => kept + "\n".repeat(countBreaks(echo) - countBreaks(kept));
  const clean = (stages) =>
    steps
      .filter(({ stage }) => stages.includes(stage))
      .reduce(
        (text, { stage, pattern, replacement }) =>
          text.replace(new RegExp(pattern, "gm"), stage === "echo" ? blank : replacement),
        `\n${log}\n`,
      );
  return { messages: clean(["tidy", "echo", "fold"]), context: clean(["tidy", "fold"]) };
}

/** The known failures that match a log, best first. */
function findMatches(log, known, { messages, context } = cleanLog(log, known.steps)) {
  const squeezed = context.replace(/[ \r\n]/g, "").toLowerCase();

  function linesWith({ source, spans_wraps }, folded) {
    const text = spans_wraps ? folded : folded.replaceAll("\r", "\n");
    let line = 0;
    let counted = 0;
    return Array.from(text.matchAll(new RegExp(source, "gu")), ({ index }) => {
      line += countBreaks(text.slice(counted, index));
      counted = index;
      return line;
    });
  }

  const seen = new Map();
  function isNear(pattern, line) {
    if (!seen.has(pattern.source)) seen.set(pattern.source, linesWith(pattern, context));
    return seen.get(pattern.source).some((other) => Math.abs(other - line) <= known.near);
  }

  const best = new Map();
  for (const { repro, wordings, clues, is_log } of known.rules) {
    for (const { pattern, raises, is_common, is_signature, needs_clue } of wordings) {
      if (!pattern.needles.some((needle) => squeezed.includes(needle))) continue;
      for (const line of linesWith(pattern, messages)) {
        const isAnotherException = (sign) => raises && isNear(sign, line) && !isNear(raises, line);
        if (is_common && isAnotherException(known.traceback)) continue;
        const confirmed = clues.some((clue) => isNear(clue, line));
        const isForeign = is_common && !isNear(known.ours, line) && (isNear(known.traceback, line) || isAnotherException(known.raised));
        if (!confirmed && (needs_clue || isForeign)) continue;
        const doubtful = is_common && !confirmed;
        // Lower is better.
        const rank = 8 * doubtful + 4 * is_log + 2 * !confirmed + !is_signature;
        if (rank < (best.get(repro)?.rank ?? Infinity)) {
          best.set(repro, { repro, confidence: doubtful ? "possible" : "likely", line, rank });
        }
      }
    }
  }
  const order = (a, b) => a.rank - b.rank || a.line - b.line || (a.repro < b.repro ? -1 : 1);
  return [...best.values()].sort(order);
}
