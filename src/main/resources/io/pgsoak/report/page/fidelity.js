// A twin beside its source.

import { badge, el, table } from "./dom.js";
import { bytes, number, percent } from "./words.js";

const FIGURES = [
  ["Inserts/s", "inserts", number],
  ["Updates/s", "updates", number],
  ["HOT", "hotShare", percent],
  ["Deletes/s", "deletes", number],
  ["Size", "bytes", bytes],
];

function pair(figure, format) {
  return [el("div.quiet", format(figure.source)), figure.off && badge("notice", "Off"), format(figure.twin)];
}

export function fidelity(twin) {
  const columns = FIGURES.map(([title, key, format]) => ({
    title,
    numeric: true,
    cell: (row) => pair(row[key], format),
  }));
  const statements = [
    {
      title: "Not run by the twin",
      cell: (row) => el("details.statement", el("summary", el("code", row.sql)), el("pre", row.sql)),
    },
    { title: "Of writes", numeric: true, cell: (row) => percent(row.share) },
    { title: "Why", cell: (row) => row.reason },
    { title: "Instead", cell: (row) => (row.standIn ? "plain writes" : "nothing") },
  ];
  const wal = twin.walBytes;
  return [
    el("h2", "The twin and its source"),
    el("p.quiet", "The source above the twin, at the captured rate."),
    table("Tables of the twin", [{ title: "Table", cell: (row) => row.table }, ...columns], twin.tables),
    el("p", wal.off && badge("notice", "Off"), `WAL: ${bytes(wal.twin)} a second, against ${bytes(wal.source)}.`),
    twin.settings.map((sentence) => el("p.quiet", sentence)),
    twin.notReproduced.length > 0 && table("Statements that the twin does not run", statements, twin.notReproduced),
  ];
}
