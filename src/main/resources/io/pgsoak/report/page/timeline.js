// The timeline: its toolbar, lanes and charts, and how it is steered by pointer and keyboard.
import { go, seconds } from "./address.js";
import { TIME } from "./axes.js";
import { toast } from "./dialog.js";
import { button, el, update } from "./dom.js";
import { Lanes } from "./lanes.js";
import { marksOf, paintAbove, paintBelow, within } from "./marks.js";
import { Moment } from "./moment.js";
import { Panel } from "./panel.js";
import { Stack } from "./stack.js";
import { clock, day, duration, epoch, instant } from "./words.js";
import { Zoom } from "./zoom.js";

const PRESETS = [300, 1800, 21600, 86400];
const HELP =
  "Point for values, drag to zoom, click for what happened. Keys: ← → move the cursor, and with Shift the view; + − 0 zoom; N and P go to the next and the previous stall; Enter explains.";

/** A click this near to a stall is meant for it. */
const SNAP_PIXELS = 8;

/** What is known of all of the run serves a zoomed view for this long. */
const MAX_AGE_SECONDS = 30;

export class Timeline {
  zoom = new Zoom();
  marks = [];
  #toolbar = el(".tools");
  #readout = el("output.readout", { "aria-live": "off" });
  #empty = el("p.empty", { hidden: true }, "Nothing has been measured yet.");

  constructor(source) {
    this.source = source;
    this.stack = new Stack({
      axis: TIME,
      onZoom: (from, to) => this.zoom.show(from, to),
      onPick: (at, secondsAPixel) => this.#pick(at, SNAP_PIXELS * secondsAPixel),
      paintBelow: (u) => paintBelow(u, this.marks),
      paintAbove: (u) => paintAbove(u, this.marks, seconds("at")),
    });
    this.stack.onPoint = () => this.#tell();
    this.lanes = new Lanes(this.stack);
    this.panel = new Panel(this.stack);
    this.moment = new Moment(source, this.zoom, (direction) => this.#jump(direction));
    this.area = el(
      ".area",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "Charts",
        "aria-describedby": "keys",
        onkeydown: (event) => this.#press(event),
      },
      this.lanes.node,
      this.panel.node,
    );
    this.node = el(
      "section.card.timeline",
      { id: "timeline" },
      el("header.toolbar", el("h2", "Timeline"), this.#readout, this.#toolbar),
      this.#empty,
      this.area,
      el("p.help", { id: "keys" }, HELP),
      this.moment.node,
    );
  }

  /** Reads what is in view, unless it is given a first picture, or has it already and it cannot have changed. */
  async refresh(summary, isCurrent, given) {
    const { zoom } = this;
    const gaps = summary.gaps.reduce((sum, gap) => sum + epoch(gap.to) - epoch(gap.from), 0);
    zoom.first = Math.floor(epoch(summary.startedAt));
    zoom.last = Math.max(zoom.last, zoom.first + summary.seconds + gaps);
    const query = zoom.query();
    // In a pause the summary's seconds stand still, and sampling goes on.
    const end = summary.state === "running" && this.source.isLive ? Date.now() : summary.state;
    const key = JSON.stringify([query, query.to ?? end]);
    if (key !== this.key) {
      const timeline = await (given ?? this.source.timeline(summary.id, query));
      if (!isCurrent()) return;
      Object.assign(this, { key: given ? null : key, timeline });
      if (query.to == null && query.from == null) this.whole = timeline;
      if (query.to == null) zoom.last = Math.max(zoom.last, epoch(timeline.to));
    }
    this.summary = summary;
    this.#draw(summary);
    const at = seconds("at");
    const reach = Math.max(2, this.#length() / 200);
    const marks = at == null ? [] : await this.#marksAround(at, reach);
    if (isCurrent()) await this.moment.show(summary.id, at, reach, marks);
  }

  /** The view may have moved away from a time, or have too many events to list those there. */
  async #marksAround(at, reach) {
    const [from, to] = this.stack.range;
    const isInView = at >= from && at <= to;
    if (isInView && this.timeline.crowded.length === 0) return this.marks;
    const range = { from: Math.floor(at - reach), to: Math.ceil(at + reach) };
    const near = marksOf(await this.source.timeline(this.summary.id, range), this.summary);
    // Too few seconds do not show that they are a stall.
    const stalls = isInView ? this.marks : await this.#marksOfRun();
    return [...near.filter(({ dip }) => !dip), ...stalls.filter(({ dip }) => dip)];
  }

  async #marksOfRun() {
    const { summary } = this;
    if (!this.whole || epoch(this.whole.to) < this.zoom.last - MAX_AGE_SECONDS)
      this.whole = await this.source.timeline(summary.id, { quick: true });
    return marksOf(this.whole, summary);
  }

  /** Brings a time into view, and explains it. */
  reveal(at, margin) {
    this.zoom.show(at - margin, at + margin, { at: Math.round(at) });
    this.node.scrollIntoView();
    this.area.focus({ preventScroll: true });
  }

