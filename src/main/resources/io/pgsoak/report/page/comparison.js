// Sides of runs against the first: the measures with their intervals, what differs, and the runs overlaid.
import { go, param, params } from "./address.js";
import { ELAPSED, TRANSACTIONS } from "./axes.js";
import { Chart } from "./chart.js";
import { badge, button, el, table, update } from "./dom.js";
import { Stack } from "./stack.js";
import { count, duration, number, percent, signed, UNITS, UNKNOWN } from "./words.js";

const CURVES = [
  ["tps", "Throughput", "tps", 210],
  ["p99Millis", "Latency, p99", "ms", 150],
  ["sizeBytes", "Size", "bytes", 130],
  ["bloatBytes", "Bloat", "bytes", 130],
  ["walBytesPerSecond", "WAL", "bytes_per_second", 130],
];

const FINDINGS = {
  better: ["sustainable", "Better"],
  worse: ["problem", "Worse"],
  no_detectable_difference: ["inconclusive", "No detectable difference"],
};

export class ComparisonView {
  #top = el("div");
  #tools = el(".tools");
  #readout = el("output.readout", { "aria-live": "off" });
  #charts = el(".charts");
  #differences = el("section.card", { id: "differences" });

  constructor(source) {
    this.source = source;
    this.node = el("div");
  }

  async refresh() {
    document.title = "Comparison · pgsoak";
    if (!this.comparison) {
      this.comparison = await this.source.comparison(params().getAll("side"));
      update(this.#top, conclusion(this.comparison), measures(this.comparison));
      update(this.#differences, differences(this.comparison));
      const overlay = el(
        "section.card.timeline",
        el("header.toolbar", el("h2", "The runs overlaid"), this.#readout, this.#tools),
        this.#charts,
        el("p.help", "Drag to zoom, and click to see all again."),
      );
      this.node.replaceChildren(this.#top, ...(this.comparison.curves.length > 0 ? [overlay] : []), this.#differences);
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

function relative(change) {
  if (change >= 9) return `${number(change + 1)}×`;
  return change <= -0.9 && change > -1 ? `1/${number(1 / (1 + change))}` : signed(percent, change);
}

function sideName(side, index) {
  return [el("i.swatch.area", { style: { "--colour": `var(--series${index % 7})` } }), side.label];
}

function conclusion({ conclusion, regression, warnings, sides }) {
  const describe = (side) =>
    side.runs.length > 0 &&
    `${side.runs.map((run) => run.id).join(", ")}: ${side.runs[0].workload}; ${side.runs[0].target}, PostgreSQL ${side.runs[0].serverVersion}`;
  return el(
    "section.card.verdict",
    { id: "conclusion", "data-verdict": regression ? "unsustainable" : "inconclusive" },
    el("header", regression && badge("problem", "Regression"), el("h1", "Comparison")),
    el("p.reason", conclusion),
    el(
      "dl.facts",
      sides.map((side, index) => [el("dt", sideName(side, index)), el("dd", describe(side))]),
    ),
    warnings.map((warning) => el("p.warning", warning)),
  );
}

function measures({ measures, sides, methodText }) {
  const cell = (index) => (measure) => {
    const { value, low, high, change, changeLow, changeHigh, finding } = measure.values[index];
    const format = UNITS[measure.unit]?.value ?? number;
    const interval = (from, to, write) =>
      from != null && to != null && el("span.quiet", ` ${write(from)} to ${write(to)}`);

    return [
      el(
        "div",
        el("span.side", sideName(sides[index], index)),
        el("b", format(value), measure.unit === "tps" && value != null && " tps"),
        interval(low, high, format),
      ),
      change != null &&
        index > 0 &&
        el(
          "div",
          relative(change),
          interval(changeLow, changeHigh, relative),
          " ",
          finding in FINDINGS && badge(...FINDINGS[finding]),
        ),
    ];
  };
  const columns = sides.map((side, index) => ({ title: sideName(side, index), cell: cell(index) }));
  return el(
    "section.card",
    { id: "measures" },
    el("h2", "Measures"),
    table("Measures", [{ title: "", cell: (measure) => measure.title }, ...columns], measures),
    el("p.help", `The grey ranges are confidence intervals. Changes are relative to the first side. ${methodText}`),
  );
}

function differences({ differences, sides }) {
  const columns = sides.map((side, index) => ({
    title: sideName(side, index),
    cell: (row) => el("span.prose", row.values[index] ?? UNKNOWN),
  }));
  return [
    el("h2", "What differs"),
    differences.length === 0
      ? el("p.quiet", "Settings, versions and hardware are the same.")
      : table("What differs", [{ title: "", cell: (row) => row.what }, ...columns], differences),
  ];
}
