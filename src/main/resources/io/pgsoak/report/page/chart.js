// A chart with its title, and a legend that gives the values under the cursor.
import { el, update } from "./dom.js";
import { Plot } from "./plot.js";
import { colour } from "./theme.js";
import { duration, UNITS } from "./words.js";

const COLOURS = 7;

export class Chart {
  #caption = el("figcaption");
  #host = el(".plot");
  #shape = null;

  constructor(stack, height, paint) {
    this.paint = paint;
    this.stack = stack;
    this.height = height;
    this.node = el("figure.chart", this.#caption, this.#host);
  }

  /**
   * Takes {name, title, unit, stepSeconds, x, columns}. In a column, null breaks the line and undefined is passed over.
   * The node must be in the document, which gives it its width.
   */
  show(chart) {
    this.chart = chart;
    this.node.dataset.chart = chart.name;
    const shape = JSON.stringify(chart.columns.map((column) => [column.label, column.role]));
    if (shape !== this.#shape) this.#build(shape);
    const sums = [];
    const values = chart.columns.map(({ role, values }) =>
      role === "area" ? values.map((value, index) => (value == null ? value : accumulate(sums, index, value))) : values,
    );
    const positive = (column) => column.map((value) => (value === 0 ? undefined : value));
    this.plot.setData([
      chart.x,
      ...this.order.map((index) => (chart.unit === "ms" ? positive(values[index]) : values[index])),
    ]);
    this.#describe(this.stack.cursor);
  }

  destroy() {
    this.plot?.destroy();
    this.node.remove();
  }

  #build(shape) {
    const { columns, unit } = this.chart;
    this.#shape = shape;
    this.plot?.destroy();
    this.colours = coloursOf(columns);
    // The top of a stack is painted first, and lines lie on the rest.
    const depth = (index) => ({ area: -index - 10, low: -2, high: -1 })[columns[index].role] ?? index;
    this.order = columns.map((_, index) => index).sort((one, other) => depth(one) - depth(other));
    const place = (role) => 1 + this.order.findIndex((index) => columns[index].role === role);
    // Among many areas, the outline of an empty one would cover those below it.
    const layered = columns.filter(({ role }) => role === "area").length > 2;
    this.plot = new Plot(this.stack, this.#host, {
      height: this.height,
      paint: this.paint,
      unit: UNITS[unit],
      logarithmic: unit === "ms",
      series: this.order.map((index) =>
        styleOf(layered ? "layer" : columns[index].role, this.colours[index], columns[index].repeat),
      ),
      bands: place("low") ? [{ series: [place("high"), place("low")], fill: () => colour("series0", 0.2) }] : [],
      onCursor: (at) => this.#describe(at),
    });
  }

  /** It gives values only under the cursor, whose time the toolbar shows. */
  #describe(at) {
    const { title, unit, stepSeconds, x, columns } = this.chart;
    const reach = Math.max(30, (this.stack.range[1] - this.stack.range[0]) / 50, stepSeconds ?? 0);
    const notes = [UNITS[unit].note, stepSeconds > 1 && `by ${duration(stepSeconds)}`].filter(Boolean);
    update(
      this.#caption,
      el("h3", title, el("span.quiet", notes.join(", "))),
      el(
        "ul.legend",
        columns.map(({ label, role, repeat, values }, index) =>
          el(
            "li",
            el(`i.swatch.${role}${repeat > 0 ? ".again" : ""}`, {
              style: { "--colour": `var(--${this.colours[index]})` },
            }),
            label,
            el("b", at != null && UNITS[unit].value(nearest(x, values, at, reach))),
          ),
        ),
      ),
    );
  }
}

function accumulate(sums, index, value) {
  sums[index] = (sums[index] ?? 0) + value;
  return sums[index];
}

/** A band or a limit has the colour of the line that it belongs to. */
function coloursOf(columns) {
  let used = -1;
  return columns.map((column, index) => {
    if (column.role === "limit" && columns[index - 1]?.role !== "line") return "quiet";
    if (column.role === "line" || column.role === "area") used++;
    return `series${(column.colour ?? used) % COLOURS}`;
  });
}

/** Repeats of one side share its colour, and differ in their dashes. */
function styleOf(role, name, repeat) {
  const stroke = (opacity) => () => colour(name, opacity);
  // A lone point has no line to show it.
  const points = (show) => ({ show: (u) => show && u.data[0].length < 3, size: 5, fill: stroke(1) });
  const styles = {
    line: {
      stroke: stroke(1),
      width: 1.4,
      dash: repeat > 0 ? [(12 / repeat) * devicePixelRatio, 3 * devicePixelRatio] : [],
      points: points(true),
    },
    low: { stroke: stroke(0.45), width: 0.8, points: points(false) },
    high: { stroke: stroke(0.2), width: 0.8, points: points(false) },
    area: { stroke: stroke(1), fill: () => colour(`${name}-fill`), width: 1, points: points(true) },
    layer: { fill: stroke(1), width: 0, points: points(true) },
    limit: { stroke: stroke(0.9), width: 1, dash: [4 * devicePixelRatio, 3 * devicePixelRatio], points: points(false) },
  };
  return styles[role];
}

function nearest(x, values, at, reach) {
  const after = x.findIndex((each) => each >= at);
  let right = after < 0 ? x.length : after;
  let left = right - 1;
  while (right < x.length && values[right] === undefined) right++;
  while (left >= 0 && values[left] === undefined) left--;
  const distance = (index) => (index < 0 || index >= x.length ? Number.POSITIVE_INFINITY : Math.abs(x[index] - at));
  const closest = distance(left) <= distance(right) ? left : right;
  return distance(closest) <= reach ? values[closest] : null;
}
