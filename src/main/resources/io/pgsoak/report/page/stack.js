// Plots that share one horizontal range and one cursor.

export class Stack {
  plots = new Set();
  range = [0, 1];
  cursor = null;

  /** Takes the horizontal axis, and what to do on a selected range, on a click, and under and over the data. */
  constructor({ axis, onZoom, onPick, paintBelow, paintAbove }) {
    Object.assign(this, { axis, onZoom, onPick, paintBelow, paintAbove });
  }

  setRange(from, to) {
    this.range = [from, Math.max(to, from + 1)];
    for (const plot of this.plots) plot.rescale();
  }

  /** Moves the cursor of every plot but the one that the pointer is on. */
  point(at, origin = null) {
    this.cursor = at;
    for (const plot of this.plots) plot.showCursor(at, plot !== origin);
    this.onPoint?.(at);
  }

  clear() {
    for (const plot of this.plots) plot.destroy();
  }
}
