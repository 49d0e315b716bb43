// Questions, and passing messages.
import { button, el } from "./dom.js";

const TOAST_MILLIS = 8000;

/** Resolves to the fields' values by name, or to null if it is cancelled. A field with options is a choice. */
export function ask({ title, text, fields = [], action }) {
  const form = el(
    "form",
    {
      onsubmit: (event) => {
        event.preventDefault();
        dialog.close("yes");
      },
    },
    el("h2", { id: "question" }, title),
    text && el("p.quiet", text),
    fields.map(field),
    el(
      ".actions",
      button("Cancel", () => dialog.close()),
      el("button.primary", action),
    ),
  );
  const dialog = el("dialog", { "aria-labelledby": "question" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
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
