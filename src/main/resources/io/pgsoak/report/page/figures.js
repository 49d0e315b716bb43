// The main figures, each with a sparkline: those of the present while a run goes on, and then those of all of it.
import { el, svg } from "./dom.js";
import { isPaused } from "./overview.js";
import { bytes, clock, count, duration, epoch, millis, number, percent, signed, UNKNOWN } from "./words.js";

const SPARK_POINTS = 60;

export function presentFigures(summary, { at, seconds, up, figures, recent }) {
  const steps = recent.slice(-Math.ceil((epoch(at) - epoch(summary.startedAt)) / seconds));
  const spark = (key) => sparkline(steps.map((step) => step[key]));
  const paused = isPaused(summary);
  const load = (value) => (paused ? null : value);
  const idle = paused ? "paused" : up === false ? "the server is down" : figures.tps === 0 && "nothing finishes";
  const whole = (text) => `whole run: ${text}`;
  const { throughput, latencyMillis, space, wal } = summary;
  const growth = (change) => change != null && whole(signed(bytes, change));
  const isDriven = summary.errors != null;
  return [
    caption(
      "Now",
      `The ${duration(seconds)} to ${clock(epoch(at))}`,
      `Lines: the last ${duration(seconds * steps.length)}`,
    ),
    tile("Throughput", number(load(figures.tps)), "tps", idle || whole(number(throughput.tps)), spark("tps")),
    isDriven && [
      tile(
        "Latency, p99",
        millis(load(figures.p99Millis)),
        "",
        idle || whole(millis(latencyMillis.p99)),
        spark("p99Millis"),
      ),
      tile("Errors", number(load(figures.errors)), "", whole(number(summary.errors)), spark("errors")),
    ],
    tile(
      "Size",
      bytes(figures.bytes),
      "",
      growth(space.endBytes == null ? null : space.endBytes - space.startBytes),
      spark("bytes"),
    ),
    tile("Bloat", bytes(figures.bloatBytes), "", growth(space.bloatGrowthBytes), spark("bloatBytes")),
    tile("WAL", bytes(figures.walBytesPerSecond), "/s", whole(bytes(wal.bytes)), spark("walBytesPerSecond")),
  ];
}

/** Takes the timeline of all of the run, if that has been read. */
export function wholeRunFigures(summary, timeline) {
  const { throughput, latencyMillis, space, wal } = summary;
  const spark = (name, label) =>
    sparkline(
      timeline?.charts
        .find((chart) => chart.name === name)
        ?.columns.find((one) => one.label === label)
        ?.values.filter((value) => value != null) ?? [],
    );
  const variation = summary.steps.length > 0 ? Math.max(0, ...summary.steps.map((step) => step.cv)) : throughput.cv;
  const growth = (change) => change != null && `${signed(bytes, change)} in this run`;
  const perSecond = wal.bytes == null || summary.seconds === 0 ? null : wal.bytes / summary.seconds;
  return [
    caption("Whole run", duration(summary.seconds), summary.errors != null && count(summary.errors, "error")),
    tile(
      "Mean throughput",
      number(throughput.tps),
      "tps",
      variation != null && `varied by ${percent(variation)}`,
      spark("throughput", "mean"),
    ),
    throughput.nopm != null &&
      tile("New-Orders", number(throughput.nopm), "/min", count(summary.transactions, "transaction")),
    summary.errors != null &&
      tile(
        "Latency, p99",
        millis(latencyMillis.p99),
        "",
        latencyMillis.max != null && `max ${millis(latencyMillis.max)}`,
        spark("latency", "p99"),
      ),
    tile(
      "Size at the end",
      bytes(space.endBytes),
      "",
      growth(space.endBytes == null ? null : space.endBytes - space.startBytes),
      spark("size", "database"),
    ),
    tile("Bloat at the end", bytes(space.bloatBytes), "", growth(space.bloatGrowthBytes), spark("size", "bloat")),
    tile("WAL", bytes(perSecond), "/s", wal.bytes != null && `${bytes(wal.bytes)} in all`, spark("wal", "written")),
  ];
}

function caption(title, ...notes) {
  return el(
    "header",
    el("h2", title),
    notes.map((note) => note && el("p.quiet", note)),
  );
}

function tile(title, value, unit, note, spark) {
  return el(
    "dl",
    el("dt", title),
    el("dd", el("b", value), unit && value !== UNKNOWN && unit.replace(/^\w/, " $&")),
    el("dd.spark", spark),
    el("dd.quiet", note || " "),
  );
}

/** From zero, so that a small wobble looks small. A missing value breaks it. */
function sparkline(all) {
  const each = Math.ceil(all.length / SPARK_POINTS);
  const mean = (some) => (some.includes(null) ? null : some.reduce((sum, value) => sum + value, 0) / some.length);
  const values = Array.from({ length: Math.ceil(all.length / each) || 0 }, (_, index) =>
    mean(all.slice(index * each, (index + 1) * each)),
  );
  const top = Math.max(...values) || 1;
  const path = values.map((value, x) => {
    if (value == null) return "";
    return `${values[x - 1] == null ? "M" : "L"}${x} ${(1 - value / top).toFixed(3)}h0`;
  });
  return svg(
    "svg",
    {
      viewBox: `-0.3 -0.1 ${Math.max(1, values.length - 0.4)} 1.2`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    svg("path", { d: path.join("") }),
  );
}
