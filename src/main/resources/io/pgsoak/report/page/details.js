// What is looked up rather than watched: events, the transactions, the state of the data, and the setup.
import { button, el, table } from "./dom.js";
import { withStatements } from "./sql.js";
import { bytes, count, duration, epoch, instant, millis, number } from "./words.js";

const MAX_OPEN_EVENTS = 8;

/** The newest first. Takes what to do when the reader wants to see one on the timeline. */
export function events(notable, reveal) {
  const all = notable.toReversed();
  const list = (some) =>
    el(
      "dl.facts",
      some.map(({ at, kind, text }) => [
        el(
          "dt",
          button(instant(epoch(at)), () => reveal(epoch(at)), { class: "link", title: "Show on the timeline" }),
        ),
        el("dd", kind === "note" && el("b", "Note: "), text),
      ]),
    );
  const older = all.slice(MAX_OPEN_EVENTS);
  return [
    el("h2", "Events"),
    all.length === VOCABULARY.maxEvents &&
      el("p.quiet", `These are the first ${number(all.length)}. The timeline has the later ones.`),
    list(all.slice(0, MAX_OPEN_EVENTS)),
    older.length > 0 && el("details", el("summary", `${older.length} older`), list(older)),
  ];
}

/** Each step by itself: its load, the latency of each operation in it, and what it cost. */
export function steps(summary) {
  const step = { title: "Step", cell: (row) => row.name };
  const figure = (title, cell) => ({ title, numeric: true, cell });
  const load = [
    step,
    figure("Time", (row) => duration(row.seconds)),
    figure("Operations a second", (row) => number(row.operationsPerSecond)),
    figure("Rows a second", (row) => number(row.rows?.perSecond)),
    figure("Paced", (row) => number(row.pace?.achievedRowsPerSecond)),
    figure("Wanted", (row) => number(row.pace?.wantedRowsPerSecond)),
    figure("Tables", (row) => bytes(row.sizes.tableBytes)),
    figure("Indexes", (row) => bytes(row.sizes.indexBytes)),
    figure("Database", (row) => bytes(row.sizes.databaseBytes)),
    figure("WAL", (row) => bytes(row.cost.walBytes)),
  ];
  const latency = [
    step,
    { title: "Operation", cell: (row) => row.type },
    figure("Done", (row) => number(row.transactions)),
    figure("Failed", (row) => number(row.errors)),
    ...["p50", "p99", "max"].map((key) => figure(key, (row) => millis(row.latencyMillis[key]))),
  ];
  const operations = summary.steps.flatMap(({ name, transactionTypes, upkeep }) =>
    [...transactionTypes, ...(upkeep?.transactions > 0 ? [{ ...upkeep, type: "upkeep" }] : [])].map((operation) => ({
      ...operation,
      name,
    })),
  );
  const cost = [
    step,
    figure("CPU each", ({ perOperation: { serverCpuMicros: cpu } }) => millis(cpu == null ? null : cpu / 1000)),
    figure("WAL each", (row) => bytes(row.perOperation.walBytes)),
    figure("Read each", (row) => bytes(row.perOperation.diskReadBytes)),
    figure("Written each", (row) => bytes(row.perOperation.diskWriteBytes)),
    ...["checkpointer", "bgwriter", "backend"].map((by) =>
      figure(`Buffers by ${by}`, (row) => number(row.buffers.written[by])),
    ),
  ];
  return [
    el("h2", "Steps"),
    table("Steps", load, summary.steps),
    table("Latency in each step", latency, operations),
    table("Cost of each step", cost, summary.steps),
  ];
}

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
  const { checkpoints } = summary;
  const broken = checks.filter((check) => check.violations > 0);
  const outages = summary.outages.reduce((sum, outage) => sum + outage.seconds, 0);
  return [
    el("h2", "Transactions"),
    summary.transactionTypes.length > 0 && table("Transactions", columns, summary.transactionTypes),
    el(
      "dl.facts",
      row("In all", number(summary.transactions)),
      row(
        "Checkpoints",
        checkpoints.timed != null && `${number(checkpoints.timed)} timed, ${number(checkpoints.requested)} requested`,
      ),
      row("Autovacuums", summary.autovacuums != null && number(summary.autovacuums)),
      row(
        "Rows",
        summary.rows && `${number(summary.rows.written)} written, ${number(summary.rows.perSecond)} a second`,
      ),
      row("Never started", summary.dropped > 0 && `${number(summary.dropped)}, because the server was too far behind`),
      row("Unknown outcome", summary.unknownOutcomes > 0 && number(summary.unknownOutcomes)),
      row("Commits lost", summary.commitsLost > 0 && number(summary.commitsLost)),
      row("Outages", outages > 0 && `${summary.outages.length}, for ${duration(outages)} in all`),
      summary.failedActions.map((text) => row("Schedule", text)),
      row("Gaps", summary.gaps.length > 0 && `${summary.gaps.length}, which do not count`),
      row(
        "Data",
        checks.length > 0 &&
          (broken.length === 0
            ? `Consistent: ${count(checks.length, "condition")} checked`
            : `Inconsistent: ${broken.map((check) => check.rule).join(" ")}`),
      ),
      summary.unavailable.map(({ what, remedy }) => row("Not measured", withStatements(`${what}. ${remedy}`))),
    ),
  ];
}

/** What a reader needs to repeat the run, and under that all of its manifest. */
export function setup(summary, manifest) {
  const row = (term, text) => text && [el("dt", term), el("dd", text)];
  const hardware = (host) =>
    host && `${host.processor}, ${count(host.cores, "core")}, ${bytes(host.memoryBytes)}, ${host.system}`;
  const list = (values) =>
    el(
      "ul.settings",
      leaves(values, "").map(([key, value]) => el("li", el("span.quiet", key), ` = ${value}`)),
    );
  const { server, serverHost, driverHost, pgsoak } = manifest;
  return [
    el("h2", "Setup"),
    el(
      "dl.facts",
      row("Began", `${summary.startedAt.slice(0, 19).replace("T", " ")} UTC`),
      row("Load at the start", summary.workload),
      row("Target", summary.target),
      row("Server", server?.version ?? `PostgreSQL ${summary.serverVersion}`),
      row("Server’s host", hardware(serverHost) ?? "Not seen from where pgsoak ran"),
      row("Driver’s host", !serverHost && hardware(driverHost)),
      row("Memory limit", summary.memory && `${bytes(summary.memory.bytes)}, by ${summary.memory.method}`),
      row("pgsoak", pgsoak?.version),
    ),
    server && [el("h3", "Settings that are not the default"), list({ ...server.settings, ...server.relationOptions })],
    el("details.unprinted", el("summary", "The whole manifest"), list(manifest)),
  ];
}

function leaves(value, path) {
  if (value == null) return [];
  if (typeof value !== "object")
    return [[path, path.endsWith("Bytes") && typeof value === "number" ? bytes(value) : String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, path ? `${path}.${key}` : key));
}
