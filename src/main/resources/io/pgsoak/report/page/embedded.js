// The data of a report, from the file itself. It answers as the daemon would, as finely as it has been given.
import { epoch } from "./words.js";

const MAX_POINTS = { throughput: 4000, other: 1200 };

export class EmbeddedData {
  isLive = false;

  constructor(data) {
    this.data = data;
    this.report = data.report;
    this.dips = data.report && placed(data.report.fine.dips, data.report.stalls);
  }

  async newestId() {
    return this.report?.summary.id;
  }

  async summary() {
    return this.report.summary;
  }

  async manifest() {
    return this.data.manifest;
  }

  async events() {
    return this.data.events;
  }

  async comparison() {
    return this.data.comparison;
  }

  async timeline(_id, range, relation) {
    const { whole, fine, closeUps, relations } = this.report;
    if (relation != null) return Object.hasOwn(relations, relation) ? relations[relation] : { ...whole, charts: [] };
    if (range.from == null) return { ...whole, dips: this.dips };
    const from = Math.max(range.from, epoch(whole.from));
    const to = Math.min(range.to ?? Number.POSITIVE_INFINITY, epoch(whole.to));
    const closeUp = closeUps.find((timeline) => epoch(timeline.from) <= from && epoch(timeline.to) >= to);
    if (closeUp) return closeUp;
    const charts = whole.charts.map((coarse) => {
      const finer = fine.charts.find((chart) => chart.name === coarse.name);
      const most = MAX_POINTS[coarse.name] ?? MAX_POINTS.other;
      return finer && (to - from) / finer.stepSeconds <= most ? finer : coarse;
    });
    return { ...whole, charts, dips: this.dips };
  }

  async stall(_id, range) {
    return this.report.stalls.find((stall) => epoch(stall.from) < range.to && epoch(stall.to) > range.from);
  }
}

/** A dip may be known only to its minute, but one that has been explained is known to the second. */
function placed(dips, stalls) {
  const exact = dips.map(
    (dip) => stalls.find((stall) => epoch(stall.from) < epoch(dip.to) && epoch(stall.to) > epoch(dip.from)) ?? dip,
  );
  return [...new Set(exact)];
}
