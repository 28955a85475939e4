// Looks an error up among the answers that `diagnose` gave to the surveys' own errors when the site
// was built. box/pairings.py and box/loads.py make the tables.
"use strict";

const substitute = (text, steps) => steps.reduce((done, [pattern, by]) => done.replace(regex(pattern, "g"), by), text);

function digest(text, { steps, token }) {
  const tokens = substitute(text, steps).toLowerCase().match(regex(token, "g")) ?? [];
  return tokens.map((each) => `${each} `).join("");
}

/** The numbers of the package survey's cards for an error. */
function pairingCards({ type, message, before, frames, packages }, table) {
  const [words, numbers] = [digest(message, table.words), digest(message, table.numbers)];
  const known = table.errors.find(
    (each) =>
      ["", each.type].includes(type) &&
      (words === each.words || (each.start && words.startsWith(each.start))) &&
      numbers.startsWith(each.numbers),
  );
  const isShown = ({ has_frames, mentions, through, raised_by, raised_in }) =>
    has_frames === frames.length > 0 &&
    (before + message).includes(mentions) &&
    through.every((name) => packages.flat().includes(name)) &&
    (!raised_by || (packages.at(-1).includes(raised_by) && frames.at(-1).endsWith(raised_in)));
  return (known?.cases ?? []).filter(isShown).flatMap(({ cards }) => cards);
}

/** The numbers of the models survey's cards for an error. */
function loadCards({ message, before, after, frames, packages }, table) {
  const isLoading = frames.length
    ? regex(table.loading).test(before + message) && packages.flat().some((name) => table.packages.includes(name))
    : regex(table.telling).test(message) && message.includes(" ");
  const whole = `${message}\n${after}`;
  const cause = whole.search(regex(table.cause));
  const sentences = digest(cause < 0 ? message : `${message}\n${whole.slice(cause)}`, table.sentences);
  return table.errors.filter(([start]) => isLoading && sentences.startsWith(start)).map(([, card]) => card);
}
