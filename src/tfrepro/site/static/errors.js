// The browser's version of features/diagnose/errors.py. `rules` holds its patterns.
"use strict";

const regex = ([source, flags], more = "") => new RegExp(source, flags + more);

/** The different errors in a log from `cleanLog`. A line or two counts as one, even without a type. */
function findErrors(log, { messages, context }, rules) {
  const text = messages.replaceAll("\r", "\n");
  const echoed = context.split(/[\r\n]/);
  const errors = new Map();

  function add(line, type, message, before, after) {
    const frames = Array.from(before.matchAll(regex(rules.frame, "g")), ({ groups }) => groups.file.replaceAll("\\", "/"));
    const packages = frames.map((frame) => {
      const parts = frame.split(/(?:site|dist)-packages\//);
      return parts.at(-1).split("/").slice(0, -1).slice(0, parts.length > 1 ? 1 : undefined);
    });
    const source = frames.length ? echoed.slice(Math.max(0, line - 3), line).join("\n") : "";
    const key = `${type}: ${message.split("\n")[0]}`.replace(/\d+/g, "");
    if (!errors.has(key)) errors.set(key, { line, type, message, before, after, source, frames, packages });
  }

  let [line, counted, lastEnd] = [0, 0, 0];
  for (const { 0: opening, index: start, groups } of messages.matchAll(regex(rules.error, "g"))) {
    const end = start + opening.length;
    const hasMessage = opening.trimEnd().endsWith(":");
    if (errors.size >= rules.most) break;
    if (start < lastEnd || text.startsWith("Traceback", end) || !(hasMessage || text[start - 1] === "\n")) continue;
    line += countBreaks(text.slice(counted, start));
    counted = start;
    const record = messages.slice(end, end + rules.length * hasMessage).split("\n")[0];
    const earlier = text.slice(Math.max(lastEnd, start - rules.reach), start);
    const before = earlier.slice([...earlier.matchAll(regex(rules.traceback, "g"))].at(-1)?.index);
    const next = messages.indexOf("\n", end);
    const after = text.slice(next, next + rules.length).trim().split("\n\n")[0];
    add(line, groups.type, record.replaceAll("\r", "\n").trim(), before, after);
    lastEnd = end + record.split("\r")[0].length;
  }
  if (!errors.size && log.trim().split("\n").length <= 3) add(1, "", text.trim().slice(0, rules.length), "", "");
  return [...errors.values()].filter(({ message }) => regex(rules.skipped).exec(message)?.index !== 0);
}
