// Light or dark: the system's, until the reader chooses. The colours themselves are in theme.css.

const SYSTEM_IS_DARK = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map();
let chosen = null;

/** A colour of the present theme, for a canvas. */
export function colour(name, opacity = 1) {
  if (!colours.has(name))
    colours.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  return (
    colours.get(name) +
    Math.round(opacity * 255)
      .toString(16)
      .padStart(2, "0")
  );
}

export function startTheme() {
  chosen = withStorage((storage) => storage.getItem("theme"));
  SYSTEM_IS_DARK.addEventListener("change", applyTheme);
  applyTheme();
}

export function toggleTheme() {
  chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem("theme", chosen));
  applyTheme();
}

export function applyTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.classList.contains("printing")
    ? "light"
    : (chosen ?? (SYSTEM_IS_DARK.matches ? "dark" : "light"));
  colours.clear();
  dispatchEvent(new Event("themechange"));
}

/** A report in a sandboxed frame has none. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
