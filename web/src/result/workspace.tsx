import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Network, Reading, Subnetwork } from "../api/replies";
import { Await, Warnings } from "../controls";
import { Canvas } from "../figure/canvas";
import { withMove } from "../figure/places";
import { criterion } from "../figure/scene";
import { count, listed, whole } from "../format";
import { Names } from "../input/names";
import { Side } from "../panels/side";
import { linkTo } from "../share/share";
import type { Change, State, View } from "../state";
import { type Result, useResult } from "./result";
import { Toolbar } from "./toolbar";

const ADDRESS_DELAY_MS = 300;

function headline({ summary, parameters }: Subnetwork): [string, string] {
  const yours =
    summary.seeds_used === 1 ? "your gene" : `your ${count(summary.seeds_used, "gene")}`;
  if (parameters.null === "none")
    return [`The genes nearest to ${yours}`, "by score, with no test"];
  if (summary.significant)
    return [
      `${count(summary.significant, "gene is", "genes are")} closer to ${yours} than chance allows`,
      `at ${criterion(parameters)}`,
    ];
  const nearest =
    summary.shown.nearest > 0 ? "; the nearest are drawn, but may be there by chance" : "";
  return [`No gene is significantly close to ${yours}`, `at ${criterion(parameters)}${nearest}`];
}

/** The server's warnings, with that of the cap in the page's own words. */
function plainWarnings({ warnings, summary: { left_out } }: Subnetwork): string[] {
  const omitted = [
    left_out.seeds > 0 && `${whole(left_out.seeds)} of your genes`,
    left_out.hits > 0 && count(left_out.hits, "significant gene"),
    left_out.connectors > 0 && count(left_out.connectors, "connector"),
  ].filter((part) => part !== false);
  const plain = `The figure leaves out ${listed(omitted)}; raise “Draw at most” to see them`;
  return warnings.map((text) => (text.startsWith("max_nodes") && omitted.length ? plain : text));
}

type Props = { network: Network; state: State; change: Change<State>; onEdit: () => void };

const Edit = ({ onEdit }: Pick<Props, "onEdit">) => (
  <button type="button" onClick={onEdit}>
    Change the list or method
  </button>
);

type VerdictProps = Props & { graph: Subnetwork; reading?: Reading };

function Verdict({ graph, reading, state, change, onEdit }: VerdictProps) {
  const [finding, qualifier] = headline(graph);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div class="verdict">
      <div class="row">
        <h2 ref={heading} tabIndex={-1} aria-live="polite">
          {finding} <small>{qualifier}</small>
        </h2>
        <Edit onEdit={onEdit} />
      </div>
      <div class="notes">
        <Names
          network={graph.network.name}
          entries={(reading ?? graph).seeds}
          text={state.list.seeds}
          onChange={(seeds) => change({ list: { ...state.list, seeds } })}
        />
        <Warnings texts={[...new Set([...(reading?.warnings ?? []), ...plainWarnings(graph)])]} />
      </div>
    </div>
  );
}

/** Keeps the address a link to the view, so that a reload loses nothing. */
function useAddress(result: Result) {
  useEffect(() => {
    if (!result.reading.data || result.reading.loading) return;
    const timer = setTimeout(() => {
      const link = linkTo(result);
      history.replaceState(null, "", link ?? location.pathname);
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [result.state, result.reading.data, result.reading.loading, result.scene]);
}

export function Workspace(props: Props) {
  const { network, state } = props;
  const { view } = state;
  const result = useResult(network, state);
  const { scene, explanation, subnetwork } = result;
  const change: Change<View> = (changed) => props.change({ view: { ...view, ...changed } });
  const paths = useMemo(
    () => explanation.data?.paths.flatMap(({ paths }) => paths.slice(0, 1)) ?? [],
    [explanation.data],
  );
  useAddress(result);
  return (
    <div class="workspace" aria-busy={subnetwork.loading}>
      <Await of={subnetwork} doing="Walking the network">
        {(graph) => (
          <>
            <Verdict {...props} reading={result.reading.data} graph={graph} />
            <section class={`figure card ${view.format}`} aria-label="Figure">
              <Toolbar result={result} graph={graph} change={change} />
              {scene && (
                <Canvas
                  scene={scene}
                  arrangement={result.arrangement}
                  selected={view.selected}
                  paths={paths}
                  onSelect={(selected) => change({ selected })}
                  onMove={(...to) => change({ moved: withMove(view.moved, ...to) })}
                />
              )}
            </section>
            <Side result={result} graph={graph} change={change} changeState={props.change} />
          </>
        )}
      </Await>
      {subnetwork.failure && (
        <p>
          <Edit onEdit={props.onEdit} />
        </p>
      )}
    </div>
  );
}
