// The range of a run that is in view: all of it, its last seconds, or from one time to another.
import { go, seconds } from "./address.js";

const SHORTEST_SECONDS = 10;

export class Zoom {
  first = 0;
  last = 1;

  /** What to ask for. A range that reaches the end of the run is left open. */
  query() {
    const [from, to] = this.range();
    return { from: from > this.first ? from : null, to: to < this.last ? to : null };
  }

  range() {
    const [from, to, recent] = [seconds("from"), seconds("to"), seconds("last")];
    if (from != null && to > from && from < this.last && to > this.first)
      return [Math.max(from, this.first), Math.min(to, this.last)];
    return [recent ? Math.max(this.first, this.last - recent) : this.first, this.last];
  }

  /** Null shows all. */
  showLast(length) {
    go({ from: null, to: null, last: length });
  }

  show(from, to, more = {}) {
    const length = Math.max(SHORTEST_SECONDS, Math.round(to - from));
    const start = Math.round(Math.max(this.first, Math.min((from + to - length) / 2, this.last - length)));
    const all = length >= this.last - this.first;
    go({ from: all ? null : start, to: all ? null : start + length, last: null, ...more });
  }

  scale(factor, around) {
    const [from, to] = this.range();
    const fixed = around ?? (from + to) / 2;
    this.show(fixed - (fixed - from) * factor, fixed + (to - fixed) * factor);
  }

  /** Takes a share of what is in view. */
  pan(share) {
    const [from, to] = this.range();
    this.show(from + (to - from) * share, to + (to - from) * share);
  }
}
