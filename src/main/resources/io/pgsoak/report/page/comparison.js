// Sides of runs against the first: their verdicts, what differs, the measures, the runs overlaid, and their events and setup.
import { go, param, params } from "./address.js";
import { ELAPSED, TRANSACTIONS } from "./axes.js";
import { Chart } from "./chart.js";
import { badge, button, el, table, update } from "./dom.js";
import { Stack } from "./stack.js";
import { count, duration, number, phrase, UNITS, UNKNOWN } from "./words.js";

const CURVES = [
  ["tps", "Throughput", "tps", 210],
  ["p99Millis", "Latency, p99", "ms", 150],
  ["sizeBytes", "Size", "bytes", 130],
  ["bloatBytes", "Bloat", "bytes", 130],
  ["walBytesPerSecond", "WAL", "bytes_per_second", 130],
];

const FINDINGS = { better: "sustainable", worse: "problem" };
const VERDICTS = { sustainable: "sustainable", unsustainable: "problem" };

/** The ends of a value's own interval are not shown if they are further apart than this factor. */
const WIDEST_SHOWN = 10;
const LONGEST_UNWRAPPED = 30;

export class ComparisonView {
  #tools = el(".tools");
  #readout = el("output.readout", { "aria-live": "off" });
  #charts = el(".charts");

  /** Within an experiment's report, that has the conclusion and the setup. */
  constructor(source, { withinExperiment = false } = {}) {
    this.source = source;
    this.withinExperiment = withinExperiment;
    this.node = el("div");
  }

