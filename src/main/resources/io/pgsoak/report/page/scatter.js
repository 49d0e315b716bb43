// A small chart of a few points with error bars, over numbers, names or seconds. It is SVG, and scales with the page.
import { ELAPSED } from "./axes.js";
import { el, svg } from "./dom.js";
import { compact, duration } from "./words.js";

const [WIDTH, HEIGHT] = [520, 260];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 500, 14, 220];
const CHARACTER = 6;

/** An error bar may be a hundred times its value. The axis shows this much more than the highest point, at most. */
const HEADROOM = 1.6;

/**
 * Each series is {label, points, joined, curve, model, colour}, and each point {x, y, low, high}. A curve is a line without
 * dots, and a model a dashed one whose range is a band. With names, x is an index into them; with seconds, a time up to
 * those. The mark is a vertical line, and the level a horizontal one.
 */
export function scatter({ title, unit, xTitle, names, seconds, mark, level, series }) {
  const shown = series
    .filter(Boolean)
    .map((one, index) => ({ colour: index, ...one, points: one.points.filter(({ x, y }) => y != null && x >= 0) }))
    .filter(({ points }) => points.length > 0);
  const points = shown.flatMap((one) => one.points);
  const measured = shown.filter(({ model }) => !model).flatMap((one) => one.points);
  const across = names ? named(names) : seconds ? timed(seconds) : numbered([...new Set(measured.map(({ x }) => x))]);
  const up = vertical(points, unit);
  const rule = (kind, x1, y1, x2, y2) => svg(`line.${kind}`, { x1, y1, x2, y2 });
  const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
  const tint = (colour) => ({ style: { "--colour": `var(--series${colour % 7})` } });
  const path = (points, key) => points.map((point) => `${across.at(point.x)},${up.at(point[key])}`).join(" ");
  const draw = ({ colour, points, joined, curve, model }) =>
    svg(
      "g",
      tint(colour),
      model &&
        points[0].low != null &&
        svg("polygon", { points: `${path(points, "low")} ${path(points.toReversed(), "high")}` }),
      (joined || curve || model) && svg(model ? "polyline.model" : "polyline", { points: path(points, "y") }),
      !model &&
        !curve &&
        points.map(({ x, y, low, high }) => [
          low != null && rule("bar", across.at(x), up.at(low), across.at(x), up.at(high)),
          svg(
            "circle",
            { cx: across.at(x), cy: up.at(y), r: 3.5 },
            svg("title", `${names?.[x] ?? x}: ${unit.value(y)}`),
          ),
        ]),
    );
  return el(
    "figure.chart.scatter",
    el(
      "figcaption",
      el("h3", title),
      el(
        "ul.legend",
        shown.map(({ label, colour }) => el("li", el("i.swatch.line", tint(colour)), label)),
      ),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
      up.ticks.map((y) => [
        rule("grid", LEFT, up.at(y), RIGHT, up.at(y)),
        text(LEFT - 6, up.at(y) + 4, "end", unit.axis(y)),
      ]),
      across.ticks.map(([x, words]) => text(across.at(x), BOTTOM + 16, "middle", words)),
      xTitle && text((LEFT + RIGHT) / 2, HEIGHT - 4, "middle", xTitle),
      level && rule("mark", LEFT, up.at(level), RIGHT, up.at(level)),
      mark && [
        rule("mark", across.at(mark.x), TOP, across.at(mark.x), BOTTOM),
        text(across.at(mark.x) + 4, BOTTOM - 6, "start", mark.label),
      ],
      shown.map(draw),
    ),
  );
}

function named(names) {
  const step = (RIGHT - LEFT) / names.length;
  const every = Math.ceil((3 * CHARACTER) / step);
  const room = Math.floor((step * every) / CHARACTER);
  const cut = (name) => (name.length > room ? `…${name.slice(1 - room)}` : name);
  return {
    at: (index) => LEFT + step * (index + 0.5),
    ticks: names.map((name, index) => [index, cut(name)]).filter(([index]) => index % every === 0),
  };
}

function timed(seconds) {
  const step = ELAPSED.incrs.find((one) => seconds / one <= 6);
  return {
    at: (x) => LEFT + ((RIGHT - LEFT) * x) / seconds,
    ticks: Array.from({ length: Math.floor(seconds / step) + 1 }, (_, index) => [index * step, duration(index * step)]),
  };
}

/** It is logarithmic where the values span more than a factor of ten. Each has a label if there is room. */
function numbered(values) {
  const sorted = values.toSorted((one, other) => one - other);
  const [least, most] = [sorted[0], sorted.at(-1)];
  const scale = least > 0 && most / least > 10 ? Math.log : (value) => value;
  const at = (x) => LEFT + 12 + (RIGHT - LEFT - 24) * ((scale(x) - scale(least)) / (scale(most) - scale(least)) || 0);
  const ticks = [];
  for (const x of sorted) {
    if (ticks.length === 0 || at(x) - at(ticks.at(-1)[0]) > 6 * CHARACTER) ticks.push([x, compact(x)]);
  }
  return { at, ticks };
}

function vertical(points, unit) {
  const highest = Math.max(0, ...points.map(({ y }) => y));
  const top = Math.min(HEADROOM * highest, Math.max(highest, ...points.map(({ high }) => high ?? 0))) || 1;
  const bottom = Math.min(0, ...points.map(({ y }) => y));
  const base = unit.binary ? 2 : 10;
  const power = base ** Math.floor(Math.log((top - bottom) / 4) / Math.log(base));
  const step = power * (unit.binary ? 2 : [1, 2, 5, 10].find((factor) => (top - bottom) / (power * factor) <= 5));
  const [first, last] = [Math.floor(bottom / step), Math.ceil(top / step)];
  return {
    at: (y) => BOTTOM - (BOTTOM - TOP) * Math.max(0, Math.min(1, (y / step - first) / (last - first))),
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
  };
}
