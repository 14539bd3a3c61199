import { centroid, type Point, spiral } from "./plane";

const SWEEPS = 60;

/** Hops from `start` to each node; nodes out of reach count as one further than the furthest. */
function hops(neighbours: number[][], start: number): number[] {
  const distance = neighbours.map((_, node): number => (node === start ? 0 : -1));
  const queue = [start];
  let furthest = 0;
  for (const node of queue) {
    furthest = distance[node] ?? 0;
    for (const next of neighbours[node] ?? [])
      if (distance[next] === -1) {
        distance[next] = furthest + 1;
        queue.push(next);
      }
  }
  return distance.map((d) => (d < 0 ? furthest + 1 : d));
}

/** Points about the origin whose distances follow the graph's, by stress majorization. Nothing is
 * random: the start is a spiral in the order of the nodes. */
export function stressLayout(neighbours: number[][]): Point[] {
  const nodes = neighbours.map((_, i) => ({ ...spiral(i), hops: hops(neighbours, i) }));
  for (let sweep = 0; sweep < SWEEPS && nodes.length > 1; sweep++)
    for (const node of nodes) {
      let [x, y, total, j] = [0, 0, 0, 0];
      for (const other of nodes) {
        const wanted = node.hops[j++];
        if (!wanted) continue;
        const dx = node.x - other.x;
        const dy = node.y - other.y;
        const stretch = wanted / (Math.sqrt(dx * dx + dy * dy) || 1);
        const weight = 1 / (wanted * wanted);
        x += weight * (other.x + dx * stretch);
        y += weight * (other.y + dy * stretch);
        total += weight;
      }
      node.x = x / total;
      node.y = y / total;
    }
  const centre = centroid(nodes);
  return nodes.map(({ x, y }) => ({ x: x - centre.x, y: y - centre.y }));
}
