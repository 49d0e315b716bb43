// An experiment's report: what it found, its charts and tables, and the ways to its runs and flame graphs.
import { ComparisonView, setup } from "./comparison.js";
import { badge, el, table } from "./dom.js";
import { scatter } from "./scatter.js";
import { phrase, UNITS } from "./words.js";

const STATES = { finished: "sustainable", stopped: "inconclusive", failed: "problem" };
const FIT_POINTS = 60;

export class ExperimentView {
  node = el("div");

  constructor(source) {
    this.source = source;
  }

  async refresh() {
    if (this.node.childElementCount === 0) this.#build();
    await this.comparison?.refresh();
  }

  #build() {
    const { experiment, sheets, comparison, evidence } = this.source.data;
    const figures = charts(experiment, comparison);
    document.title = `${experiment.id} · pgsoak`;
    this.comparison = comparison && new ComparisonView(this.source, { withinExperiment: true });
    this.node.append(
      ...[
        summary(experiment, evidence),
        this.comparison?.node,
        figures.length > 0 && el("section.card.scatters", { id: "charts" }, figures),
        ...sheets.map(sheet),
        experiment.profiles && profiles(experiment.profiles),
        setup(experiment.setup),
      ].filter(Boolean),
    );
  }
}

function summary({ id, kind, state, conclusion, failures, warnings, steps, slices }, evidence) {
  const bad = state === "failed" || failures.length > 0;
  return el(
    "section.card.verdict",
    { id: "experiment", "data-verdict": bad ? "unsustainable" : "inconclusive" },
    el("header", badge(bad ? STATES.failed : STATES[state], phrase(state)), el("h1", `${phrase(kind)}: ${id}`)),
    failures.map((failure) => el("p.reason", `Failed: ${failure}`)),
    el("p.reason", conclusion),
    slices && el("p", slices.text),
    evidence.map((paragraph) => el("p", paragraph)),
    warnings.map((warning) => el("p.warning", warning)),
    steps.filter((step) => step.error).map((step) => el("p.warning", `Step ${step.number} failed: ${step.error}`)),
  );
}

function sheet({ title, alignment, headings, rows }) {
  const run = (id) => (id === "-" ? id : el("a", { href: `../../reports/${encodeURIComponent(id)}.html` }, id));
  const prose = (text) => el("span.prose", text);
  const special = { Run: run, Verdict: prose, Why: prose, Event: prose };
  const columns = headings.map((heading, index) => ({
    title: heading,
    numeric: alignment[index] === "r",
    cell: (row) => (Object.hasOwn(special, heading) ? special[heading](row[index]) : row[index]),
  }));
  return el("section.card", el("h2", title), table(title, columns, rows));
}

function profiles({ steps, differences, unavailable }) {
  return el(
    "section.card",
    { id: "profiles" },
    el("h2", "Flame graphs"),
    unavailable.map((why) => el("p.warning", why)),
    el(
      "ul",
      [...differences, ...steps].map(({ title, file }) => el("li", el("a", { href: file }, title))),
    ),
  );
}

function charts({ sweep, search, steps }, comparison) {
  if (sweep) return sweep.points.length > 0 ? sweepCharts(sweep) : [];
  if (comparison) return matrixCharts(comparison);
  if (search) {
    const trials = search.trials.toSorted((one, other) => one.rateTps - other.rateTps);
    const outcome = (label, held, y) => ({
      label,
      colour: held ? 2 : 3,
      points: trials.filter((trial) => !trial.gaveWay === held).map((trial) => ({ x: trial.rateTps, y: y(trial) })),
    });
    const chart = (title, unit, y) =>
      scatter({ title, unit, xTitle: "tps", series: [outcome("Held", true, y), outcome("Gave way", false, y)] });
    return trials.length === 0
      ? []
      : [
          chart("Growth of bloat", UNITS.bytes, (trial) => trial.bloatGrowthBytes),
          chart("Latency, p99", UNITS.ms, (trial) => trial.p99Millis),
        ];
  }
  const done = steps.filter((step) => step.run);
  const names = done.map((step) => String(step.number));
  const line = (label, y) => ({ label, joined: true, points: done.map((step, x) => ({ x, y: y(step) })) });
  const chart = (title, unit, ...series) => scatter({ title, unit, xTitle: "Run", names, series });
  return done.length < 2
    ? []
    : [
        chart(
          "Throughput",
          UNITS.tps,
          line("tps", (step) => step.throughput.tps),
        ),
        chart(
          "Size at the end",
          UNITS.bytes,
          line("Database", (step) => step.space.endBytes),
          line("Bloat", (step) => step.space.bloatBytes),
        ),
      ];
}

function sweepCharts({ key, points, reconnecting, knee, scalability }) {
  const names = points.every((point) => point.number != null) ? null : points.map((point) => point.value);
  const x = (point) => (names ? names.indexOf(point.value) : point.number);
  const line = (label, list, y, bar) => ({
    label,
    joined: true,
    points: list.map((point) => ({ x: x(point), y: point[y], ...(bar && { low: point.tpsLow, high: point.tpsHigh }) })),
  });
  const marked = points.find((point) => point.value === knee);
  const chart = (title, unit, ...series) =>
    scatter({ title, unit, xTitle: key, names, mark: marked && { x: x(marked), label: "knee" }, series });
  // Throughput at a rate that every point met is only that rate.
  const setByRate = [...points, ...reconnecting].every((point) => point.rateMet);
  return [
    !setByRate &&
      chart(
        "Throughput",
        UNITS.tps,
        line("Once connected", points, "tps", true),
        line("With connecting", points, "tpsWithConnecting"),
        line("Reconnecting each time", reconnecting, "tps", true),
        scalability && fitted(scalability, points[0].number, points.at(-1).number),
      ),
    chart(
      "Latency",
      UNITS.ms,
      line("p50", points, "p50Millis"),
      line("p99", points, "p99Millis"),
      line("p99, reconnecting", reconnecting, "p99Millis"),
    ),
  ].filter(Boolean);
}

function fitted({ singleTps, contention, coherence }, from, to) {
  const points = Array.from({ length: FIT_POINTS + 1 }, (_, index) => from * (to / from) ** (index / FIT_POINTS));
  return {
    label: "Scalability law",
    model: true,
    points: points.map((x) => ({ x, y: (singleTps * x) / (1 + contention * (x - 1) + coherence * x * (x - 1)) })),
  };
}

function matrixCharts({ measures, sides }) {
  const share = (change) => (change == null ? null : 1 + change);
  const isShown = (value) => value.change != null && value.finding !== "not_judged";
  const bounded = (value) => value.intervalText.includes(" to ");
  const unit = { ...UNITS.ratio, axis: UNITS.ratio.value };
  return measures
    .filter(({ name, values }) => name !== "per_dollar" && values.some(isShown))
    .map(({ title, values }) =>
      scatter({
        title: `${title}, against the base`,
        unit,
        names: sides.map((side) => side.label),
        level: 1,
        series: [
          {
            label: "With its confidence interval",
            points: values.map((value, x) => ({
              x,
              y: x === 0 ? 1 : isShown(value) ? share(value.change) : null,
              low: bounded(value) ? share(value.changeLow) : null,
              high: bounded(value) ? share(value.changeHigh) : null,
            })),
          },
        ],
      }),
    );
}
