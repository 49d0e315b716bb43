// What happened at a time or for a time, in one form, and how it is drawn across the charts.
import { isPaused } from "./overview.js";
import { colour } from "./theme.js";
import { epoch, headline, millis, phrase } from "./words.js";

/** The lane and the colour of each kind of event. Any other kind is drawn as a note. */
const KINDS = {
  checkpoint: ["checkpoints", "checkpoint"],
  autovacuum: ["vacuums", "vacuum"],
  autovacuum_cancelled: ["vacuums", "notice"],
  freeze: ["vacuums", "series5"],
  gap: ["stalls", "quiet"],
  outage: ["stalls", "problem"],
  outage_began: ["stalls", "problem"],
  blocking: ["stalls", "series3"],
};

const LABELS = { unpaused: "Resumed", stop_ordered: "Stopped" };

/** The gaps in which the server is still sampled. */
const PAUSES = ["paused", "disk_full"];

/** Lines that stand closer than this, on average, would hide the data. Then their lane has to do. */
const MIN_PIXELS_A_LINE = 30;

/** Each is {kind, lane, colour, from, to, title, label, text}. A gap in which only the load rested has the kind "pause". */
export function marksOf(timeline, summary) {
  const events = timeline.events.map((event) => {
    const [lane, tint] = KINDS[event.kind] ?? ["notes", "note"];
    const kind = event.kind === "gap" && PAUSES.includes(event.subject) ? "pause" : event.kind;
    const title = phrase(kind) + (lane === "vacuums" && event.subject !== "server" ? ` of ${event.subject}` : "");
    return {
      kind,
      lane,
      colour: tint,
      from: epoch(event.at),
      to: epoch(event.until ?? event.at),
      title,
      label: ["note", "scheduled", "setting_changed", "step_began"].includes(kind)
        ? event.text
        : (LABELS[kind] ?? title),
      text: event.text,
    };
  });
  // A pause becomes a gap only when it ends.
  const pause = isPaused(summary) && summary.orders.findLast(({ kind }) => kind === "paused");
  if (pause) {
    events.push({
      kind: "pause",
      lane: "stalls",
      colour: "quiet",
      from: epoch(pause.at),
      to: Math.max(epoch(pause.at), epoch(timeline.to)),
      label: "Pause",
    });
  }
  const dips = timeline.dips.map((dip) => ({
    kind: "dip",
    lane: "stalls",
    colour: "problem",
    from: epoch(dip.from),
    to: epoch(dip.to),
    label: `Stall of ${millis(dip.seconds * 1000)}`,
    dip,
  }));
  const alerts = summary.alerts.map((alert) => ({
    kind: "alert",
    lane: "alerts",
    colour: alert.severity,
    from: epoch(alert.beganAt),
    label: headline(alert).join(""),
    to: alert.resolvedAt ? epoch(alert.resolvedAt) : Math.max(epoch(alert.firedAt), epoch(timeline.to)),
    alert,
  }));
  // Problems are painted last, and so on top.
  return [...events, ...dips, ...alerts].sort(
    (one, other) => (one.colour === "problem") - (other.colour === "problem"),
  );
}

export function within(marks, from, to) {
  return marks.filter((mark) => mark.to >= from && mark.from <= to);
}

/** Fills the columns of a time, and at least some pixels. */
export function fillSpan(u, mark, style, least, top = u.bbox.top, height = u.bbox.height) {
  const left = u.valToPos(mark.from, "x", true);
  const width = u.valToPos(mark.to, "x", true) - left;
  const drawn = Math.max(width, least * devicePixelRatio);
  u.ctx.fillStyle = style;
  u.ctx.fillRect(Math.round(left + (width - drawn) / 2), top, drawn, height);
}

export function paintBelow(u, marks) {
  for (const mark of marks) {
    if (mark.kind === "gap" || mark.kind === "pause") fillSpan(u, mark, colour("quiet", 0.2), 1);
    if (mark.kind === "outage" || mark.kind === "dip") fillSpan(u, mark, colour("problem", 0.16), 1);
  }
}

export function paintAbove(u, marks, picked) {
  const lines = (wanted, opacity) => {
    const chosen = within(marks.filter(wanted), u.scales.x.min, u.scales.x.max);
    if (chosen.length * MIN_PIXELS_A_LINE > u.width) return;
    for (const { from, colour: tint } of chosen) fillSpan(u, { from, to: from }, colour(tint, opacity), 1);
  };
  lines((mark) => mark.kind === "checkpoint", 0.4);
  lines((mark) => mark.lane === "notes", 0.7);
  lines(({ alert }) => alert?.severity === "problem" && !alert.root && alert.name !== "throughput_stall", 0.6);
  if (picked != null) fillSpan(u, { from: picked, to: picked }, colour("text", 0.75), 1.5);
}