  async refresh() {
    document.title = "Comparison · pgsoak";
    if (!this.comparison) {
      this.comparison = await this.source.comparison(params().getAll("side"));
      const { comparison, withinExperiment } = this;
      const overlay = el(
        "section.card.timeline",
        el("header.toolbar", el("h2", "The runs overlaid"), this.#readout, this.#tools),
        this.#charts,
        el("p.help", "Drag to zoom, and click to see all again."),
      );
      this.node.replaceChildren(
        ...[
          conclusion(comparison, withinExperiment),
          differences(comparison),
          measures(comparison),
          comparison.curves.length > 0 && overlay,
          events(comparison),
          !withinExperiment && setup(comparison.setup),
        ].filter(Boolean),
      );
    }
    const axis = param("axis") === "transactions" ? "transactions" : "seconds";
    if (axis !== this.axis) this.#overlay(axis);
  }

  destroy() {
    this.stack?.clear();
  }

  #overlay(axis) {
    const { curves, sides } = this.comparison;
    const whole = [0, Math.max(1, ...curves.map((curve) => curve[axis].at(-1) ?? 0))];
    const choice = (label, value) =>
      button(label, () => go({ axis: value }), { "aria-pressed": String(axis === (value ?? "seconds")) });
    this.destroy();
    this.axis = axis;
    const stack = new Stack({
      axis: axis === "seconds" ? ELAPSED : TRANSACTIONS,
      onZoom: (from, to) => stack.setRange(from, to),
      onPick: () => stack.setRange(...whole),
    });
    this.stack = stack;
    stack.onPoint = (at) =>
      update(
        this.#readout,
        at != null && `After ${axis === "seconds" ? duration(at) : count(Math.round(at), "transaction")}`,
      );
    stack.setRange(...whole);
    update(this.#tools, el(".group", choice("By elapsed time", null), choice("By transactions done", "transactions")));
    this.#charts.replaceChildren();
    for (const [name, title, unit, height] of CURVES.filter(([name]) =>
      curves.some((curve) => curve[name].some((value) => value != null)),
    )) {
      const x = [...new Set(curves.flatMap((curve) => curve[axis]))].sort((one, other) => one - other);
      const columns = curves.map((curve) => {
        const byX = new Map(curve[axis].map((at, index) => [at, curve[name][index]]));
        const { label, runs } = sides[curve.side];
        const repeat = runs.findIndex((run) => run.id === curve.run);
        return {
          label: runs.length > 1 ? `${label}, ${curve.run}` : label,
          role: "line",
          colour: curve.side,
          repeat,
          values: x.map((at) => byX.get(at) ?? undefined),
        };
      });
      const chart = new Chart(stack, height);
      this.#charts.append(chart.node);
      chart.show({ name, title, unit, x, columns });
    }
  }
}

function sideName(side, index) {
  return [el("i.swatch.area", { style: { "--colour": `var(--series${index % 7})` } }), side.label];
}

function conclusion({ conclusion, regression, sides }, withinExperiment) {
  const describe = ({ runs }) =>
    runs.length > 0 && [
      el(
        "div",
        runs.map((run) => [badge(VERDICTS[run.verdict] ?? "inconclusive", phrase(run.verdict)), ` ${run.id} `]),
      ),
      el("span.quiet", `${runs[0].workload}; ${runs[0].target}, PostgreSQL ${runs[0].serverVersion}`),
    ];
  const verdicts = el(
    "dl.facts",
    sides.map((side, index) => [el("dt", sideName(side, index)), el("dd", describe(side))]),
  );
  if (withinExperiment) {
    return sides[0].runs.length > 0 && el("section.card", { id: "conclusion" }, el("h2", "Verdicts"), verdicts);
  }
  return el(
    "section.card.verdict",
    { id: "conclusion", "data-verdict": regression ? "unsustainable" : "inconclusive" },
    el("header", regression && badge("problem", "Regression"), el("h1", "Comparison")),
    el("p.reason", conclusion),
    verdicts,
  );
}

function measures({ measures, sides, warnings, methodText }) {
  const cell = (index) => (measure) => {
    const { value, low, high, finding, changeText, intervalText, findingText } = measure.values[index];
    const format = UNITS[measure.unit]?.value ?? number;
    return [
      el(
        "div",
        el("span.side", sideName(sides[index], index)),
        el("b", format(value), measure.unit === "tps" && value != null && " tps"),
        low != null && high <= WIDEST_SHOWN * low && el("span.quiet", ` ${format(low)} to ${format(high)}`),
      ),
      index > 0 &&
        value != null &&
        el(
          "div",
          changeText,
          intervalText && el("span.quiet", ` ${intervalText}`),
          " ",
          badge(FINDINGS[finding] ?? "inconclusive", phrase(findingText)),
        ),
    ];
  };
  const columns = sides.map((side, index) => ({ title: sideName(side, index), cell: cell(index) }));
  return el(
    "section.card",
    { id: "measures" },
    el("h2", "Measures"),
    table("Measures", [{ title: "", cell: (measure) => measure.title }, ...columns], measures),
    warnings.map((warning) => el("p.warning", warning)),
    el("p.help", `The grey ranges are confidence intervals. Changes are relative to the first side. ${methodText}`),
  );
}

function differences({ differences, sides }) {
  const columns = sides.map((side, index) => ({
    title: sideName(side, index),
    cell: (row) => {
      const value = row.values[index] ?? UNKNOWN;
      return value.length > LONGEST_UNWRAPPED ? el("span.prose", value) : value;
    },
  }));
  return el(
    "section.card",
    { id: "differences" },
    el("h2", "What differs"),
    differences.length === 0
      ? el("p.quiet", "Settings, versions and hardware are the same.")
      : table("What differs", [{ title: "", cell: (row) => row.what }, ...columns], differences),
  );
}

function events({ sides }) {
  const rows = sides.flatMap((side, index) =>
    side.runs.flatMap((run) => run.events.map((event) => ({ ...event, run: run.id, side: sideName(side, index) }))),
  );
  const columns = [
    { title: "Side", cell: (row) => row.side },
    { title: "Event", cell: (row) => el("span.prose", `${row.kind.replaceAll("_", " ")}: ${row.text}`) },
    { title: "After", numeric: true, cell: (row) => duration(row.seconds) },
    { title: "Run", cell: (row) => row.run },
  ];
  return rows.length > 0 && el("section.card", { id: "events" }, el("h2", "Events"), table("Events", columns, rows));
}

/** Versions, hardware, load and settings. */
export function setup(rows) {
  return (
    rows.length > 0 &&
    el(
      "section.card",
      { id: "setup" },
      el("h2", "Setup"),
      el(
        "dl.facts",
        rows.map(({ what, values }) => [el("dt", what), el("dd", values[0] ?? UNKNOWN)]),
      ),
    )
  );
}
