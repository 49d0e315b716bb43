// The buttons that steer a run, and the one that saves its report.
import { link } from "./address.js";
import { Refusal } from "./daemon.js";
import { ask, toast } from "./dialog.js";
import { button, el } from "./dom.js";
import { isPaused } from "./overview.js";
import { rate } from "./words.js";

const RATE = { name: "rate", label: "Transactions a second", type: "number", min: 0, step: "any" };

/** Takes the present of a run that is under load, and what to do once the daemon has taken a command. */
export function controls(daemon, summary, present, changed) {
  const command = (verb, question, body) => () =>
    attempt(async () => {
      const give = (answers) => daemon.command(summary.id, verb, body?.(answers));
      const event = await (question ? ask(question, give) : give());
      if (!event) return;
      toast(event.kind === "note" ? "The note is on the timeline." : event.text);
      changed();
    });
  const change = {
    title: "Change the rate",
    text: `It is ${rate(present?.rate)} now. Throughput is judged afresh from here.`,
    fields: [
      { ...RATE, required: true },
      {
        name: "flatOut",
        label: "Flat out: as fast as the server goes",
        type: "checkbox",
        onchange: ({ target }) => {
          target.form.rate.disabled = target.checked;
        },
      },
    ],
    action: "Change it",
  };
  const note = {
    title: "Add a note",
    fields: [{ name: "text", label: "What happened", required: true, maxlength: 2000 }],
    action: "Add it",
  };
  const stop = {
    title: `Stop run ${summary.id}?`,
    text: "Its data is checked and its report written. It cannot be resumed.",
    action: "Stop it",
  };
  return [
    present && [
      isPaused(summary) ? button("Resume", command("resume")) : button("Pause", command("pause")),
      // Load from elsewhere, whose errors are not known, has no rate to set.
      summary.errors != null &&
        button(
          "Rate…",
          command("rate", change, (answers) => ({ rate: answers.flatOut ? null : Number(answers.rate) })),
        ),
      button(
        "Note…",
        command("notes", note, (answers) => answers),
      ),
      button("Stop…", command("stop", stop)),
    ],
    button("Report…", () => attempt(() => saveReport(daemon, summary.id))),
  ];
}

export function startButton(daemon) {
  const question = {
    title: "Start a run",
    text: "It has the configured target and workload. What you leave empty stays as configured.",
    fields: [
      { name: "label", label: "Label" },
      { name: "duration", label: "Duration", placeholder: "2h" },
      RATE,
      { name: "clients", label: "Clients", type: "number", min: 1 },
    ],
    action: "Start it",
  };
  return button("Start a run…", () =>
    attempt(async () => {
      const given = (answers) => Object.fromEntries(Object.entries(answers).filter(([, value]) => value !== ""));
      const starting = await ask(question, (answers) => daemon.command(null, null, given(answers)));
      if (!starting) return;
      toast(`${starting.text} It shows here once its data is loaded.`);
      location.hash = link({});
    }),
  );
}

async function saveReport(daemon, id) {
  const answers = await ask({
    title: "Save the report",
    fields: [
      { name: "format", label: "Form", options: { html: "HTML, with the charts", markdown: "Markdown" } },
      { name: "anonymize", label: "Replace names, notes and statements", type: "checkbox" },
    ],
    action: "Save it",
  });
  if (!answers) return;
  toast("Writing the report…");
  const href = URL.createObjectURL(await daemon.report(id, answers.format, "anonymize" in answers));
  el("a", { href, download: `pgsoak-${id}.${answers.format === "html" ? "html" : "md"}` }).click();
  URL.revokeObjectURL(href);
  toast("The report is saved.");
}

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(error instanceof Refusal ? error.message : "pgsoak did not answer.", true);
  }
}
