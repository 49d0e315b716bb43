// The view is kept in the URL's fragment, so that it can be reloaded, sent on and gone back from.

export function param(name) {
  return params().get(name);
}

export function params() {
  return new URLSearchParams(location.hash.slice(1));
}

/** A time or a length; null if it is missing or makes no sense. */
export function seconds(name) {
  return /^\d{1,11}$/.test(param(name)) ? Number(param(name)) : null;
}

/** A link to another view. An array repeats its key. */
export function link(values) {
  return `#${merged(new URLSearchParams(), values)}`;
}

let shownRun = null;

/** Hears which run is in view, or that none is. */
export function showing(id) {
  shownRun = id;
}

/** Changes some keys of the present view; null removes one. A time belongs to one run, and not to the latest. */
export function go(values) {
  const pin = values.from != null || values.at != null ? { run: shownRun } : {};
  location.hash = merged(params(), { ...pin, ...values }).toString();
}

export function merged(search, values) {
  for (const [name, value] of Object.entries(values)) {
    search.delete(name);
    for (const each of [value ?? []].flat()) search.append(name, each);
  }
  return search;
}
