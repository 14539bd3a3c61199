/** Places boxes, each a node with its label, so that none overlaps another and each module is an
 * island. The same input always gives the same places. */
import { type Box, bounds, centroid, hull, Plane, type Point, type Size } from "./plane";
import { stressLayout } from "./stress";

/** A node, or the caption of a module. */
export type Item = Size & { id: string; module: number | null; caption?: boolean };
export type Link = { source: string; target: string };
type Place = Item & Point;
export type Places = Map<string, Place>;

const EVENNESS = 0.8;
const SHIFTS_TRIED = 300;
const MOST_TUCKED = 6;
const POST = 16;
const MIRRORS = [
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
] as const;

type Neighbours = (id: string) => string[];

export function neighboursIn(links: Link[]): Neighbours {
  const lists = new Map<string, string[]>();
  const add = (from: string, to: string) => lists.get(from)?.push(to) ?? lists.set(from, [to]);
  for (const { source, target } of links) {
    add(source, target);
    add(target, source);
  }
  return (id) => lists.get(id) ?? [];
}

const length = ({ x, y }: Point) => Math.sqrt(x * x + y * y);

/** One module's nodes about the origin, on `spread` times the area of their boxes. */
function island(items: Item[], neighbours: Neighbours, spread: number): Place[] {
  const index = new Map(items.map(({ id }, i) => [id, i]));
  const points = stressLayout(
    items.map(({ id }) => neighbours(id).flatMap((other) => index.get(other) ?? [])),
  );
  // Each node keeps its direction, and goes most of the way to where it would be in an evenly
  // filled disc: cores open up and tails come in.
  const outwards = items
    .map((item, i) => ({ item, point: points[i] as Point }))
    .sort((a, b) => length(a.point) - length(b.point));
  const areaOf = ({ width, height }: Size) => width * height * spread;
  const rim = Math.sqrt(items.reduce((sum, item) => sum + areaOf(item), 0) / Math.PI);
  const reach = Math.max(...points.map(length)) || 1;
  const plane = new Plane();
  let inside = 0;
  return outwards.map(({ item, point }) => {
    const even = Math.sqrt((inside + areaOf(item) / 2) / Math.PI);
    inside += areaOf(item);
    const scale = (EVENNESS * even) / (length(point) || 1) + ((1 - EVENNESS) * rim) / reach;
    const [x, y] = [Math.round(point.x * scale * 1.1), Math.round((point.y * scale) / 1.1)];
    return plane.settle({ ...item, x, y });
  });
}

/** The boxes, and a row of small ones along their hull, which keeps others out of its bays. */
function fenced(boxes: Box[]): Box[] {
  const corners = hull(boxes);
  const posts = corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length] as Point;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const steps = Math.ceil(length({ x: dx, y: dy }) / POST);
    return Array.from({ length: steps }, (_, step) => ({
      x: from.x + (dx * step) / steps,
      y: from.y + (dy * step) / steps,
      width: 1,
      height: 1,
    }));
  });
  return [...boxes, ...posts];
}

/** An island's four mirror images, each under its caption. */
function mirrorImages(nodes: Place[], caption: Item | undefined): Place[][] {
  return MIRRORS.map(([sx, sy]) => {
    const image = nodes.map((place) => ({ ...place, x: sx * place.x, y: sy * place.y }));
    const { x, y, height } = bounds(image);
    return caption ? [...image, { ...caption, x, y: y - (height + caption.height) / 2 }] : image;
  });
}

/** The image, moved to free ground, that keeps the figure smallest and its own edges shortest. */
function moor(
  images: Place[][],
  plane: Plane,
  placed: Places,
  neighbours: Neighbours,
  aspect: number,
): Place[] {
  let best = { cost: Infinity, image: [] as Place[], shift: { x: 0, y: 0 } };
  const taken = bounds([...placed.values()]);
  for (const image of images) {
    const own = bounds(image);
    const ties = image.flatMap((from) =>
      neighbours(from.id).flatMap((other) => {
        const to = placed.get(other);
        return to ? [{ x: from.x - to.x, y: from.y - to.y }] : [];
      }),
    );
    const room = plane.room(fenced(image), 24, aspect);
    for (let tried = 0; tried < SHIFTS_TRIED; tried++) {
      const shift = room.next().value;
      const frame = bounds([taken, { ...own, x: own.x + shift.x, y: own.y + shift.y }]);
      let cost = 3 * Math.max(frame.width / aspect, frame.height);
      cost += length({ x: shift.x / aspect, y: shift.y });
      for (const { x, y } of ties) cost += length({ x: x + shift.x, y: y + shift.y }) / ties.length;
      if (cost < best.cost) best = { cost, image, shift };
    }
  }
  const { image, shift } = best;
  return image.map((place) => ({ ...place, x: place.x + shift.x, y: place.y + shift.y }));
}

