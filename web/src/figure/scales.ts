/** From a column of numbers to colours or sizes. */
import { SLOT } from "./look";

export type Values = { name: string; byGene: Map<string, number> };
export type Span = { name: string; low: number; high: number; at: (value: number) => number };

const SEQUENTIAL = ["#f7f3c8", "#9fd6b4", "#3aa0b8", "#253f8f"];
const DIVERGING = ["#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"];
const SMALLEST = 5;
const WIDEST_LINEAR_RATIO = 1000;

/** Places the `genes`' values from 0 to 1: about zero if both signs occur, and by their logarithm
 * if they span orders of magnitude, as p-values do. Undefined if none has a value. */
export function spanOf({ name, byGene }: Values, genes: string[], centred: boolean) {
  const values = genes.flatMap((gene) => byGene.get(gene) ?? []);
  if (values.length === 0) return undefined;
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (centred && low < 0) {
    high = Math.max(high, -low);
    low = -high;
  }
  const log = low > 0 && high / low > WIDEST_LINEAR_RATIO;
  const f = log ? Math.log : (value: number) => value;
  const at = (value: number) => (high > low ? (f(value) - f(low)) / (f(high) - f(low)) : 0.5);
  return { name: log ? `${name} (log scale)` : name, low, high, at } satisfies Span;
}

export function colourAt(span: Span, place: number): string {
  const stops = span.low < 0 ? DIVERGING : SEQUENTIAL;
  const step = Math.min(Math.floor(place * (stops.length - 1)), stops.length - 2);
  const part = place * (stops.length - 1) - step;
  const channels = [1, 3, 5].map((start) => {
    const of = (stop = "") => Number.parseInt(stop.slice(start, start + 2), 16);
    return Math.round(of(stops[step]) * (1 - part) + of(stops[step + 1]) * part);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** A glyph's area, not its width, grows with the value. */
export const sizeAt = (place: number) =>
  Math.sqrt(SMALLEST ** 2 + place * (SLOT ** 2 - SMALLEST ** 2));
