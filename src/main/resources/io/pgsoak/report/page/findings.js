// Alerts with their evidence and advice. Those that follow from another are listed under it.
import { badge, button, el } from "./dom.js";
import { withStatements } from "./sql.js";
import { count, duration, epoch, headline, instant, phrase } from "./words.js";

const MAX_OPEN = 3;
const MAX_FOLDED = 100;

/** Takes what to do when the reader wants to see an alert on the timeline. */
export function findings(summary, reveal) {
  const groups = grouped(summary.alerts);
  const cards = (some) => some.map(({ root, followers }) => finding(root, followers, reveal));
  const fold = (some, noun) =>
    some.length > 0 &&
    el(
      "details",
      el("summary", count(some.length, noun)),
      cards(some.slice(0, MAX_FOLDED)),
      some.length > MAX_FOLDED && el("p.quiet", `${some.length - MAX_FOLDED} older ones are on the timeline.`),
    );
  const standing = groups.filter((group) => !group.over);
  const calm =
    groups.length > 0
      ? "All are resolved."
      : summary.state === "running"
        ? "No alert has fired so far."
        : "No alert fired.";
  return [
    el("h2", "Findings"),
    el("div", standing.length === 0 && el("p.calm", calm), cards(standing.slice(0, MAX_OPEN))),
    el("div", fold(standing.slice(MAX_OPEN), "more finding")),
    el("div", fold(groups.slice(standing.length), "resolved finding")),
  ];
}

export function finding(alert, followers = [], reveal = null) {
  const since = epoch(alert.beganAt);
  const when = alert.resolvedAt
    ? `${instant(since)}, for ${duration(epoch(alert.resolvedAt) - since)}`
    : `Since ${instant(since)}`;
  const [title, subject] = headline(alert);
  return el(
    `article.finding.${alert.severity}${alert.resolvedAt ? ".resolved" : ""}`,
    el(
      "header",
      badge(alert.severity, alert.resolvedAt ? `Resolved ${alert.severity}` : phrase(alert.severity)),
      el("h3", { title: `${alert.name} on ${alert.subject}` }, title, el("span.quiet", subject)),
      reveal
        ? button(when, () => reveal(alert), {
            class: "link",
            title: `Noticed at ${instant(epoch(alert.firedAt))}. Show on the timeline`,
          })
        : el("span.when", when),
    ),
    diagnosis(alert),
    followers.length > 0 &&
      el(
        "details",
        el("summary", `With it: ${[...new Set(followers.map((each) => headline(each)[0]))].join(", ")}`),
        el(
          "ul",
          followers.slice(0, MAX_FOLDED).map((each) => el("li", el("b", headline(each), ". "), each.evidence)),
        ),
      ),
  );
}

export function diagnosis({ cause, evidence, advice }) {
  const row = (term, text) => [el("dt", term), el("dd", text)];
  return el(
    "dl.diagnosis",
    cause !== "unknown" && row("Cause", VOCABULARY.causes[cause]),
    row("Evidence", evidence),
    advice && row("Advice", withStatements(advice)),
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
