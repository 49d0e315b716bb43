// The first screen: the verdict, its checks, the progress, the figures and the forecasts.
import { badge, el } from "./dom.js";
import { bytes, count, duration, epoch, instant, millis, number, percent, phrase, signed, UNKNOWN } from "./words.js";

const FORECASTS = { diskFull: "Disk full", wraparound: "Wraparound", throughputFloor: "Throughput floor" };

const HEADLINES = {
  sustainable: ["The server keeps up with this load", "The server kept up with this load"],
  unsustainable: ["The server does not keep up with this load", "The server did not keep up with this load"],
  inconclusive: ["It is too early to tell", "This run does not settle it"],
};

export function isPaused(summary) {
  return (
    summary.state === "running" && summary.orders.findLast(({ kind }) => kind.endsWith("paused"))?.kind === "paused"
  );
}

export function verdict(summary, isLive) {
  const running = summary.state === "running";
  const planned = summary.plannedSeconds;
  const state = running && !isLive ? "Unfinished, as reported" : isPaused(summary) ? "Paused" : phrase(summary.state);
  const left = running && isLive && planned ? `, ${duration(planned - summary.seconds)} left` : "";
  const of = planned && summary.state !== "finished" ? ` of ${duration(planned)}` : "";
  return [
    el(
      "header",
      badge(summary.verdict, phrase(summary.verdict) + (running ? " so far" : "")),
      el("h1", HEADLINES[summary.verdict][running ? 0 : 1]),
    ),
    el("p.reason", summary.verdictReason),
    summary.remark && el("p.reason", summary.remark),
    el(
      ".progress",
      el("span", el("b", state), ` ${state === "Running" ? "for" : "after"} ${duration(summary.seconds)}${of}${left}`),
      planned && el("progress", { max: planned, value: summary.seconds, "aria-label": "Progress" }),
    ),
    el(
      "p.quiet",
      [
        `Run ${summary.id}`,
        summary.workload,
        `${summary.target}, PostgreSQL ${summary.serverVersion}`,
        `began ${instant(epoch(summary.startedAt))} UTC`,
        summary.memory && `memory limited to ${bytes(summary.memory.bytes)} by ${summary.memory.method}`,
      ]
        .filter(Boolean)
        .join(" · "),
    ),
    summary.aged && aged(summary.aged),
  ];
}

function aged({ seconds, rate, replayed, inBulk, ids, shortfalls, notAged }) {
  const faults = shortfalls.length > 0 ? `, with ${count(shortfalls.length, "shortfall")}` : "";
  return el(
    "details.quiet",
    el("summary", `The data was aged by ${duration(seconds)} at ${number(rate)} tps${faults}`),
    el("p", `${number(replayed)} transactions were replayed, and ${number(inBulk)} written in bulk. ${ids.text}`),
    shortfalls.map(({ table, text, serverError }) =>
      el("p", [table && `${table}:`, text, serverError].filter(Boolean).join(" ")),
    ),
    el("p", `Not aged: ${notAged.join("; ")}.`),
  );
}

/** Those that are not ok come first. A summary that was stored without checks has none. */
export function checks(summary) {
  const order = ["failing", "unknown", "ok"];
  const line = (status, label, name, evidence) =>
    el(`div.${status}`, el("dt", badge(status, label), name), el("dd", evidence));
  return [
    summary.checks
      .toSorted((one, other) => order.indexOf(one.status) - order.indexOf(other.status))
      .map(({ name, status, evidence }) => line(status, status, name, evidence)),
    summary.notCovered.length > 0 && line("uncovered", "not covered", "", summary.notCovered.join(" ")),
  ];
}

export function figures(summary) {
  const { throughput, latencyMillis, space, wal, checkpoints } = summary;
  const tile = (title, value, note, unit) =>
    el(
      "div",
      el("dt", title),
      el("dd", el("b", value), unit && value !== UNKNOWN && ` ${unit}`),
      el("dd.quiet", note || " "),
    );
  const ran = checkpoints.timed == null ? null : checkpoints.timed + checkpoints.requested;
  return [
    tile(
      "Throughput",
      number(throughput.tps),
      throughput.nopm == null
        ? count(summary.transactions, "transaction")
        : `${number(throughput.nopm)} New-Orders a minute`,
      "tps",
    ),
    summary.steps.length > 0
      ? tile("Variation", percent(Math.max(0, ...summary.steps.map((step) => step.cv))), "in the step that varied most")
      : tile(
          "Variation",
          percent(throughput.cv),
          throughput.minTps != null && `${number(throughput.minTps)} to ${number(throughput.maxTps)} tps`,
        ),
    tile(
      "Latency, p99",
      millis(latencyMillis.p99),
      latencyMillis.max != null && `p50 ${millis(latencyMillis.p50)}, max ${millis(latencyMillis.max)}`,
    ),
    tile(
      "Size",
      bytes(space.endBytes),
      space.bloatGrowthBytes != null &&
        `${signed(bytes, space.liveGrowthBytes)} live, ${signed(bytes, space.bloatGrowthBytes)} bloat`,
    ),
    tile(
      "WAL",
      bytes(wal.bytes),
      wal.bytes != null && summary.seconds > 0 && `${bytes(wal.bytes / summary.seconds)} a second`,
    ),
    tile(
      "Checkpoints",
      number(ran),
      ran != null && `${number(checkpoints.requested)} requested, ${count(summary.autovacuums, "vacuum")}`,
    ),
  ];
}

export function forecasts(summary) {
  const outlooks = { not_in_sight: "not in sight", unknown: "not known" };
  const forecast = ([key, title]) => {
    const { outlook, seconds, text } = summary.forecasts[key];
    return row(
      title,
      outlooks[outlook] ?? (seconds > 0 ? `in ${duration(seconds)}` : "now"),
      text,
      outlook === "expected",
    );
  };
  return [
    el("h2", "Forecasts"),
    el(
      "dl.forecasts",
      Object.entries(FORECASTS).map(forecast),
      summary.limits.map((limit) => row("Your limit", "", limit.text, false)),
    ),
  ];
}

function row(title, answer, text, stressed) {
  return el("div", el("dt", title, el(stressed ? "b" : "span.quiet", answer)), el("dd.quiet", text));
}
