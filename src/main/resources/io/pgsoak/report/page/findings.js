// Alerts with their evidence and advice. Those that follow from another are listed under it.
import { badge, button, el } from "./dom.js";
import { count, duration, epoch, instant, phrase } from "./words.js";

const MAX_OPEN = 3;
const MAX_FOLDED = 100;

/** Takes what to do when the reader wants to see an alert on the timeline. */
export function findings(summary, reveal) {
  const groups = grouped(summary.alerts);
  const cards = (some) => some.map(({ root, followers }) => finding(root, followers, reveal));
  const open = Math.min(MAX_OPEN, Math.max(1, groups.filter((group) => !group.over).length));
  const folded = groups.slice(open, open + MAX_FOLDED);
  const unlisted = groups.length - open - folded.length;
  return [
    el("h2", "Findings"),
    groups.length === 0 && el("p.calm", summary.state === "running" ? "No alert has fired so far." : "No alert fired."),
    cards(groups.slice(0, open)),
    folded.length > 0 &&
      el(
        "details",
        el("summary", count(groups.length - open, "more finding")),
        cards(folded),
        unlisted > 0 && el("p.quiet", `${unlisted} older ones are on the timeline.`),
      ),
  ];
}

export function finding(alert, followers = [], reveal = null) {
  const since = epoch(alert.firedAt);
  const when = `${instant(since)}, ${alert.resolvedAt ? `resolved ${duration(epoch(alert.resolvedAt) - since)} later` : "unresolved"}`;
  return el(
    `article.finding.${alert.severity}${alert.resolvedAt ? ".resolved" : ""}`,
    el(
      "header",
      badge(alert.severity, phrase(alert.severity)),
      el("h3", phrase(alert.name), el("span.quiet", ` on ${alert.subject}`)),
      reveal
        ? button(when, () => reveal(alert), { class: "link", title: "Show on the timeline" })
        : el("span.when", when),
    ),
    diagnosis(alert),
    followers.length > 0 &&
      el(
        "details",
        el("summary", `With it: ${[...new Set(followers.map(({ name }) => name.replaceAll("_", " ")))].join(", ")}`),
        el(
          "ul",
          followers
            .slice(0, MAX_FOLDED)
            .map((each) => el("li", el("b", `${phrase(each.name)} on ${each.subject}. `), each.evidence)),
        ),
      ),
  );
}

export function diagnosis({ cause, evidence, advice }) {
  const row = (term, text) => text && [el("dt", term), el("dd", text)];
  return el(
    "dl.diagnosis",
    row("Cause", cause !== "unknown" && phrase(cause)),
    row("Evidence", evidence),
    row("Advice", advice),
  );
}

/** Standing ones first, then problems, then the newest. */
function grouped(alerts) {
  const key = (id) => id && JSON.stringify([id.name, id.subject, id.firedAt]);
  const byKey = new Map(alerts.map((alert) => [key(alert), alert]));
  const groups = new Map();
  for (const alert of alerts) {
    const root = byKey.get(key(alert.root)) ?? alert;
    if (!groups.has(root)) groups.set(root, { root, followers: [], over: true });
    const group = groups.get(root);
    if (root !== alert) group.followers.push(alert);
    group.over &&= alert.resolvedAt != null;
  }
  const rank = ({ root, over }) => 2 * over + (root.severity !== "problem");
  return [...groups.values()].reverse().sort((one, other) => rank(one) - rank(other));
}
