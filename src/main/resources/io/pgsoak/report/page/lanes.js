// The strip above the charts, with a lane for each kind of mark, their labels and their key.
import { el, update } from "./dom.js";
import { fillSpan, within } from "./marks.js";
import { Plot } from "./plot.js";
import { colour } from "./theme.js";
import { epoch } from "./words.js";

const LANES = { alerts: "Alerts", stalls: "Stalls", notes: "Events", checkpoints: "Checkpts", vacuums: "Vacuums" };
const LANE_HEIGHT = 17;

/** Where the events of a lane are too many to be listed or are not logged, the server's counters are drawn. */
const COUNTED = { checkpoints: "checkpoint", vacuums: "vacuum" };

/** What each colour stands for in each lane. */
const KEY = [
  ["alerts", "problem", "problem"],
  ["alerts", "notice", "notice"],
  ["stalls", "problem", "stall or outage"],
  ["stalls", "series3", "blocked sessions"],
  ["stalls", "quiet", "pause or gap"],
  ["notes", "note", "note, command or event"],
  ["checkpoints", "checkpoint", "checkpoint"],
  ["vacuums", "vacuum", "vacuum"],
  ["vacuums", "notice", "cancelled vacuum"],
  ["vacuums", "series5", "freeze"],
];

/** The share of the width that a label is sure of. */
const LABEL_ROOM = 0.1;

export class Lanes {
  #marks = [];
  #counts = [];
  #labels = el(".labels");
  #key = el("ul.legend.key", { "aria-label": "Key to the marks" });

  constructor(stack, names = Object.keys(LANES)) {
    this.stack = stack;
    this.names = names;
    this.host = el(".plot");
    const titles = el(
      "ul.titles",
      { "aria-hidden": "true" },
      names.map((name) => el("li", LANES[name])),
    );
    this.node = el("div", el(".lanes", titles, this.host, this.#labels), this.#key);
  }

  show(timeline, marks) {
    const height = this.names.length * LANE_HEIGHT + 20;
    this.plot ??= new Plot(this.stack, this.host, { height, padding: 0, series: [{}], paint: (u) => this.#paint(u) });
    // An alert that follows from another is drawn as part of that.
    this.#marks = marks.filter(({ alert }) => !alert?.root);
    const logged = Object.keys(COUNTED).filter((lane) =>
      marks.some((mark) => mark.lane === lane && mark.colour === COUNTED[lane]),
    );
    this.#counts = counted(timeline).filter(({ lane }) => !logged.includes(lane));
    this.plot.setData([this.stack.range, [null, null]]);
    const shown = within([...this.#marks, ...this.#counts], ...this.stack.range);
    update(
      this.#labels,
      this.names.map(
        (lane, row) =>
          !(lane in COUNTED) &&
          this.#label(
            shown.filter((mark) => mark.lane === lane),
            row,
          ),
      ),
    );
    update(
      this.#key,
      KEY.filter(([lane, tint]) => shown.some((mark) => mark.lane === lane && mark.colour === tint)).map(
        ([, tint, meaning]) => el("li", el("i.swatch.area", { style: { "--colour": `var(--${tint})` } }), meaning),
      ),
    );
  }

  /** Each reaches to the next that is labelled. Problems get their room first. */
  #label(marks, row) {
    const [from, to] = this.stack.range;
    const across = (mark) => Math.max(0, (mark.from - from) / (to - from));
    // At the right edge a label stands before its mark.
    const isAtEdge = (mark) => across(mark) > 1 - LABEL_ROOM;
    const place = (mark) => across(mark) - (isAtEdge(mark) ? LABEL_ROOM : 0);
    const rank = (mark) => Number(mark.colour !== "problem");
    const chosen = [];
    for (const mark of marks.toSorted((one, other) => rank(one) - rank(other))) {
      if (chosen.every((other) => Math.abs(place(other) - place(mark)) >= LABEL_ROOM)) chosen.push(mark);
    }
    chosen.sort((one, other) => place(one) - place(other));
    return chosen.map((mark, index) => {
      const end = index + 1 < chosen.length ? place(chosen[index + 1]) : 1;
      const side = isAtEdge(mark)
        ? { right: percent(1 - across(mark)), "max-width": percent(LABEL_ROOM) }
        : { left: percent(place(mark)), "max-width": percent(end - place(mark)) };
      return el("span", { style: { top: `${row * LANE_HEIGHT}px`, ...side } }, mark.label);
    });
  }

  #paint(u) {
    const height = u.bbox.height / this.names.length;
    const fill = (mark, style, least) => {
      const top = u.bbox.top + this.names.indexOf(mark.lane) * height;
      fillSpan(u, mark, style, least, Math.round(top + height * 0.1), Math.round(height * 0.8));
    };
    const [from, to] = this.stack.range;
    for (const lane of this.names) fill({ lane, from, to }, colour("grid", 0.55), 0);
    for (const mark of this.#counts) fill(mark, colour(mark.colour, 0.35 + 0.6 * mark.share), 2);
    for (const mark of this.#marks) fill(mark, colour(mark.colour, 0.25), 0);
    for (const mark of this.#marks)
      fill({ ...mark, to: mark.from }, colour(mark.colour), mark.lane in COUNTED ? 1.5 : 3);
  }
}

/** A mark for each step in which the server counted a checkpoint or a vacuum. */
export function counted(timeline) {
  const chart = timeline.charts.find(({ name }) => name === "activity");
  return (chart?.columns ?? []).flatMap(({ label, values }) => {
    const most = Math.max(...values);
    return values.flatMap((value, index) => {
      const from = epoch(timeline.from) + chart.seconds[index];
      return value > 0
        ? [{ lane: label, colour: COUNTED[label], from, to: from + chart.stepSeconds, share: value / most }]
        : [];
    });
  });
}

function percent(share) {
  return `${100 * share}%`;
}
