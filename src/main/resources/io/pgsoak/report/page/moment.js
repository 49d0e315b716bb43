// What was going on at the time that the reader has picked.
import { go } from "./address.js";
import { badge, button, el, update } from "./dom.js";
import { diagnosis, finding } from "./findings.js";
import { within } from "./marks.js";
import { clock, count, epoch, instant, millis } from "./words.js";

const MAX_LISTED = 8;
const CLOSE_UP_SECONDS = 60;

export class Moment {
  node = el("aside.moment", { hidden: true, "aria-label": "What happened then", "aria-live": "polite" });
  #asked = { key: null };

  /** Takes what goes to the next stall, or with -1 to the previous one. */
  constructor(source, zoom, jump) {
    this.jump = jump;
    this.source = source;
    this.zoom = zoom;
  }

  /** Takes the time, or null, and how far from it a mark still counts. */
  async show(runId, at, reach, marks) {
    this.at = at;
    if (at == null) {
      this.node.hidden = true;
      return;
    }
    const near = within(marks, at - reach, at + reach);
    const distance = (mark) => Math.max(0, mark.from - at, at - mark.to) + (mark.lane === "vacuums" ? reach : 0);
    // The time may have been picked when the stall was known only to its hour.
    const [dip] = near.filter(({ kind }) => kind === "dip").sort((one, other) => distance(one) - distance(other));
    const stall = dip && (await this.#explain(runId, dip));
    if (this.at !== at) return;
    const alerts = near.filter(({ alert }) => alert && !(stall && alert.name === "throughput_stall"));
    const events = near.filter(({ text }) => text != null).sort((one, other) => distance(one) - distance(other));
    const centre = stall ? epoch(stall.from) : at;
    update(
      this.node,
      el(
        "header",
        el("h3", `${instant(centre)} UTC`),
        dip &&
          el(
            ".group",
            button("‹", () => this.jump(-1), { "aria-label": "Previous stall" }),
            button("›", () => this.jump(1), { "aria-label": "Following stall" }),
          ),
        button("Zoom to it", () =>
          this.zoom.show(centre - CLOSE_UP_SECONDS, centre + CLOSE_UP_SECONDS, { at: Math.ceil(centre) }),
        ),
        button("Close", () => go({ at: null })),
      ),
      dip && stallCard(dip.dip, stall),
      alerts.slice(0, MAX_LISTED).map(({ alert }) => finding(alert)),
      el(
        "ul.events",
        events
          .slice(0, MAX_LISTED)
          .map((mark) => el("li", el("time", clock(mark.from)), el("p", el("b", `${mark.title}. `), mark.text))),
      ),
      events.length > MAX_LISTED && el("p.quiet", `Zoom in for ${count(events.length - MAX_LISTED, "more event")}.`),
      !dip && alerts.length + events.length === 0 && el("p.quiet", "No stall, alert or event is listed at this time."),
    );
    const [from, to] = this.zoom.range();
    this.node.classList.toggle("left", at > from + 0.55 * (to - from));
    this.node.hidden = false;
  }

  #explain(runId, { from, to }) {
    const key = [runId, from, to].join();
    if (this.#asked.key !== key) {
      const answer = this.source.stall(runId, { from, to });
      this.#asked = { key, answer };
      answer.catch(() => Object.assign(this.#asked, { key: null }));
    }
    return this.#asked.answer;
  }
}

function stallCard(dip, stall) {
  return el(
    "article.finding.problem.stall",
    el("header", badge("problem", "Stall"), el("h3", millis((stall ?? dip).seconds * 1000))),
    stall ? diagnosis(stall) : el("p.quiet", "It is not among the longest stalls, which alone are explained here."),
  );
}
