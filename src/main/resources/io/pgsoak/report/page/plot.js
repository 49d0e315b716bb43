// One uPlot in a stack: its axes, its size, and what the pointer does on it.
import { colour } from "./theme.js";

const FONT = "11px Inter, system-ui, sans-serif";
const AXIS_WIDTH = 62;
const BINARY_STEPS = Array.from({ length: 55 }, (_, power) => 2 ** power);

export class Plot {
  #observer;
  #fit;
  // At once, since Firefox makes its pages before it runs what is queued.
  #redraw = () =>
    this.u.batch(() => {
      this.#fit();
      this.u.redraw(false, true);
    });

  /** Takes uPlot's series and bands, the unit of the vertical axis, and what to do when the cursor moves. */
  constructor(stack, host, { height, series, bands, unit, logarithmic, padding, onCursor, paint }) {
    this.stack = stack;
    this.onCursor = onCursor;
    const axis = { font: FONT, stroke: () => colour("quiet"), ticks: { show: false }, gap: 4 };
    const grid = { stroke: () => colour("grid"), width: 1 };
    const options = {
      width: host.clientWidth,
      height,
      padding: [padding ?? 8, 24, 0, 0],
      legend: { show: false },
      series: [{}, ...series],
      bands,
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 }, bind: { dblclick: () => null } },
      scales: {
        x: { time: false, range: () => stack.range },
        y: logarithmic
          ? { distr: 3, range: logarithmicRange }
          : { range: (_u, _min, max) => [0, max > 0 ? max * 1.06 : 1] },
      },
      axes: [
        { ...axis, grid, size: 20, space: host.clientWidth < 500 ? 52 : 72, ...stack.axis },
        {
          ...axis,
          grid: unit ? grid : { show: false },
          size: AXIS_WIDTH,
          space: 26,
          values: (_u, splits) => splits.map((split) => (unit && split != null ? unit.axis(split) : null)),
          ...(unit?.binary && { incrs: BINARY_STEPS }),
          ...(logarithmic && { splits: decades, filter: (_u, splits) => splits }),
        },
      ],
      hooks: {
        drawAxes: [(u) => clipped(u, paint ?? stack.paintBelow)],
        draw: [(u) => clipped(u, stack.paintAbove)],
        setSelect: [(u) => this.#zoom(u)],
      },
    };
    this.u = new uPlot(options, [[], ...series.map(() => [])], host);
    const { over } = this.u;
    const at = (event) => this.u.posToVal(event.clientX - over.getBoundingClientRect().left, "x");
    over.addEventListener("mousemove", (event) => stack.point(at(event), this));
    over.addEventListener("mouseleave", () => stack.point(null, this));
    over.addEventListener("click", (event) =>
      stack.onPick?.(at(event), (stack.range[1] - stack.range[0]) / over.clientWidth),
    );
    this.#fit = () => {
      if (host.clientWidth > 0 && host.clientWidth !== this.u.width)
        this.u.setSize({ width: host.clientWidth, height });
    };
    this.#observer = new ResizeObserver(this.#fit);
    this.#observer.observe(host);
    addEventListener("themechange", this.#redraw);
    stack.plots.add(this);
  }

  setData(data) {
    this.u.setData(data);
    this.rescale();
  }

  rescale() {
    const [min, max] = this.stack.range;
    this.u.setScale("x", { min, max });
  }

  showCursor(at, move) {
    if (move) this.u.setCursor({ left: at == null ? -10 : this.u.valToPos(at, "x"), top: 10 }, false);
    this.onCursor?.(at);
  }

  destroy() {
    this.stack.plots.delete(this);
    this.#observer.disconnect();
    removeEventListener("themechange", this.#redraw);
    this.u.destroy();
  }

  #zoom(u) {
    const { left, width } = u.select;
    u.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width > 0) this.stack.onZoom?.(u.posToVal(left, "x"), u.posToVal(left + width, "x"));
  }
}

/** It takes in at least one power of ten, to have a label. */
function logarithmicRange(_u, min, max) {
  if (min == null) return [1, 10];
  const top = max * 1.3;
  return [Math.min(min / 1.5, 10 ** Math.floor(Math.log10(top)) / 1.2), top];
}

function decades(_u, _axis, min, max) {
  const first = Math.floor(Math.log10(min));
  const length = Math.floor(Math.log10(max)) - first + 1;
  const powers = Array.from({ length }, (_, index) => 10 ** (first + index));
  const between = max / min < 10 ? [1, 2, 5] : max / min < 100 ? [1, 3] : [1];
  return powers
    .filter((_, index) => length < 7 || index % 2 === 0)
    .flatMap((power) => between.map((factor) => factor * power))
    .filter((split) => split >= min && split <= max);
}

function clipped(u, paint) {
  if (!paint || u.scales.x.min == null) return;
  const { ctx, bbox } = u;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, 0, bbox.width, bbox.top + bbox.height);
  ctx.clip();
  paint(u);
  ctx.restore();
}
