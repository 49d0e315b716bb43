// Questions, and passing messages.
import { button, el } from "./dom.js";

const TOAST_MILLIS = 8000;

/**
 * Gives the fields' values by name to `take`. While that throws or gives nothing, the dialog stays open, with the error.
 * Resolves to what it gives, or to null if the reader cancels. A field with options is a choice.
 */
export function ask({ title, text, fields = [], action }, take = (answers) => answers) {
  const complaint = el("p.complaint", { role: "alert" });
  const confirm = el("button.primary", action);
  let result = null;
  const submit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      result = await take(Object.fromEntries(new FormData(form)));
      if (result) dialog.close();
    } catch (error) {
      complaint.textContent = error.status ? error.message : "pgsoak did not answer.";
    }
    confirm.disabled = false;
  };
  const form = el(
    "form",
    { onsubmit: submit },
    el("h2", title),
    text && el("p.quiet", text),
    fields.map(field),
    complaint,
    el(
      ".actions",
      button("Cancel", () => dialog.close()),
      confirm,
    ),
  );
  const dialog = el("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(result);
      dialog.remove();
    };
  });
}

export function toast(text, failed = false) {
  const message = el(failed ? "p.toast.failed" : "p.toast", text);
  document.querySelector("#toasts").replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MILLIS);
}

function field({ label, options, ...attributes }) {
  if (attributes.type === "checkbox") return el("label.check", el("input", attributes), label);
  const choices = Object.entries(options ?? {}).map(([value, text]) => el("option", { value }, text));
  return el(
    "label",
    label,
    options ? el("select", attributes, choices) : el("input", { autocomplete: "off", ...attributes }),
  );
}
