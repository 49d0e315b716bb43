// The view of one run.
import { param, showing } from "./address.js";
import { controls, startButton } from "./controls.js";
import { manifest, orders, steps, transactions } from "./details.js";
import { el, update } from "./dom.js";
import { fidelity } from "./fidelity.js";
import { findings } from "./findings.js";
import { checks, figures, forecasts, verdict } from "./overview.js";
import { projection } from "./projection.js";
import { Relations } from "./relations.js";
import { statements } from "./statements.js";
import { Timeline } from "./timeline.js";
import { epoch, phrase } from "./words.js";

const MIN_MARGIN_SECONDS = 60;
const REFINE_MILLIS = 300;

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
      this.destroy();
      this.id = null;
      this.node.replaceChildren(...this.node.querySelectorAll("section.empty"));
      update(
        this.node,
        el(
          "section.card.empty",
          el("h1", "No run has begun yet"),
          el("p.quiet", "If pgsoak is loading the data for one, it shows here as soon as that is done."),
          startButton(source),
        ),
      );
      return;
    }
    // Each takes a while for a long run, and all of the run can be asked for without knowing its length.
    const whole = id !== this.id && !param("from") && !param("last") ? source.timeline(id, { quick: true }) : null;
    const [summary] = await Promise.all([source.summary(id), whole]);
    if (!isCurrent()) return;
    if (id !== this.id) this.#build(id);
    this.#draw(summary);
    await this.timeline.refresh(summary, isCurrent, whole);
    if (isCurrent()) await this.relations.refresh(summary, isCurrent);
    const { parts } = this;
    if (whole && source.isLive) setTimeout(this.changed, REFINE_MILLIS);
    if (!parts.manifest.hasChildNodes()) update(parts.manifest, manifest(await source.manifest(summary.id)));
  }

  destroy() {
    this.timeline?.stack.clear();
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
      checks: el("dl.checks", { id: "checks" }),
      figures: el("dl.figures"),
      findings: card("findings"),
      forecasts: card("forecasts"),
      projection: card("projection"),
      steps: card("steps"),
      fidelity: card("fidelity"),
      statements: card("statements"),
      orders: card("orders"),
      transactions: card("transactions"),
      manifest: card("manifest"),
    };
    this.parts = parts;
    this.node.replaceChildren(
      el(
        "section.card.verdict",
        { id: "verdict" },
        el(".top", parts.verdict, parts.controls),
        parts.checks,
        parts.figures,
      ),
      el(".pair", parts.findings, parts.forecasts),
      this.timeline.node,
      parts.projection,
      parts.steps,
      parts.orders,
      parts.fidelity,
      parts.statements,
      this.relations.node,
      el(".pair", parts.transactions, parts.manifest),
    );
  }

  #draw(summary) {
    const { parts, source } = this;
    const reveal = (alert) => {
      const lasted = alert.resolvedAt ? epoch(alert.resolvedAt) - epoch(alert.firedAt) : summary.seconds / 10;
      const isStall = alert.name === "throughput_stall";
      this.timeline.reveal(epoch(alert.firedAt) - (isStall ? 1 : 0), Math.max(MIN_MARGIN_SECONDS, 1.5 * lasted));
    };
    document.title = `${phrase(summary.verdict)} · ${summary.id} · pgsoak`;
    parts.verdict.closest("section").dataset.verdict = summary.verdict;
    update(parts.verdict, verdict(summary, source.isLive));
    parts.projection.hidden = !summary.projection;
    update(parts.projection, summary.projection ? projection(summary) : []);
    parts.fidelity.hidden = !summary.fidelity;
    update(parts.fidelity, summary.fidelity ? fidelity(summary.fidelity) : []);
    parts.statements.hidden = summary.statements.length === 0;
    update(parts.statements, statements(summary));
    parts.steps.hidden = summary.steps.length === 0;
    update(parts.steps, steps(summary));
    parts.orders.hidden = summary.orders.length === 0;
    update(
      parts.orders,
      orders(summary, (at) => this.timeline.reveal(at, Math.max(MIN_MARGIN_SECONDS, summary.seconds / 20))),
    );
    update(parts.controls, source.isLive && controls(source, summary, this.changed));
    update(parts.checks, checks(summary));
    update(parts.figures, figures(summary));
    update(parts.findings, findings(summary, reveal));
    update(parts.forecasts, forecasts(summary));
    update(parts.transactions, transactions(summary));
  }
}
