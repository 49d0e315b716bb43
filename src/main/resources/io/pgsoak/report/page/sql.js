// Text to be copied, and the statements within advice.
import { toast } from "./dialog.js";
import { button, el } from "./dom.js";

/** From its first words to its semicolon. It may hold anything within quotes, and no end of a sentence outside them. */
const STATEMENT =
  /((?:SELECT pg_|ALTER (?:SYSTEM|TABLE|INDEX|SEQUENCE|ROLE) |REINDEX |ROLLBACK PREPARED |VACUUM |ANALYZE |GRANT |CREATE EXTENSION )(?:'[^']*'|"[^"]*"|\.(?! )|[^;:'".])*;)/;

export function withStatements(text) {
  return text.split(STATEMENT).map((part, index) => (index % 2 === 1 ? copyable(part) : part));
}

export function copyable(text) {
  const copy = async ({ currentTarget }) => {
    // Without TLS, a page from another machine has no clipboard, and leaves the text selected.
    getSelection().selectAllChildren(currentTarget.previousSibling);
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    toast(copied ? "Copied." : "It is selected: copy it with the keyboard.");
  };
  return el("span.copyable", el("code", text), button("Copy", copy, { class: "link" }));
}