/** Sets nodes without edges in centred rows under all that is placed. */
function shelve(items: Item[], placed: Places, aspect: number) {
  const above = bounds([...placed.values()]);
  const width = Math.max(...items.map((item) => item.width)) + 4;
  const height = Math.max(...items.map((item) => item.height)) + 4;
  const span = Math.max(above.width, Math.sqrt(items.length * width * height * aspect));
  const columns = Math.max(1, Math.floor(span / width));
  items.forEach((item, i) => {
    const row = Math.floor(i / columns);
    const inRow = Math.min(columns, items.length - row * columns);
    const x = above.x + ((i % columns) - (inRow - 1) / 2) * width;
    placed.set(item.id, { ...item, x, y: above.y + above.height / 2 + (row + 1) * height });
  });
}

/** `aspect` is the width that the figure should have for each unit of height. */
export function arrange(items: Item[], links: Link[], aspect: number): Places {
  const neighbours = neighboursIn(links);
  const degree = (item: Item) => neighbours(item.id).length;
  const nodes = items
    .filter((item) => !item.caption)
    .sort((a, b) => degree(b) - degree(a) || (a.id < b.id ? -1 : 1));
  const modules = new Map<number | null, Item[]>();
  for (const item of nodes.filter(degree))
    modules.set(item.module, [...(modules.get(item.module) ?? []), item]);

  // A small network can afford air; a large one, or one on a phone, needs its labels big.
  const spread = Math.max(1.1, 3.4 - nodes.length / (aspect < 1 ? 15 : 45));
  const plane = new Plane();
  const placed: Places = new Map();
  for (const [module, members] of [...modules].sort(([, a], [, b]) => b.length - a.length)) {
    const caption = items.find((item) => item.caption && item.module === module);
    const images = mirrorImages(island(members, neighbours, spread), caption);
    const places = moor(images, plane, placed, neighbours, aspect);
    for (const box of fenced(places)) plane.take(box, 10 + 7 * spread);
    for (const place of places) placed.set(place.id, place);
  }
  const alone = nodes.filter((item) => !degree(item));
  if (alone.length > MOST_TUCKED || placed.size === 0) shelve(alone, placed, aspect);
  else
    for (const item of alone) {
      const place = moor(
        [[{ ...item, x: 0, y: 0 }]],
        plane,
        placed,
        neighbours,
        aspect,
      )[0] as Place;
      plane.take(place, 8);
      placed.set(item.id, place);
    }
  return placed;
}

/** Leaves the items that `kept` has where they are, and fits each of the others into the island
 * that has most of its neighbours. */
export function extend(kept: Places, items: Item[], links: Link[]): Places {
  const neighbours = neighboursIn(links);
  const plane = new Plane();
  const placed: Places = new Map();
  for (const place of items.flatMap(({ id }) => kept.get(id) ?? [])) {
    plane.take(place);
    placed.set(place.id, place);
  }
  const waiting = new Set(items.filter(({ id }) => !placed.has(id)));
  const anchors = (item: Item) => neighbours(item.id).flatMap((id) => placed.get(id) ?? []);
  while (waiting.size > 0) {
    const rest = [...waiting];
    const item = rest.find((one) => anchors(one).length > 0) ?? (rest[0] as Item);
    const all = anchors(item);
    const near = [...new Set(all.map(({ module }) => module))]
      .map((module) => all.filter((anchor) => anchor.module === module))
      .reduce((most, group) => (group.length > most.length ? group : most), []);
    const module = near[0]?.module ?? null;
    placed.set(item.id, plane.settle({ ...item, ...centroid(near), module }));
    waiting.delete(item);
  }
  return placed;
}
