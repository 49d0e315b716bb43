// What pgsoak is doing while it drives no load: setting up, checking the data, or exiting.
import { el } from "./dom.js";
import { copyable } from "./sql.js";

/** pgsoak waits for a page that has asked within the last 2.5 s before it exits, so a hidden tab asks too. */
const EVERY_MILLIS = 1000;

/** Gives each status, and the one before, to `hear`, until it has taken the last. */
export async function watchStatus(daemon, hear) {
  let before = null;
  let hearing = null;
  while (before?.phase !== "exiting") {
    // The view's own requests tell the reader of any failure.
    const now = daemon.isRefused ? null : await daemon.status().catch(() => null);
    if (now && !hearing) {
      hearing = hear(now, before)
        .then(() => {
          before = now;
        }, console.error)
        .finally(() => {
          hearing = null;
        });
    }
    await new Promise((resolve) => setTimeout(resolve, EVERY_MILLIS));
  }
}

export function statusLine({ phase, text, done, report }) {
  const place = report && [" The report is in ", copyable(report)];
  const line = (...content) => el("p", { "data-phase": phase }, content);
  return {
    starting: line(
      el("b", "Getting ready. "),
      text === "Starting" ? "The server is being started and examined." : text,
    ),
    loading: line(el("b", "Loading the data. "), text, el("progress", { value: done, "aria-label": "Loading" })),
    checking: line(el("b", "The load has ended. "), "The data is being checked; the verdict follows."),
    exiting: line(el("b", "pgsoak has exited."), place || " Its terminal says why."),
  }[phase];
}
