// The charts of one timeline, kept in step with it.
import { Chart } from "./chart.js";
import { el } from "./dom.js";
import { epoch } from "./words.js";

const HEIGHTS = { throughput: 190, latency: 150, size: 140, dead_rows: 150, waits: 150 };
const USUAL_HEIGHT = 110;

export class Panel {
  node = el(".charts");
  #charts = new Map();

  /** Takes what to paint under the data, if that is not what the stack paints. */
  constructor(stack, paint) {
    this.stack = stack;
    this.paint = paint;
  }

  show(timeline, marks) {
    const wanted = timeline.charts.filter(({ name }) => name !== "activity");
    if (wanted.map(({ name }) => name).join() !== [...this.#charts.keys()].join()) {
      this.clear();
      for (const { name } of wanted)
        this.#charts.set(name, new Chart(this.stack, HEIGHTS[name] ?? USUAL_HEIGHT, this.paint));
      this.node.append(...[...this.#charts.values()].map((chart) => chart.node));
    }
    for (const chart of wanted) {
      // During an outage, the load's zeros are a measurement, and nothing else is measured. In a stall, nothing has a latency.
      // In a pause, the server is still sampled.
      const silent = { throughput: ["gap", "pause"], latency: ["gap", "pause", "outage", "dip"] }[chart.name] ?? [
        "gap",
        "outage",
      ];
      const holes = marks.filter(({ kind }) => silent.includes(kind));
      this.#charts.get(chart.name).show(placed(chart, timeline, holes));
    }
  }

  clear() {
    for (const chart of this.#charts.values()) chart.destroy();
    this.#charts.clear();
  }
}

/** Puts each value in the middle of its step, and breaks the lines where steps are missing for a reason. */
function placed(chart, timeline, holes) {
  const [first, last] = [epoch(timeline.from), epoch(timeline.to)];
  const x = [];
  // One second has no slowest and no fastest.
  const drawn = chart.columns.filter(({ role }) => chart.stepSeconds > 1 || (role !== "low" && role !== "high"));
  const columns = drawn.map((column) => ({ ...column, values: [] }));
  const add = (time, value) => {
    x.push(time);
    for (const [index, column] of columns.entries()) column.values.push(value(drawn[index]));
  };
  let end = null;
  chart.seconds.forEach((offset, row) => {
    const start = first + offset;
    // A step that has only just begun is no fair sample. Throughput's may hold a stall.
    if (row > 2 && last - start < chart.stepSeconds / 10 && chart.name !== "throughput") return;
    if (end != null && start > end && holes.some((hole) => hole.from < start && hole.to > end)) {
      add(end, () => null);
      add(start, () => null);
    }
    end = start + chart.stepSeconds;
    add(
      (Math.max(start, first) + Math.min(end, last)) / 2,
      (column) => column.values[row] ?? (column.label === "rate asked" ? null : undefined),
    );
  });
  return { ...chart, x, columns };
}
