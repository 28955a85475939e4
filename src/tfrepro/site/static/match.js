// The matcher, as in features/diagnose/matching.py. features/diagnose/rules.py explains a rule.
"use strict";

const COMPARISONS = {
  equals: (text, value) => text === value,
  begins: (text, value) => text.startsWith(value),
  contains: (text, value) => text.includes(value),
  "is in": (text, value) => value.includes(text.trimEnd()),
  agrees: (text, value) => text.startsWith(value) || value.startsWith(text.trimEnd()),
};

const holds = (rule, passes) => rule.requires.every((tests) => tests.some(passes));

/** The best match of each topic. `matchOf` gives a rule's line and values, if it matches. */
function bestMatches(rules, matchOf) {
  const best = new Map();
  for (const rule of rules) {
    const isBetter = !best.has(rule.topic) || rule.rank < best.get(rule.topic).rule.rank;
    const match = isBetter && matchOf(rule);
    if (match) best.set(rule.topic, { rule, ...match });
  }
  return [...best.values()];
}

/** Try the rules for errors on one error. */
function matchError(error, { rules, reading }) {
  const parts = partsOf(error, reading);
  return bestMatches(rules.filter((rule) => !rule.line), (rule) => {
    const values = { ...rule.values };

    function passes([part, comparison, value, expected]) {
      if (comparison !== "matches") return COMPARISONS[comparison](parts[part], value) === expected;
      const found = regex(value).exec(parts[part]);
      Object.assign(values, found?.groups);
      return Boolean(found) === expected;
    }

    return holds(rule, passes) && { line: error.line, values };
  });
}

/** Try the rules for lines on a log from `cleanLog`. The best match comes first. */
function matchLines(cleaned, { rules, reading }) {
  const squeezed = cleaned.context.replace(/[ \r\n]/g, "").toLowerCase();
  const found = new Map();

  function linesMatching([view, , pattern]) {
    const key = `${view} ${pattern}`;
    if (!found.has(key)) {
      const folded = view.startsWith("messages") ? cleaned.messages : cleaned.context;
      const text = view.endsWith(" by line") ? folded.replaceAll("\r", "\n") : folded;
      const lines = [];
      let [line, countedTo] = [0, 0];
      for (const { index } of text.matchAll(regex(pattern, "g"))) {
        line += countBreaks(text.slice(countedTo, index));
        countedTo = index;
        lines.push(line);
      }
      found.set(key, lines);
    }
    return found.get(key);
  }

  function passesAt(line, test) {
    const [, , , expected] = test;
    return linesMatching(test).some((other) => Math.abs(other - line) <= reading.near) === expected;
  }

  const matches = bestMatches(rules.filter((rule) => rule.line), (rule) => {
    if (!rule.needles.every((needles) => needles.some((needle) => squeezed.includes(needle)))) return;
    const line = linesMatching(rule.line).find((each) => holds(rule, (test) => passesAt(each, test)));
    return line && { line, values: rule.values };
  });
  return matches.sort((a, b) => a.rule.rank - b.rule.rank || a.line - b.line || (a.rule.topic < b.rule.topic ? -1 : 1));
}
