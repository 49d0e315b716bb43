// Quantities and times as pgsoak's other output writes them. Times are seconds since 1970, shown in UTC.

export const UNKNOWN = "–";

const SIZES = ["B", "kB", "MB", "GB", "TB", "PB"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const known = (format) => (value) => (value == null ? UNKNOWN : format(value));

export const number = known((value) => (Math.abs(value) >= 100 ? WHOLE : SMALL).format(value));
export const compact = known((value) => (Math.abs(value) < 10000 ? number(value) : COMPACT.format(value)));
export const millis = known((value) => (value < 1000 ? `${number(value)} ms` : `${number(value / 1000)} s`));
export const percent = known((ratio) => `${(ratio * 100).toFixed(ratio !== 0 && Math.abs(ratio) < 0.1 ? 1 : 0)}%`);

export const bytes = known((value) => {
  const unit = Math.min(SIZES.length - 1, Math.max(0, Math.floor(Math.log2(Math.abs(value)) / 10)));
  return `${number(value / 1024 ** unit)} ${SIZES[unit]}`;
});

export const duration = known((value) => {
  const all = Math.round(value);
  const parts = [
    [Math.floor(all / 86400), "d"],
    [Math.floor(all / 3600) % 24, "h"],
    [Math.floor(all / 60) % 60, "m"],
    [all % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  const shown = parts.slice(first, first + 2).filter(([amount]) => amount > 0);
  return first < 0 ? "0s" : shown.map((part) => part.join("")).join("");
});

/** A time that is foreseen. */
export function roughly(seconds) {
  const days = seconds / 86400;
  return days >= 730 ? count(Math.round(days / 365), "year") : days >= 10 ? `${Math.round(days)}d` : duration(seconds);
}

export function rate(tps) {
  return tps == null ? "flat out" : `${number(tps)} tps`;
}

/** What is wrong, as its title and what follows that. */
export function headline({ name, subject }) {
  const [title, preposition] = VOCABULARY.alerts[name];
  const own = subject.replace(/ at node \S+$/, "");
  return [
    title,
    preposition === "" || VOCABULARY.wholeSubjects.includes(own)
      ? subject.slice(own.length)
      : ` ${preposition} ${subject}`,
  ];
}

export function signed(format, value) {
  return (value > 0 ? "+" : "") + format(value);
}

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A name such as vacuum_behind, as the start of a sentence. */
export function phrase(name) {
  const spaced = name.replaceAll("_", " ").replace(/\b(wal|cpu|io)\b/g, (word) => word.toUpperCase());
  return spaced[0].toUpperCase() + spaced.slice(1);
}

export function epoch(iso) {
  return Date.parse(iso) / 1000;
}

export function clock(time) {
  return new Date(time * 1000).toISOString().slice(11, 19);
}

export function day(time) {
  const date = new Date(time * 1000);
  return `${MONTHS[date.getUTCMonth()]} ${date.getUTCDate()}`;
}

export function instant(time) {
  return `${day(time)}, ${clock(time)}`;
}

/** For each unit: what a chart's title adds, how a value is written, and how an axis writes it. */
export const UNITS = {
  tps: { note: "transactions a second", value: number, axis: compact },
  ms: { note: "", value: millis, axis: millis },
  microseconds: { note: "", value: known((value) => `${number(value)} µs`) },
  bytes: { note: "", value: bytes, axis: bytes, binary: true },
  bytes_per_second: { note: "a second", value: bytes, axis: bytes, binary: true },
  per_second: { note: "a second", value: number, axis: compact },
  rows: { note: "against the vacuum threshold", value: number, axis: compact },
  sessions: { note: "active sessions", value: known((value) => value.toFixed(2)), axis: number },
  cores: { note: "cores", value: known((value) => value.toFixed(2)), axis: number },
  ratio: { note: "", value: percent },
};
