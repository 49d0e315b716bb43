// The frame around the views, and the loop that keeps the present one up to date.
import { link, param, params } from "./address.js";
import { ComparisonView } from "./comparison.js";
import { Daemon, Refusal } from "./daemon.js";
import { button, el, update } from "./dom.js";
import { EmbeddedData } from "./embedded.js";
import { ExperimentView } from "./experiment.js";
import { preparePrinting } from "./print.js";
import { RunView } from "./run.js";
import { RunsView } from "./runs.js";
import { statusLine, watchStatus } from "./status.js";
import { startTheme, toggleTheme } from "./theme.js";
import { clock } from "./words.js";

const VIEWS = new Map([
  ["runs", RunsView],
  ["compare", ComparisonView],
]);
const MIN_WAIT_MILLIS = 2000;
const MAX_WAIT_MILLIS = 20000;

/** The daemon is also the driver. It gets this many times as long to itself as the last update took. */
const RESTRAINT = 20;

const data = JSON.parse(document.querySelector("#data").textContent);
const navigation = el("nav", { "aria-label": "Views" });
const sections = el("nav.sections", { "aria-label": "Parts of this page" });
const banner = el(".banner", { role: "alert" });
const status = el(".status", { role: "status" });
const main = el("main");
let source = data ? new EmbeddedData(data) : new Daemon();
let view = null;
let viewKey = null;
let turn = 0;
let timer = null;
let lastSeen = null;
let tookBefore = 0;

function present() {
  const name = source.isLive ? param("view") : source.data.comparison ? "compare" : "run";
  const View = data?.experiment ? ExperimentView : (VIEWS.get(name) ?? RunView);
  const key = JSON.stringify([name, params().getAll("side")]);
  if (key !== viewKey) {
    viewKey = key;
    view?.destroy?.();
    view = new View(source, refresh);
    main.replaceChildren(view.node);
    scrollTo(0, 0);
  }
  const tab = (label, values, current) => el("a", { href: link(values), "aria-current": current && "page" }, label);
  update(
    navigation,
    source.isLive && [
      tab("Latest run", {}, !name && !param("run")),
      tab("All runs", { view: "runs" }, name === "runs"),
    ],
  );
}

async function refresh() {
  const mine = ++turn;
  const isCurrent = () => mine === turn;
  const began = performance.now();
  clearTimeout(timer);
  present();
  let wait = MIN_WAIT_MILLIS;
  let trouble = null;
  try {
    await view.refresh(isCurrent);
    await source.checkHealth?.();
    lastSeen = Date.now() / 1000;
    const took = performance.now() - began;
    // One slow update may be a cold start.
    wait = Math.min(MAX_WAIT_MILLIS, Math.max(wait, RESTRAINT * Math.min(took, tookBefore)));
    tookBefore = took;
  } catch (error) {
    trouble = error;
  }
  if (!isCurrent()) return;
  update(sections, view.links?.());
  await tell(trouble, isCurrent);
  if (performance.getEntriesByName("drawn").length === 0) performance.mark("drawn");
  // Asking again cures neither a wrong address nor a missing token.
  const isFinal = trouble instanceof Refusal && trouble.status < 500;
  source.isRefused = isFinal && trouble.status === 401;
  if (source.isLive && !isFinal && isCurrent()) timer = setTimeout(() => document.hidden || refresh(), wait);
}

async function tell(trouble, isCurrent) {
  const refused = trouble instanceof Refusal;
  const lost = trouble != null && !refused && source.isLive && !(await source.answers());
  if (!isCurrent()) return;
  const enter = async () => (await source.askForToken()) && refresh();
  const since = lastSeen ? ` This is how things stood at ${clock(lastSeen)} UTC.` : "";
  main.classList.toggle("stale", lost);
  if (lost) {
    update(banner, el("b", "pgsoak does not answer."), `${since} The page keeps trying.`);
  } else if (refused) {
    update(banner, trouble.message, trouble.status === 401 && button("Enter the token", enter));
  } else if (trouble) {
    update(banner, `The page could not be updated: ${trouble.message}`);
    console.error(trouble);
  } else {
    update(banner);
  }
}

/** When pgsoak exits, the page becomes a report of its last run, and asks nothing more. */
async function follow(now, before) {
  if (now.phase === "exiting") {
    source = new EmbeddedData(await source.snapshot(now.run));
    viewKey = null;
    history.replaceState(null, "", link({}));
  }
  update(status, statusLine(now));
  if (now.phase === "exiting" || (before && now.phase !== before.phase)) await refresh();
  else if (now.phase === "running") await view.glance?.().catch(() => null);
}

startTheme();
preparePrinting();
document.body.append(
  el(
    "header.bar",
    el("span.brand", "pgsoak"),
    navigation,
    sections,
    button("◐", toggleTheme, { title: "Light or dark", "aria-label": "Switch between light and dark" }),
  ),
  banner,
  status,
  main,
  el("div", { id: "toasts", role: "status" }),
);
addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh().then(() => source.isLive && watchStatus(source, follow));
