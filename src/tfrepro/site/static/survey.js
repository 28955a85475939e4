// Looks a name up in the API survey, as record/surveys/api/names.py and calls.py do.
"use strict";

const [ABSENT, UNKNOWN] = [Symbol("absent"), Symbol("not measured")];
const loadedParts = new Map();

/** Each file of the survey calls this. */
function addPart(number, rows) {
  loadedParts.set(number, rows);
}

async function loadPart(subject) {
  const word = subject.split(":")[0].replace(/\.\*$/, "").replace(/\/+$/, "").split(/[./]/).at(-1);
  const sum = [...word].reduce((total, letter, place) => total + letter.codePointAt(0) * (place + 1) ** 2, 0);
  const number = sum % NAMES.parts;
  await loadScript(`names/${number}.js`);
  return loadedParts.get(number);
}

/** The survey of one release. A name resolves to a node, or to ABSENT or UNKNOWN. */
class Survey {
  constructor(index) {
    this.index = index;
  }

  async texts(table, subject) {
    const row = (await loadPart(subject))[`${table} ${subject}`] ?? {};
    return Object.keys(row).filter((key) => hasRelease(key, this.index)).flatMap((key) => row[key].split("\n"));
  }

  async words(table, subject) {
    return (await this.texts(table, subject)).flatMap((text) => text.split(" "));
  }

  async module(path) {
    const words = await this.words("imports", path);
    return words.includes("?") ? UNKNOWN : (words.find((word) => word !== "unbound") ?? ABSENT);
  }

  /** A class and its bases, each with its words, in the order in which they are searched. */
  async lineage(node) {
    const own = await this.words("members", node);
    const bases = own.filter((word) => word[0] === "<").sort((a, b) => parseInt(a.slice(1)) - parseInt(b.slice(1)));
    const named = bases.map((word) => word.slice(word.indexOf(":") + 1));
    return [[node, own], ...(await Promise.all(named.map(async (base) => [base, await this.words("members", base)])))];
  }

  async member(node, name) {
    const lineage = await this.lineage(node);
    const holder = (word) => lineage.find(([, words]) => words.includes(word))?.[0];
    if (holder(".") !== node) return UNKNOWN;
    if (holder(name)) return `${holder(name)}.${name}`;
    const seen = await this.words("attributes", node);
    if (holder(`?${name}`) || seen.includes(name)) return "";
    const isOpen = !seen.length && (holder("__getattr__") || holder("__getattribute__"));
    return isOpen || name.startsWith("__") ? UNKNOWN : ABSENT;
  }

  /** `node.name`, where any code may have imported it as a module before, unless `isAlone`. */
  async attribute(node, name, isAlone = false) {
    if (typeof node === "symbol") return node;
    if (node.includes(":")) return this.member(node, name);
    const words = await this.words("members", node);
    const word = words.find((each) => each.split("=")[0] === name);
    if (word === undefined && !words.includes(".")) return UNKNOWN;
    if (word === undefined) return isAlone ? ABSENT : this.module(`${node.replace(/\/$/, "")}.${name}`);
    const target = word.split("=")[1] ?? "";
    if (!target.includes(":")) return target === "." ? `${node}.${name}` : target;
    const [home, ownName] = target.split(":");
    return `${home || node}:${ownName || name}`;
  }

  /** `import path`, which says nothing if a package on the way was not measured. */
  async imported(path) {
    const parts = path.split(".");
    const nodes = await Promise.all(parts.map((_, end) => this.module(parts.slice(0, end + 1).join("."))));
    const deepest = nodes.findLastIndex((node) => typeof node === "string");
    return deepest < 0 || nodes.slice(deepest).includes(UNKNOWN) ? UNKNOWN : nodes.at(-1);
  }

  async lookup(dotted) {
    const [root, ...names] = dotted.split(".");
    let [node, path] = [await this.module(root), root];
    if (node === ABSENT) return UNKNOWN;
    for (const name of names) {
      const parent = await this.module(path);
      path += `.${name}`;
      const ways = [await this.attribute(node, name), await this.attribute(parent, name), await this.module(path)];
      node = ways.find((way) => typeof way === "string") ?? (ways[2] === UNKNOWN ? UNKNOWN : ways[0]);
    }
    return node;
  }

  /** What becomes of a name or its keyword: present, warns, absent or none; and what is said. */
  async judge(dotted, keyword) {
    const node = await this.lookup(dotted);
    if (typeof node === "symbol") return [node === ABSENT ? "absent" : "none"];
    const lineage = node.includes(":") ? await this.lineage(node) : [];
    const isClass = lineage[0]?.[1].includes(".");
    const called = isClass ? await this.member(node, "__init__") : node;
    const [raised] = typeof called === "string" ? await this.texts("errors", `${called}()`) : [];
    if (raised || !keyword) return [raised ? "absent" : "present", raised];
    if (typeof called === "symbol") return ["none"];
    const [declared, tried] = [await this.words("parameters", called), await this.words("arguments", node)];
    const [said] = await this.texts("errors", `${node}(${keyword})`);
    if (tried.includes(`${keyword}=warns`)) return ["warns", said];
    if (declared.includes(keyword) || tried.includes(`${keyword}=takes`)) return ["present"];
    const isClosed = declared.includes(".") && !declared.includes("**") && !lineage.some(([, words]) => words.includes("__new__"));
    return [isClosed || tried.includes(`${keyword}=refuses`) ? "absent" : "none", said];
  }
}
