// The view of one run.
import { param, showing } from "./address.js";
import { controls, startButton } from "./controls.js";
import { events, setup, steps, transactions } from "./details.js";
import { button, el, update } from "./dom.js";
import { fidelity } from "./fidelity.js";
import { presentFigures, wholeRunFigures } from "./figures.js";
import { findings } from "./findings.js";
import { checks, forecasts, verdict } from "./overview.js";
import { projection } from "./projection.js";
import { Relations } from "./relations.js";
import { statements } from "./statements.js";
import { Timeline } from "./timeline.js";
import { epoch, phrase } from "./words.js";

const MIN_MARGIN_SECONDS = 60;
const REFINE_MILLIS = 300;
const GLANCE_MILLIS = 2500;

/** The parts that the bar leads to, by their ids. */
const SECTIONS = {
  verdict: "Verdict",
  findings: "Findings",
  timeline: "Timeline",
  events: "Events",
  projection: "Projection",
  steps: "Steps",
  fidelity: "Twin",
  statements: "Statements",
  relations: "Tables",
  transactions: "Transactions",
  setup: "Setup",
};

export class RunView {
  node = el("div");

  /** Takes what to call when the view should be read again at once. */
  constructor(source, changed) {
    this.source = source;
    this.changed = changed;
  }

  async refresh(isCurrent) {
    const { source } = this;
    const id = param("run") ?? (await source.newestId());
    if (id == null) {
      this.#drawEmpty();
      return;
    }
    // Each takes a while for a long run, and all of the run can be asked for without knowing its length.
    const whole = id !== this.id && !param("from") && !param("last") ? source.timeline(id, { quick: true }) : null;
    const [summary, notable] = await Promise.all([source.summary(id), source.events(id), whole]);
    const present = source.isLive && summary.state === "running" ? await source.present(id) : null;
    if (!isCurrent()) return;
    if (id !== this.id) this.#build(id);
    const { parts } = this;
    this.#draw(summary, present, notable);
    await this.timeline.refresh(summary, isCurrent, whole);
    if (!isCurrent()) return;
    update(parts.figures, present ? presentFigures(summary, present) : wholeRunFigures(summary, this.timeline.whole));
    this.shown = { summary, present, at: Date.now() };
    await this.relations.refresh(summary, isCurrent);
    if (whole && source.isLive) setTimeout(this.changed, REFINE_MILLIS);
    if (!parts.setup.hasChildNodes()) update(parts.setup, setup(summary, await source.manifest(summary.id)));
    if (!this.isPlaced && isCurrent()) this.#goToSharedView();
  }

  /** The present is quick to read, and so is kept up to date however long the rest has to wait. */
  async glance() {
    const { shown } = this;
    if (!shown?.present || document.hidden || Date.now() - shown.at < GLANCE_MILLIS) return;
    const present = await this.source.present(shown.summary.id);
    if (this.shown !== shown) return;
    this.shown = { ...shown, present, at: Date.now() };
    update(this.parts.figures, presentFigures(shown.summary, present));
    if (present.up !== shown.present.up) this.changed();
  }

  links() {
    return Object.entries(SECTIONS)
      .filter(([id]) => document.getElementById(id)?.hidden === false)
      .map(([id, title]) => button(title, () => document.getElementById(id).scrollIntoView(), { class: "link" }));
  }

  destroy() {
    this.timeline?.stack.clear();
  }

  #drawEmpty() {
    const isIdle = this.source.lastStatus?.phase === "idle";
    this.destroy();
    this.id = null;
    this.node.replaceChildren(...this.node.querySelectorAll("section.empty"));
    update(
      this.node,
      el(
        "section.card.empty",
        el("h1", this.source.isLive ? "No run has begun yet" : "No run was made"),
        this.source.isLive && el("p.quiet", "It shows here as soon as its load begins."),
        isIdle && startButton(this.source),
      ),
    );
  }

  #goToSharedView() {
    this.isPlaced = true;
    if (param("relation")) this.relations.node.scrollIntoView();
    else if (["from", "last", "at"].some(param)) this.timeline.node.scrollIntoView();
  }

  #build(id) {
    this.destroy();
    this.id = id;
    showing(id);
    this.timeline = new Timeline(this.source);
    this.relations = new Relations(this.source, this.timeline);
    const card = (name) => el("section.card", { id: name });
    const parts = {
      verdict: el("div"),
      controls: el(".controls"),
      checks: el("div", { id: "checks" }),
      figures: el("section.card.figures", { id: "figures" }),
      findings: card("findings"),
      forecasts: card("forecasts"),
      events: card("events"),
      projection: card("projection"),
      steps: card("steps"),
      fidelity: card("fidelity"),
      statements: card("statements"),
      transactions: card("transactions"),
      setup: card("setup"),
    };
    this.parts = parts;
    this.node.replaceChildren(
      el("section.card.verdict", { id: "verdict" }, parts.controls, parts.verdict, parts.checks),
      parts.figures,
      el(".beside", el("div", parts.findings, parts.forecasts, parts.events), this.timeline.node),
      parts.projection,
      parts.steps,
      parts.fidelity,
      parts.statements,
      this.relations.node,
      parts.transactions,
      parts.setup,
    );
  }

  #draw(summary, present, notable) {
    const { parts, source } = this;
    const reveal = (alert) => {
      const began = Math.max(epoch(alert.beganAt), epoch(summary.startedAt));
      const lasted = epoch(alert.resolvedAt ?? alert.firedAt) - began;
      const margin = Math.max(MIN_MARGIN_SECONDS, 1.5 * lasted, alert.resolvedAt ? 0 : summary.seconds / 8);
      this.timeline.reveal(began, margin);
    };
    const show = (name, isWanted, content) => {
      parts[name].hidden = !isWanted;
      update(parts[name], isWanted && content());
    };
    const isChecking = source.lastStatus?.phase === "checking" && source.lastStatus.run === summary.id;
    document.title = `${phrase(summary.verdict)} · ${summary.label ?? summary.id} · pgsoak`;
    parts.verdict.closest("section").dataset.verdict = summary.verdict;
    update(parts.verdict, verdict(summary, present, isChecking));
    update(parts.controls, source.isLive && controls(source, summary, isChecking ? null : present, this.changed));
    update(parts.checks, checks(summary));
    update(parts.findings, findings(summary, reveal));
    update(parts.forecasts, forecasts(summary));
    update(parts.transactions, transactions(summary));
    show("projection", summary.projection, () => projection(summary));
    show("fidelity", summary.fidelity, () => fidelity(summary.fidelity));
    show("statements", summary.statements.length > 0, () => statements(summary));
    show("steps", summary.steps.length > 0, () => steps(summary));
    show("events", notable.length > 0, () =>
      events(notable, (at) => this.timeline.reveal(at, Math.max(MIN_MARGIN_SECONDS, summary.seconds / 20))),
    );
  }
}
