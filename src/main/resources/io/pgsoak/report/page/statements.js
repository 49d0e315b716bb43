// The busiest statements, early against late.

import { badge, el, table } from "./dom.js";
import { bytes, millis, number, percent } from "./words.js";

const COSTS = [
  ["Time", "millis", millis],
  ["Planning", "planMillis", millis],
  ["Rows", "rows", number],
  ["Buffers", "buffers", number],
  ["Reads", "reads", number],
  ["WAL", "walBytes", bytes],
  ["Temporary", "tempBytes", bytes],
];

export function statements(summary) {
  const troubled = new Set(summary.alerts.filter((alert) => !alert.resolvedAt).map((alert) => alert.subject));
  const plan = (title, text) => text && [el("b", title), el("pre", text)];
  const text = (row) =>
    el(
      "details.statement",
      el("summary", troubled.has(row.query) && badge("problem", "Alert"), el("code", row.sql)),
      el("pre", row.sql),
      row.planEarly !== row.planLate && plan("Plan early", row.planEarly),
      plan(row.planEarly === row.planLate ? "Plan" : "Plan late", row.planLate),
    );
  const costs = COSTS.filter(([, key]) => summary.statements.some((row) => row.late?.[key] > 0)).map(
    ([title, key, format]) => ({
      title,
      numeric: true,
      cell: (row) => (row.late ? [el("div.quiet", format(row.early[key])), format(row.late[key])] : format(null)),
    }),
  );
  const columns = [
    { title: "Statement", cell: text },
    { title: "Dearer in", cell: (row) => row.dearerIn.join(", ") },
    { title: "Calls", numeric: true, cell: (row) => number(row.calls) },
    ...costs,
    { title: "Waits", cell: (row) => row.waits.map((wait) => `${percent(wait.share)} ${wait.name}`).join(", ") },
  ];
  return [
    el("h2", "Statements"),
    el("p.quiet", "The mean of a call, early above late."),
    table("Statements", columns, summary.statements),
  ];
}
