/** The state as a URL fragment, which a browser never sends to a server. */
import { DEFAULT_METHOD, DEFAULT_VIEW, EMPTY_LIST, NO_OTHER, type State } from "../state";

type Flat = Record<string, string | number | string[]>;

function write(into: URLSearchParams, values: Flat, defaults: Flat, prefix = "") {
  for (const [name, value] of Object.entries(values))
    if (value !== defaults[name])
      for (const item of [value].flat()) into.append(prefix + name, String(item));
}

function read<T extends Flat>(from: URLSearchParams, defaults: T, prefix = ""): T {
  const entries = Object.entries(defaults).map(([name, fallback]) => {
    const given = from.getAll(prefix + name);
    if (Array.isArray(fallback)) return [name, given];
    if (typeof fallback === "string") return [name, given[0] ?? fallback];
    return [name, Number.isFinite(Number(given[0])) ? Number(given[0]) : fallback];
  });
  return Object.fromEntries(entries);
}

export function toFragment({ method, list, view, other }: State): string {
  const parts = new URLSearchParams();
  write(parts, method, DEFAULT_METHOD);
  write(parts, view, DEFAULT_VIEW);
  write(parts, list, EMPTY_LIST);
  write(parts, other, NO_OTHER, "other_");
  return `#${parts}`;
}

export function fromFragment(fragment: string): State {
  const parts = new URLSearchParams(fragment.slice(1));
  return {
    method: read(parts, DEFAULT_METHOD),
    view: read(parts, DEFAULT_VIEW),
    list: read(parts, EMPTY_LIST),
    other: read(parts, NO_OTHER, "other_"),
  };
}
