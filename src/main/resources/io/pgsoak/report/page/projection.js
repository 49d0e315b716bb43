// The run's load, carried on from its measured size.

import { badge, el } from "./dom.js";
import { scatter } from "./scatter.js";
import { bytes, duration, UNITS } from "./words.js";

/** The first chart goes on for this many times the run's length, so that the run itself can be made out. */
const NEAR = 10;

function chart(curve, until) {
  const beyond = curve.findIndex(({ seconds }) => seconds >= until);
  const points = curve
    .slice(0, beyond < 0 ? curve.length : beyond + 1)
    .map((point) => ({ x: point.seconds, y: point.bytes, low: point.lowBytes, high: point.highBytes }));
  return scatter({
    title: `The database over ${duration(points.at(-1).x)}`,
    unit: UNITS.bytes,
    seconds: points.at(-1).x,
    series: [
      { label: "measured", points: points.filter(({ low }) => low == null), curve: true },
      { label: "projected, with its range", points: points.filter(({ low }) => low != null), model: true },
    ],
  });
}

export function projection(summary) {
  const { curve, seconds, firstFailure, headline, basis, levelsOff, lowBytes, highBytes } = summary.projection;
  const near = NEAR * summary.seconds;
  return [
    el("h2", `If it goes on for ${duration(seconds)}`),
    el("p", firstFailure && [badge("problem", "Gives way"), " "], headline),
    el(
      "p",
      `By the end the database has ${bytes(summary.projection.bytes)} (${bytes(lowBytes)} to ${bytes(highBytes)}), and is `,
      levelsOff ? "level." : "still growing.",
    ),
    el(".scatters", near < seconds / 2 && chart(curve, near), chart(curve, seconds)),
    [summary.projectionScore?.text, ...basis].map((sentence) => sentence && el("p.quiet", sentence)),
  ];
}
