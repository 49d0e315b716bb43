// Lays the page out for paper: as narrow as a sheet, light, and with its folds open.
import { applyTheme } from "./theme.js";

export function preparePrinting() {
  let opened = [];
  const switchTo = (isPrinting) => {
    document.documentElement.classList.toggle("printing", isPrinting);
    opened = isPrinting ? [...document.querySelectorAll("details:not([open], .statement, .unprinted)")] : opened;
    for (const details of opened) details.open = isPrinting;
    // The charts redraw at once. A resize would be noticed only after the pages had been made.
    applyTheme();
  };
  addEventListener("beforeprint", () => switchTo(true));
  addEventListener("afterprint", () => switchTo(false));
}
