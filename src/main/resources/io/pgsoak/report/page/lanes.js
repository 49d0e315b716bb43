// The strip above the charts, with a lane for each kind of mark.
import { el } from "./dom.js";
import { fillSpan } from "./marks.js";
import { Plot } from "./plot.js";
import { colour } from "./theme.js";
import { epoch } from "./words.js";

const LANES = { alerts: "Alerts", stalls: "Stalls", notes: "Events", checkpoints: "Checkpts", vacuums: "Vacuums" };
const LANE_HEIGHT = 16;

/** Where the events of a lane are too many to be listed or are not logged, the server's counters are drawn. */
const COUNTED = { checkpoints: "checkpoint", vacuums: "vacuum" };

export class Lanes {
  #marks = [];
  #counts = [];

  constructor(stack) {
    this.stack = stack;
    this.host = el(".plot");
    this.node = el(
      ".lanes",
      el(
        "ul",
        { "aria-hidden": "true" },
        Object.values(LANES).map((title) => el("li", title)),
      ),
      this.host,
    );
  }

  show(timeline, marks) {
    const height = Object.keys(LANES).length * LANE_HEIGHT + 20;
    this.plot ??= new Plot(this.stack, this.host, { height, padding: 0, series: [{}], paint: (u) => this.#paint(u) });
    this.#marks = marks;
    this.#counts = counts(timeline, marks);
    this.plot.setData([this.stack.range, [null, null]]);
  }

  #paint(u) {
    const height = u.bbox.height / Object.keys(LANES).length;
    const fill = (mark, style, least) => {
      const top = u.bbox.top + Object.keys(LANES).indexOf(mark.lane) * height;
      fillSpan(u, mark, style, least, Math.round(top + height * 0.18), Math.round(height * 0.64));
    };
    const [from, to] = this.stack.range;
    for (const lane of Object.keys(LANES)) fill({ lane, from, to }, colour("grid", 0.55), 0);
    for (const mark of this.#counts) fill(mark, colour(mark.colour, 0.25 + 0.6 * mark.share), 1);
    for (const mark of this.#marks) {
      const routine = mark.lane in COUNTED;
      if (routine) fill(mark, colour(mark.colour, 0.35), 0);
      fill(routine ? { ...mark, to: mark.from } : mark, colour(mark.colour), routine ? 1.5 : 4);
    }
  }
}

function counts(timeline, marks) {
  const chart = timeline.charts.find(({ name }) => name === "activity");
  const listed = (lane) => marks.some((mark) => mark.lane === lane && mark.colour === COUNTED[lane]);
  return (chart?.columns ?? [])
    .filter(({ label }) => !listed(label))
    .flatMap(({ label, values }) => {
      const most = Math.max(...values);
      return values.flatMap((value, index) => {
        const from = epoch(timeline.from) + chart.seconds[index];
        return value > 0
          ? [{ lane: label, colour: COUNTED[label], from, to: from + chart.stepSeconds, share: value / most }]
          : [];
      });
    });
}
