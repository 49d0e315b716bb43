// Tables and indexes, worst first, and the history of the one that is chosen.
import { go, param } from "./address.js";
import { badge, button, el, table, update } from "./dom.js";
import { counted, Lanes } from "./lanes.js";
import { fillSpan, paintBelow } from "./marks.js";
import { Panel } from "./panel.js";
import { colour } from "./theme.js";
import { bytes, number, percent, signed } from "./words.js";

const FIRST_ROWS = 12;

const MEASURES = {
  Size: [(relation) => relation.bytes, bytes],
  Growth: [(relation) => relation.bytes - relation.startBytes, (value) => signed(bytes, value)],
  Bloat: [(relation) => relation.bloatBytes, bytes],
  "Bloat share": [
    (relation) => (relation.bloatBytes == null || !relation.bytes ? null : relation.bloatBytes / relation.bytes),
    share,
  ],
  "Dead rows": [(relation) => withToast(relation.deadRows, relation.toastDeadRows), number],
  HOT: [(relation) => relation.hotShare, percent],
  Vacuums: [(relation) => withToast(relation.autovacuums, relation.toastAutovacuums), number],
};

export class Relations {
  #list = el("div");
  #heading = el("header.toolbar");
  #all = false;
  #vacuums = [];

  constructor(source, timeline) {
    this.source = source;
    this.timeline = timeline;
    this.lanes = new Lanes(timeline.stack, ["vacuums"]);
    this.panel = new Panel(timeline.stack, (u) => {
      paintBelow(u, timeline.marks);
      for (const vacuum of this.#vacuums) fillSpan(u, vacuum, colour("vacuum", 0.3), 1.5);
    });
    this.history = el(".history", { hidden: true }, this.#heading, this.lanes.node, this.panel.node);
    this.node = el("section.card", { id: "relations" }, el("h2", "Tables and indexes"), this.history, this.#list);
  }

  async refresh(summary, isCurrent) {
    this.node.hidden = summary.relations.length === 0;
    this.#drawList(summary);
    const name = param("relation");
    const key = name == null ? null : name + this.timeline.key;
    if (key !== this.key) {
      const history = name == null ? null : await this.source.timeline(summary.id, this.timeline.zoom.query(), name);
      if (!isCurrent()) return;
      this.key = key;
      this.#drawHistory(name, history);
    }
  }

  #drawList(summary) {
    const troubled = new Set(
      summary.alerts.filter((alert) => !alert.resolvedAt).map((alert) => alert.subject.replace(/ \(TOAST\)$/, "")),
    );
    const chosen = Object.hasOwn(MEASURES, param("sort")) ? param("sort") : null;
    const [measure] = MEASURES[chosen ?? "Bloat"];
    const worse = (one, other) =>
      (chosen ? 0 : troubled.has(other.name) - troubled.has(one.name)) || (measure(other) ?? -1) - (measure(one) ?? -1);
    const rows = summary.relations.toSorted(worse);
    const name = (relation) => [
      button(relation.name, () => go({ relation: relation.name === param("relation") ? null : relation.name }), {
        class: "link",
        "aria-expanded": String(relation.name === param("relation")),
      }),
      relation.kind === "index" && el("span.tag", "index"),
      troubled.has(relation.name) && badge("problem", "Alert"),
    ];
    const columns = Object.entries(MEASURES).map(([title, [value, format]]) => ({
      title: button(title, () => go({ sort: title === chosen ? null : title }), { class: "link" }),
      sorted: title === (chosen ?? "Bloat") && "descending",
      numeric: true,
      cell: (relation) => format(value(relation)),
    }));
    const toggle = () => {
      this.#all = !this.#all;
      this.#drawList(summary);
    };
    update(
      this.#list,
      table(
        "Tables and indexes",
        [{ title: "Name", cell: name }, ...columns],
        this.#all ? rows : rows.slice(0, FIRST_ROWS),
        (relation) => ({ class: relation.name === param("relation") ? "chosen" : null }),
      ),
      rows.length > FIRST_ROWS &&
        button(this.#all ? "Show the worst only" : `Show all ${rows.length}`, toggle, { class: "link more" }),
    );
  }

  #drawHistory(name, history) {
    this.history.hidden = history == null;
    if (history == null) {
      this.panel.clear();
    } else {
      const missing = this.source.isLive
        ? "Nothing was measured of it in this range."
        : "A report has the history of those with most bloat only, and this page none once pgsoak has exited.";
      update(
        this.#heading,
        el("h3", name),
        history.charts.length === 0 && el("span.quiet", missing),
        el(
          ".tools",
          button("Close", () => go({ relation: null })),
        ),
      );
      this.#vacuums = counted(history);
      this.lanes.node.hidden = !history.charts.some((chart) => chart.name === "activity");
      if (!this.lanes.node.hidden) this.lanes.show(history, []);
      this.panel.show(history, this.timeline.marks);
      if (name !== this.shown) this.node.scrollIntoView();
    }
    this.shown = name;
  }
}

/** A table's size includes its TOAST, and so do these. */
function withToast(own, ofToast) {
  return own == null ? null : own + (ofToast ?? 0);
}

function share(ratio) {
  return [percent(ratio), el("span.bar", { style: { "--share": Math.min(1, ratio ?? 0) } })];
}
