// What every page uses. These are plain scripts, since a browser refuses modules from a file.
"use strict";

document.documentElement.classList.add("js");

/** An element. Strings among its children become text, never markup. */
function element(tag, attributes, ...children) {
  const made = Object.assign(document.createElement(tag), attributes);
  made.append(...children.filter(Boolean));
  return made;
}

/** The text as nodes, with its `code spans` as code. */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

/** Whether a set of releases, written as a hexadecimal number, holds one of them. */
function hasRelease(set, index) {
  return (parseInt(set.at(-1 - (index >> 2)) ?? "0", 16) & (1 << index % 4)) > 0;
}

const loadedScripts = new Map();

/** Run a script once. If it cannot be loaded, the next call tries again. */
function loadScript(src) {
  if (!loadedScripts.has(src)) {
    const loading = new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
    loadedScripts.set(src, loading);
    loading.catch(() => loadedScripts.delete(src));
  }
  return loadedScripts.get(src);
}

function failurePage(repro) {
  return `failures/${encodeURIComponent(repro)}.html`;
}

/** Keep a form's values in the address, and call `show` with them now and on every change. */
function bindToAddress(form, show) {
  const asked = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) {
    const value = asked.get(field.name);
    if (value === null) continue;
    if (field.type === "checkbox") field.checked = value === field.value;
    else if (!field.options || [...field.options].some((o) => o.value === value)) field.value = value;
  }
  const values = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const address = new URL(location);
    address.search = new URLSearchParams(values());
    show(values());
    history.replaceState(null, "", address);
  });
  show(values());
}

// Storage is refused to some frames and private windows; the choice then lasts for one page.
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem("tfrepro-theme", theme);
    return localStorage.getItem("tfrepro-theme");
  } catch {
    return theme;
  }
}

document.documentElement.dataset.theme = storedTheme() ?? "";

document.addEventListener("click", async ({ target }) => {
  if (target.id === "theme") {
    const { dataset } = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    dataset.theme = storedTheme((dataset.theme || preferred) === "dark" ? "light" : "dark");
  } else if (target.matches(".copy")) {
    const code = target.nextElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      target.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
    }
  }
});
