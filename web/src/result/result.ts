import { useMemo, useRef } from "preact/hooks";
import {
  ALL_ROWS,
  type Fields,
  type Remote,
  type Request,
  useAnalysis,
  useRemote,
} from "../api/client";
import {
  columnValues,
  hasPathways,
  isUsed,
  type Network,
  type Scaled,
  type Subnetwork,
} from "../api/replies";
import { follow, layOut } from "../figure/places";
import type { Values } from "../figure/scales";
import { compose, type Highlight } from "../figure/scene";
import { setName } from "../format";
import { measureName, scaleOf, topologyRoute } from "../panels/scales";
import { condense } from "../share/condense";
import {
  colourColumn,
  cutoffFields,
  graphFields,
  listFields,
  otherFields,
  type State,
  sharedFields,
} from "../state";

const MOST_SETS = 5000;

/** The request that later analyses send. A whole results table is megabytes, and is cut down as
 * soon as the server has read it. */
function useRequests(network: Network, { list, method }: State) {
  const requestFor = (fields: Fields) => ({ network: network.name, fields });
  const whole = useMemo(() => requestFor(sharedFields(list, method)), [network, list, method]);
  const listed = useMemo(() => requestFor(listFields(list)), [whole]);
  const reading = useAnalysis("parse", listed);
  const read = reading.loading ? undefined : reading.data;
  const request = useMemo(() => {
    const short = condense(list, read, { tested: method.drawn_from === "table" });
    return short === list ? whole : requestFor(sharedFields(short, method));
  }, [whole, read]);
  return { whole, request, reading };
}

/** The subnetwork at the chosen cutoff, in the places of the one that was laid out. */
function useGraph(whole: Request, request: Request, { method, view }: State) {
  const first = useAnalysis("subnetwork", whole, graphFields(method, view, view.arranged_at));
  const slid = view.cutoff !== view.arranged_at;
  const later = useAnalysis("subnetwork", slid ? request : null, graphFields(method, view));
  const firstPlaces = useMemo(
    () => first.data && layOut(first.data, view.format === "upright"),
    [first.data, view.format],
  );

  // What is drawn stays until both replies are there.
  const remote: Remote<Subnetwork> = slid && !first.failure ? later : first;
  const loading = first.loading || later.loading;
  const drawn = useRef({ graph: remote.data, firstPlaces });
  if (!loading) drawn.current = { graph: remote.data, firstPlaces };
  const { graph, firstPlaces: kept } = drawn.current;
  const places = useMemo(
    () => graph && kept && follow(kept, graph, view.moved),
    [graph, kept, view.moved],
  );
  return { remote: { ...remote, data: graph, loading }, places, arrangement: kept };
}

/** The chosen topological measure of each drawn gene, at the chosen scale. */
function useTopology(network: Network, { view }: State, graph?: Subnetwork) {
  const { alpha, beta } = scaleOf(network, view);
  const asked = network.topology && view.topology && graph;
  const nodes = graph?.nodes.map(({ node }) => node);
  const path = asked ? topologyRoute(network) : null;
  const remote = useRemote<{ results: Scaled[] }>(path, undefined, { nodes, alpha });
  const values = useMemo((): Values | undefined => {
    const rows = remote.data?.results.filter((row) => Math.abs(row.beta / beta - 1) < 1e-6);
    if (!rows?.[0]) return undefined;
    const byGene = new Map<string, number>();
    for (const { node, [view.topology]: value } of rows)
      if (typeof value === "number") byGene.set(node, value);
    return { name: measureName(network, view.topology, rows[0]), byGene };
  }, [remote.data, view.topology, beta]);
  return { remote, values };
}

/** Every reply that the current state calls for, and the figure that they make. */
export function useResult(network: Network, state: State) {
  const { method, view, other } = state;
  const { whole, request, reading } = useRequests(network, state);
  const cutoff = cutoffFields(method, view.cutoff);
  const { remote: subnetwork, places, arrangement } = useGraph(whole, request, state);
  const graph = subnetwork.data;
  const when = (wanted: unknown) => (wanted ? request : null);

  const explanation = useAnalysis("explain", when(view.selected.length === 1), {
    ...cutoff,
    node: view.selected[0],
  });
  const pathways = useAnalysis(
    "enrich",
    when(hasPathways(network) && (view.tab === "pathways" || view.pathway.length > 0)),
    { members: "all", limit: MOST_SETS },
  );
  const compared = useMemo(
    () => ({ ...request, fields: { ...request.fields, ...otherFields(other) } }),
    [request, other],
  );
  const comparison = useAnalysis("compare", other.genes.length > 0 ? compared : null, {
    ...cutoff,
    limit: 2000,
  });
  const ranking = useAnalysis("query", when(view.tab === "checks" || view.rows === "all"), {
    ...cutoff,
    include: "all",
    limit: ALL_ROWS,
  });
  const topology = useTopology(network, state, graph);

  const highlight = useMemo((): Highlight | undefined => {
    const [library, name] = view.pathway;
    const set = pathways.data?.results.find((row) => row.library === library && row.set === name);
    if (set) return { label: setName(set.set), genes: new Set(set.members) };
    const { other: second, results } = comparison.data ?? {};
    const genes = (rows: { node: string | null }[]) => new Set(rows.flatMap((r) => r.node ?? []));
    if (second && view.marked === "other")
      return { label: "In the second list", genes: genes(second.filter(isUsed)) };
    if (results && view.marked === "both")
      return { label: "Close to both lists", genes: genes(results.filter((r) => r.significant)) };
  }, [view.pathway, view.marked, pathways.data, comparison.data]);

  const column = colourColumn(view);
  const table = column === undefined ? undefined : reading.data;
  const colour = useMemo((): Values | undefined => {
    if (table && column) return { name: column, byGene: columnValues(table, column) };
    if (view.colour !== "z") return undefined;
    const pairs = graph?.nodes.flatMap(({ node, z }) => (z === null ? [] : [[node, z] as const]));
    return { name: "z", byGene: new Map(pairs) };
  }, [view.colour, table, graph]);

  const scene = useMemo(() => {
    const scaled = topology.values && {
      [view.topology_as === "colour" ? "colour" : "size"]: topology.values,
    };
    return graph && places && compose(graph, places, { colour, highlight, ...scaled });
  }, [graph, places, colour, highlight, topology.values, view.topology_as]);

  return {
    ...{ network, state, request, scene, arrangement, colour },
    ...{ subnetwork, reading, explanation, pathways, comparison, ranking },
    topology: topology.remote,
  };
}

export type Result = ReturnType<typeof useResult>;
