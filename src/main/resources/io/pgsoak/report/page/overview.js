// The verdict, its checks, the progress and the forecasts.
import { badge, el } from "./dom.js";
import { withStatements } from "./sql.js";
import { count, duration, number, phrase, rate, roughly } from "./words.js";

const FORECASTS = { diskFull: "Disk full", wraparound: "Wraparound", throughputFloor: "Throughput floor" };

const HEADLINES = {
  sustainable: ["The server keeps up with this load", "The server kept up with this load"],
  unsustainable: ["The server does not keep up with this load", "The server did not keep up with this load"],
  broken: ["This run fails a check", "This run failed a check"],
  inconclusive: ["It is too early to tell", "This run does not settle it"],
};

export function isPaused(summary) {
  return (
    summary.state === "running" && summary.orders.findLast(({ kind }) => kind.endsWith("paused"))?.kind === "paused"
  );
}

/** Takes the present of a run that is being watched as it goes on, and whether its data is being checked. */
export function verdict(summary, present, isChecking) {
  const running = summary.state === "running";
  const planned = summary.plannedSeconds;
  const going = isChecking ? "Checking the data" : isPaused(summary) ? "Paused" : "Running";
  const state = !running ? phrase(summary.state) : present ? going : "Unfinished, as reported";
  const left = present && planned && !isChecking ? `, ${duration(planned - summary.seconds)} left` : "";
  const of = planned && summary.state !== "finished" ? ` of ${duration(planned)}` : "";
  const isChanged = summary.orders.some(({ kind }) => kind === "rate_changed");
  return [
    el(
      "header",
      badge(summary.verdict, phrase(summary.verdict) + (running ? " so far" : "")),
      el("h1", HEADLINES[isAboutPace(summary) ? summary.verdict : "broken"][running ? 0 : 1]),
    ),
    el("p.reason", summary.verdictReason),
    summary.remark && el("p.reason", summary.remark),
    el(
      ".progress",
      el("span", el("b", state), ` ${state === "Running" ? "for" : "after"} ${duration(summary.seconds)}${of}${left}`),
      running && planned && el("progress", { max: planned, value: summary.seconds, "aria-label": "Progress" }),
      present && summary.errors != null && el("span.rate", "Rate: ", el("b", rate(present.rate))),
      summary.label && el("b", summary.label),
    ),
    el(
      "p.quiet.load",
      [
        `Run ${summary.id}`,
        // It has the rate that the load began with.
        !isChanged && summary.workload,
        `${summary.target}, PostgreSQL ${summary.serverVersion}`,
      ]
        .filter(Boolean)
        .join(" · "),
    ),
    summary.aged && aged(summary.aged),
  ];
}

/** Errors, damaged data and a user's limits say nothing of whether the server keeps up. */
function isAboutPace({ checks }) {
  const failing = checks.filter(({ status }) => status === "failing");
  return failing.length === 0 || failing.some(({ name }) => !["errors", "data", "limits", "fidelity"].includes(name));
}

function aged({ seconds, rate: tps, replayed, inBulk, ids, shortfalls, notAged }) {
  const faults = shortfalls.length > 0 ? `, with ${count(shortfalls.length, "shortfall")}` : "";
  return el(
    "details.quiet",
    el("summary", `The data was aged by ${duration(seconds)} at ${number(tps)} tps${faults}`),
    el("p", `${number(replayed)} transactions were replayed, and ${number(inBulk)} written in bulk. ${ids.text}`),
    shortfalls.map(({ table, text, serverError }) =>
      el("p", [table && `${table}:`, text, serverError].filter(Boolean).join(" ")),
    ),
    el("p", `Not aged: ${notAged.join("; ")}.`),
  );
}

/** Each by name, with the evidence folded under them. A summary that was stored without checks has none. */
export function checks(summary) {
  const signs = { failing: "✕", unknown: "?", ok: "✓" };
  const order = Object.keys(signs);
  const all = summary.checks.toSorted((one, other) => order.indexOf(one.status) - order.indexOf(other.status));
  const line = (status, label, name, evidence) =>
    el(`div.${status}`, el("dt", badge(status, label), name), el("dd", withStatements(evidence)));
  const chip = ({ name, status, evidence }) =>
    el(`span.badge.${status}`, { title: `${phrase(status)}. ${evidence}` }, `${signs[status]} ${name}`);
  return (
    all.length > 0 &&
    el(
      "details",
      el("summary", el("span.chips", "Checks", all.map(chip))),
      el(
        "dl.checks",
        all.map(({ name, status, evidence }) => line(status, status, name, evidence)),
        summary.notCovered.length > 0 && line("uncovered", "not covered", "", summary.notCovered.join(" ")),
      ),
    )
  );
}

/** Only what is expected has its reasons shown. */
export function forecasts(summary) {
  const outlooks = { not_in_sight: "not in sight", unknown: "not known" };
  const forecast = ([key, title]) => {
    const { outlook, seconds, text } = summary.forecasts[key];
    return outlook === "expected"
      ? el("div", el("dt", title, el("b", seconds > 0 ? `in ${roughly(seconds)}` : "now")), el("dd.quiet", text))
      : el("div", { title: text }, el("dt", title, el("span.quiet", outlooks[outlook])));
  };
  const limit = ({ passed, text }) =>
    el(
      "div",
      el(
        "dt",
        "Your limit",
        passed === false ? badge("problem", "Broken") : el("span.quiet", passed ? "kept" : "not known"),
      ),
      el("dd.quiet", text),
    );
  return [
    el("h2", summary.limits.length > 0 ? "Forecasts and limits" : "Forecasts"),
    el("dl.forecasts", Object.entries(FORECASTS).map(forecast), summary.limits.map(limit)),
  ];
}