  #draw(summary) {
    this.marks = marksOf(this.timeline, summary);
    this.#empty.hidden = summary.seconds > 0;
    this.area.hidden = summary.seconds === 0;
    if (this.area.hidden) return;
    this.stack.setRange(...this.zoom.range());
    this.lanes.show(this.timeline, this.marks);
    this.panel.show(this.timeline, this.marks);
    this.#drawTools();
    this.#tell();
  }

  #drawTools() {
    const { zoom } = this;
    const { from, to } = zoom.query();
    const all = from == null && to == null;
    const tool = (label, title, onclick, disabled) =>
      button(label, onclick, { title, "aria-label": title, "aria-disabled": disabled && "true" });
    const preset = (label, length, pressed) =>
      button(label, () => zoom.showLast(length), { "aria-pressed": String(pressed) });
    update(
      this.#toolbar,
      el(
        ".group",
        PRESETS.filter((length) => length < zoom.last - zoom.first).map((length) =>
          preset(duration(length), length, seconds("last") === length),
        ),
        preset("All", null, all),
      ),
      el(
        ".group",
        tool("‹", "Earlier", () => zoom.pan(-0.5), from == null),
        tool("−", "Zoom out", () => zoom.scale(2), all),
        tool("+", "Zoom in", () => zoom.scale(0.5, seconds("at")), false),
        tool("›", "Later", () => zoom.pan(0.5), to == null),
      ),
      (!all || stallsOf(this.marks).length > 0) &&
        el(
          ".group",
          button("Next stall", () => this.#jump(1)),
        ),
    );
  }

  #tell() {
    const [from, to] = this.stack.range;
    const range = `${instant(from)} to ${day(from) === day(to) ? clock(to) : instant(to)}`;
    this.#readout.textContent = `${this.stack.cursor == null ? range : `Values at ${instant(this.stack.cursor)}`} UTC`;
  }

  #length() {
    return this.stack.range[1] - this.stack.range[0];
  }

  #stalls() {
    return within(stallsOf(this.marks), ...this.stack.range);
  }

  #pick(at, reach) {
    const distance = (mark) => Math.max(mark.from - at, at - mark.to);
    const [stall] = within(this.#stalls(), at - reach, at + reach).sort(
      (one, other) => distance(one) - distance(other),
    );
    go({ at: stall ? middle(stall) : Math.round(at) });
    this.#makeRoom();
  }

  /** Charts at the foot of the window would lie under the explanation. */
  #makeRoom() {
    if (this.node.getBoundingClientRect().top > innerHeight / 8) this.node.scrollIntoView();
  }

  /** Goes round all stalls of the run, and takes the view along. */
  async #jump(direction) {
    const [from, to] = this.stack.range;
    const seen = this.#stalls();
    // Out of view, a stall may be known only to its minute or its hour.
    const unseen = stallsOf(await this.#marksOfRun()).filter(
      (mark) => within(seen, mark.from, mark.to).length === 0 && (mark.from < from || mark.to > to),
    );
    const stalls = [...seen, ...unseen].sort((one, other) => direction * (one.from - other.from));
    const picked = seconds("at");
    const now = picked ?? (direction > 0 ? from - 1 : to + 1);
    const isHere = (mark) => picked != null && mark.from <= picked && picked <= mark.to;
    const next = stalls.find((mark) => !isHere(mark) && (middle(mark) - now) * direction > 0) ?? stalls[0];
    if (!next) {
      toast("This run has no stall.");
      return;
    }
    this.#makeRoom();
    if (seen.includes(next)) {
      go({ at: middle(next) });
    } else {
      const exact = next.dip && (await this.source.stall(this.summary.id, { from: next.from, to: next.to }));
      const at = middle(exact ? { from: epoch(exact.from), to: epoch(exact.to) } : next);
      this.zoom.show(at - (to - from) / 2, at + (to - from) / 2, { at });
    }
  }

  #press(event) {
    const { stack, zoom } = this;
    const [from, to] = stack.range;
    const move = (direction) => {
      const at = stack.cursor == null ? (from + to) / 2 : stack.cursor + direction * Math.max(1, this.#length() / 100);
      if (event.shiftKey) zoom.pan(direction / 4);
      else stack.point(Math.min(to, Math.max(from, at)));
    };
    const action = {
      arrowleft: () => move(-1),
      arrowright: () => move(1),
      "+": () => zoom.scale(0.5, stack.cursor),
      "=": () => zoom.scale(0.5, stack.cursor),
      "-": () => zoom.scale(2, stack.cursor),
      0: () => zoom.showLast(null),
      n: () => this.#jump(1),
      p: () => this.#jump(-1),
      enter: () => this.#pick(stack.cursor ?? (from + to) / 2, this.#length() / 100),
      escape: () => go({ at: null }),
    }[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

function stallsOf(marks) {
  return marks.filter(({ kind }) => kind === "dip" || kind === "outage");
}

function middle(mark) {
  return Math.round((mark.from + mark.to) / 2);
}
