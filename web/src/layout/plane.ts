export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
/** A rectangle around its centre. */
export type Box = Point & Size;

const CELL = 64;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The `i`th point of a sunflower spiral, whose neighbours are about 2 apart. */
export function spiral(i: number): Point {
  const radius = Math.sqrt(i);
  return { x: radius * Math.cos(i * GOLDEN_ANGLE), y: radius * Math.sin(i * GOLDEN_ANGLE) };
}

export function centroid(points: Point[]): Point {
  const mean = (axis: keyof Point) =>
    points.reduce((sum, point) => sum + point[axis], 0) / (points.length || 1);
  return { x: mean("x"), y: mean("y") };
}

export function bounds(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const right = Math.max(...boxes.map((box) => box.x + box.width / 2));
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height / 2));
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left,
    height: bottom - top,
  };
}

/** Whether `visit` is true of any grid cell that the rectangle touches. */
function someCell(x: number, y: number, size: Size, visit: (cell: number) => boolean): boolean {
  const right = (x + size.width / 2) / CELL;
  const bottom = (y + size.height / 2) / CELL;
  for (let i = Math.floor((x - size.width / 2) / CELL); i <= right; i++)
    for (let j = Math.floor((y - size.height / 2) / CELL); j <= bottom; j++)
      if (visit(i * 4096 + j)) return true;
  return false;
}

/** The ground that boxes have taken, and the search for room among them. */
export class Plane {
  private cells = new Map<number, Box[]>();

  /** Takes the box's ground, and `margin` around it. */
  take(box: Box, margin = 0) {
    const taken = { ...box, width: box.width + 2 * margin, height: box.height + 2 * margin };
    someCell(box.x, box.y, taken, (cell) => {
      this.cells.set(cell, [...(this.cells.get(cell) ?? []), taken]);
      return false;
    });
  }

  private blocks(x: number, y: number, size: Size): boolean {
    const meets = (other: Box) =>
      2 * Math.abs(other.x - x) < other.width + size.width &&
      2 * Math.abs(other.y - y) < other.height + size.height;
    return someCell(x, y, size, (cell) => this.cells.get(cell)?.some(meets) ?? false);
  }

  /** Shifts that bring all the boxes onto free ground, about `step` apart and the shortest first. */
  *room(boxes: Box[], step: number, aspect = 1): Generator<Point, never> {
    for (let i = 0; ; i++) {
      const turn = spiral(i);
      const x = Math.round((turn.x * step * aspect) / 2);
      const y = Math.round((turn.y * step) / 2);
      if (!boxes.some((box) => this.blocks(box.x + x, box.y + y, box))) yield { x, y };
    }
  }

  /** Puts the box on the free ground nearest to where it is. */
  settle<T extends Box>(box: T): T {
    const shift = this.room([box], 6).next().value;
    const settled = { ...box, x: box.x + shift.x, y: box.y + shift.y };
    this.take(settled);
    return settled;
  }
}

/** The corners of the convex hull of some boxes, by Andrew's monotone chain. */
export function hull(boxes: Box[]): Point[] {
  const corners = boxes
    .flatMap(({ x, y, width, height }) =>
      [-0.5, 0.5].flatMap((i) => [-0.5, 0.5].map((j) => ({ x: x + i * width, y: y + j * height }))),
    )
    .sort((a, b) => a.x - b.x || a.y - b.y);
  const half = (points: Point[]) => {
    const chain: Point[] = [];
    for (const c of points) {
      while (chain.length > 1) {
        const [a, b] = chain.slice(-2) as [Point, Point];
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        chain.pop();
      }
      chain.push(c);
    }
    return chain.slice(0, -1);
  };
  return [...half(corners), ...half(corners.reverse())];
}
