// The data of the live page, from the daemon that served it.
import { merged } from "./address.js";
import { ask } from "./dialog.js";

const TIMEOUT_MILLIS = { short: 3000, usual: 15000, long: 120000 };

/** The daemon has answered, and said no. Any other error means that it is out of reach. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Daemon {
  isLive = true;

  runs(limit) {
    return this.#json("runs", { limit });
  }

  async newestId() {
    return (await this.#json("run-ids", { limit: 1 }))[0];
  }

  async status() {
    this.lastStatus = await this.#json("status", {}, TIMEOUT_MILLIS.short);
    return this.lastStatus;
  }

  present(id) {
    return this.#json(`${runPath(id)}/present`);
  }

  events(id) {
    return this.#json(`${runPath(id)}/events`, { kind: VOCABULARY.notableEvents, limit: VOCABULARY.maxEvents });
  }

  /** What a report would hold of a run, as far as it can be read at once. */
  async snapshot(id) {
    if (id == null) return {};
    const [summary, whole, stalls, manifest, events] = await Promise.all([
      this.summary(id),
      this.timeline(id, {}),
      this.#json(`${runPath(id)}/stalls`),
      this.manifest(id),
      this.events(id),
    ]);
    return { report: { summary, whole, fine: whole, closeUps: [], stalls, relations: {} }, manifest, events };
  }

  summary(id) {
    return this.#json(runPath(id));
  }

  manifest(id) {
    return this.#json(`${runPath(id)}/manifest`);
  }

  timeline(id, range, relation) {
    return this.#json(`${runPath(id)}/timeline`, { ...range, relation });
  }

  async stall(id, range) {
    return (await this.#json(`${runPath(id)}/stalls`, { ...range, limit: 1 }))[0];
  }

  comparison(sides) {
    return this.#json("compare", { side: sides }, TIMEOUT_MILLIS.long);
  }

  async report(id, format, anonymize) {
    return (await send(url(`${runPath(id)}/report`, { format, anonymize }), {}, TIMEOUT_MILLIS.long)).blob();
  }

  /** Throws if the daemon does not do its job. */
  async checkHealth() {
    await send("health", {}, TIMEOUT_MILLIS.usual);
  }

  /** Whether it can be reached at all. */
  answers() {
    return send("health", {}, TIMEOUT_MILLIS.short).then(
      () => true,
      (error) => error instanceof Refusal,
    );
  }

  /** Starts a run if there is no id. Resolves to null if the reader gives no token. */
  async command(id, verb, body) {
    if (!sessionStorage.getItem("token") && !(await this.askForToken())) return null;
    const path = url(id ? `${runPath(id)}/${verb}` : "runs");
    return (await send(path, { method: "POST", body: JSON.stringify(body ?? {}) }, TIMEOUT_MILLIS.long)).json();
  }

  async askForToken() {
    const answer = await ask({
      title: "Enter the token",
      text: "It is in the file “token” in pgsoak’s data directory. This tab keeps it until it is closed.",
      fields: [{ name: "token", label: "Token", type: "password", required: true, pattern: " *[!-~]+ *" }],
      action: "Use it",
    });
    if (answer) sessionStorage.setItem("token", answer.token.trim());
    return answer != null;
  }

  async #json(path, query, timeout = TIMEOUT_MILLIS.usual) {
    return (await send(url(path, query), {}, timeout)).json();
  }
}

function runPath(id) {
  return `runs/${encodeURIComponent(id)}`;
}

/** It is relative, so that a proxy may put the page under any path. */
function url(path, query = {}) {
  return `api/v1/${path}?${merged(new URLSearchParams(), query)}`;
}

async function send(target, request, timeout) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(target, {
    ...request,
    cache: "no-store",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(timeout),
  });
  if (response.ok) return response;
  if (response.status === 401) {
    sessionStorage.removeItem("token");
    throw new Refusal(401, token ? "That is not this pgsoak’s token." : "This pgsoak shows nothing without its token.");
  }
  // The token can only read, so the next command asks for the other.
  if (response.headers.get("WWW-Authenticate")?.includes("insufficient_scope")) sessionStorage.removeItem("token");
  // An answer that is no JSON comes from a proxy, which has lost the daemon.
  throw new Refusal(response.status, (await response.json()).message ?? response.statusText);
}
