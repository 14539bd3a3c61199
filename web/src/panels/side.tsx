import type { ComponentType } from "preact";
import type { Subnetwork } from "../api/replies";
import type { Result } from "../result/result";
import { Share } from "../share/share";
import type { Change, State, View } from "../state";
import { Checks } from "./checks";
import { Compare } from "./compare";
import { Explanation } from "./explanation";
import { Genes } from "./genes";
import { Pathways } from "./pathways";
import { Profiles, Scales } from "./scales";

export type PanelProps = {
  result: Result;
  graph: Subnetwork;
  change: Change<View>;
  changeState: Change<State>;
};

const TABS: [id: string, label: string, panel: ComponentType<PanelProps>][] = [
  ["genes", "Genes", Genes],
  ["pathways", "Pathways", Pathways],
  ["compare", "Compare", Compare],
  ["checks", "Checks", Checks],
  ["scales", "Scales", Scales],
  ["share", "Export", Share],
];

/** The selected gene or edge, below whichever panel is open. */
function Detail(props: PanelProps) {
  const { result, graph, change } = props;
  const { selected, tab } = result.state.view;
  const edge = graph.edges.find(
    ({ source, target }) => selected.includes(source) && selected.includes(target),
  );
  const name = selected.join(" – ");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
    <section class="detail card" aria-label={`About ${name}`} tabIndex={0}>
      <div class="row">
        <h3>{name}</h3>
        <button type="button" class="plain" onClick={() => change({ selected: [] })}>
          Close
        </button>
      </div>
      {edge && (
        <p>An interaction of weight {edge.weight.toFixed(2)}; the network's largest is 1.</p>
      )}
      {result.network.topology && (tab === "scales" || selected.length > 1) ? (
        <Profiles {...props} />
      ) : (
        selected.length === 1 && <Explanation {...props} />
      )}
    </section>
  );
}

export function Side(props: PanelProps) {
  const { network, state } = props.result;
  const tabs = TABS.filter(([id]) => id !== "scales" || network.topology);
  const at = Math.max(
    0,
    tabs.findIndex(([id]) => id === state.view.tab),
  );
  const [open, , Panel] = tabs[at] as (typeof TABS)[number];
  function step({ key }: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = by && tabs.at((at + by) % tabs.length)?.[0];
    if (!next) return;
    props.change({ tab: next });
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div class="side">
      <section class="tabbed card" aria-label="Analyses">
        <div role="tablist" onKeyDown={step}>
          {tabs.map(([id, label]) => (
            <button
              type="button"
              role="tab"
              key={id}
              id={`tab-${id}`}
              aria-selected={id === open}
              aria-controls="panel"
              tabIndex={id === open ? 0 : -1}
              onClick={() => props.change({ tab: id })}
            >
              {label}
            </button>
          ))}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: as above */}
        <div key={open} id="panel" role="tabpanel" aria-labelledby={`tab-${open}`} tabIndex={0}>
          <Panel {...props} />
        </div>
      </section>
      {state.view.selected.length > 0 && open !== "share" && <Detail {...props} />}
    </div>
  );
}
