// The list of runs, from which the sides of a comparison are chosen.
import { link } from "./address.js";
import { startButton } from "./controls.js";
import { badge, button, el, table, update } from "./dom.js";
import { duration, epoch, instant, millis, number, phrase } from "./words.js";

const MAX_RUNS = 100;
const SHOWN_DIFFERENCES = 3;
const SIDES = ["A", "B", "C", "D"];

export class RunsView {
  node = el("section.card", { id: "runs" });
  #sides = new Map();

  constructor(daemon) {
    this.daemon = daemon;
  }

  async refresh() {
    document.title = "Runs · pgsoak";
    this.runs = await this.daemon.runs(MAX_RUNS);
    this.#draw();
  }

  #draw() {
    const choose = (run, side) => () => {
      this.#sides.set(run.id, this.#sides.get(run.id) === side ? null : side);
      this.#draw();
    };
    const choices = (run) =>
      el(
        ".group",
        SIDES.map((side) =>
          button(side, choose(run, side), {
            "aria-pressed": String(this.#sides.get(run.id) === side),
            "aria-label": `Put ${run.id} on side ${side}`,
          }),
        ),
      );
    const columns = [
      {
        title: "Run",
        cell: (run) => [el("a", { href: link({ run: run.id }) }, run.id), run.label && wrapped("strong", run.label)],
      },
      { title: "Verdict", cell: (run) => badge(run.verdict, phrase(run.verdict)) },
      { title: "Compare as", cell: choices },
      { title: "tps", numeric: true, cell: (run) => number(run.tps) },
      { title: "p99", numeric: true, cell: (run) => millis(run.p99Millis) },
      ...(this.runs.some((run) => run.differences.length > 0) ? [{ title: "Differs in", cell: differences }] : []),
      { title: "State", cell: (run) => phrase(run.state) },
      { title: "Length", numeric: true, cell: (run) => duration(run.seconds) },
      { title: "Began, UTC", cell: (run) => instant(epoch(run.startedAt)) },
      { title: "Load and target", cell: (run) => el("span.prose", `${run.workload}; ${run.target}`) },
    ];
    const members = (side) => this.runs.filter((run) => this.#sides.get(run.id) === side).map((run) => run.id);
    const side = SIDES.filter((name) => members(name).length > 0).map((name) => `${name}=${members(name)}`);
    const compare = () => location.assign(link({ view: "compare", side }));
    update(
      this.node,
      el(
        "header.toolbar",
        el("h1", "Runs"),
        el(
          ".tools",
          button("Compare", compare, { class: "primary", disabled: side.length < 2 }),
          startButton(this.daemon),
        ),
      ),
      this.runs.length === 0 ? el("p.empty", "No run has begun yet.") : table("Runs", columns, this.runs),
      this.runs.length > 1 &&
        el(
          "p.help",
          "To compare, put runs on two or more sides. Several runs on one side are repeats, which show the noise between runs.",
        ),
      this.runs.length === MAX_RUNS && el("p.help", `These are the newest ${MAX_RUNS}. “pgsoak runs” lists more.`),
    );
  }
}

/** The daemon puts those first that best tell a run apart. */
function differences(run) {
  const line = ({ name, value }) => wrapped("span", `${name.replace(/^workload\./, "")} = ${value ?? "unset"}`);
  const rest = run.differences.slice(SHOWN_DIFFERENCES);
  return [
    run.differences.slice(0, SHOWN_DIFFERENCES).map(line),
    rest.length > 0 && el("details", el("summary", `${rest.length} more`), rest.map(line)),
  ];
}

/** A line of the user's text, which may be long and have no blank to break at. */
function wrapped(tag, text) {
  const style = {
    display: "block",
    width: "max-content",
    "max-width": "15rem",
    "white-space": "normal",
    "overflow-wrap": "anywhere",
  };
  return el(tag, { style }, text);
}
