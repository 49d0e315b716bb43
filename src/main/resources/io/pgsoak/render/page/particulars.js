// What is looked up rather than watched: the transactions, the state of the data, and the manifest.
import { el, table } from "./dom.js";
import { bytes, count, duration, millis, number, phrase } from "./words.js";

export function transactions(summary) {
  const latency = (title, key) => ({ title, numeric: true, cell: (row) => millis(row.latencyMillis[key]) });
  const amount = (title, key) => ({ title, numeric: true, cell: (row) => number(row[key]) });
  const columns = [
    { title: "Type", cell: (row) => row.type },
    amount("Done", "transactions"),
    amount("Failed", "errors"),
    amount("Retried", "retries"),
    latency("p50", "p50"),
    latency("p99", "p99"),
    latency("p99.99", "p9999"),
    latency("Max", "max"),
  ];
  const row = (term, text) => text && [el("dt", term), el("dd", text)];
  const checks = summary.consistency?.checks.filter((check) => check.violations != null) ?? [];
  const broken = checks.filter((check) => check.violations > 0);
  const outages = summary.outages.reduce((sum, outage) => sum + outage.seconds, 0);
  return [
    el("h2", "Transactions"),
    summary.transactionTypes.length > 0 && table("Transactions", columns, summary.transactionTypes),
    el(
      "dl.facts",
      row("In all", number(summary.transactions)),
      row("Never started", summary.dropped > 0 && `${number(summary.dropped)}, because the server was too far behind`),
      row("Unknown outcome", summary.unknownOutcomes > 0 && number(summary.unknownOutcomes)),
      row("Commits lost", summary.commitsLost > 0 && number(summary.commitsLost)),
      row("Outages", outages > 0 && `${summary.outages.length}, for ${duration(outages)} in all`),
      row("Gaps", summary.gaps.length > 0 && `${summary.gaps.length}, which do not count`),
      row(
        "Data",
        checks.length > 0 &&
          (broken.length === 0
            ? `Consistent: ${count(checks.length, "condition")} checked`
            : `Inconsistent: ${broken.map((check) => check.rule).join(" ")}`),
      ),
      summary.unavailable.map(({ what, remedy }) => row("Not measured", `${what}. ${remedy}`)),
    ),
  ];
}

export function manifest(tree) {
  const group = ([name, values]) =>
    values != null &&
    el(
      "details",
      el(
        "summary",
        name === "jvm"
          ? "JVM"
          : name === "pgsoak"
            ? name
            : phrase(name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
      ),
      el(
        "dl.facts.code",
        leaves(values, "").map(([key, value]) => [el("dt", key), el("dd", value)]),
      ),
    );
  return [el("h2", "Manifest"), Object.entries(tree).map(group)];
}

function leaves(value, path) {
  if (value == null) return [];
  if (typeof value !== "object")
    return [[path, path.endsWith("Bytes") && typeof value === "number" ? bytes(value) : String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, path ? `${path}.${key}` : key));
}
