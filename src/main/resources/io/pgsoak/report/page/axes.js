// The horizontal axes, as uPlot takes them. Times are in UTC, where all round steps count from 1970.
import { clock, compact, day, duration } from "./words.js";

const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].concat(
  [1, 2, 4, 7, 14, 28, 91, 364, 3640].map((days) => days * 86400),
);

export const TIME = {
  incrs: STEPS,
  values: (_u, splits, _axis, _space, step) =>
    splits.map((time) => (time % 86400 === 0 && step >= 60 ? day(time) : clock(time).slice(0, step < 60 ? 8 : 5))),
};

export const ELAPSED = { incrs: STEPS, values: (_u, splits) => splits.map(duration) };

export const TRANSACTIONS = { values: (_u, splits) => splits.map(compact) };
