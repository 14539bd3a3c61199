import { type ComponentChildren, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useRemote } from "./api/client";
import type { Network } from "./api/replies";
import { Alert, Await } from "./controls";
import { count } from "./format";
import { Header } from "./header";
import { Form } from "./input/form";
import { Workspace } from "./result/workspace";
import { fromFragment } from "./share/link";
import { DEFAULT_VIEW, type List, type Method, type State, screenFormat } from "./state";

/** The page before there is a result. */
function Start({ children }: { children: ComponentChildren }) {
  return (
    <>
      <Header />
      <main class="start">
        <h2>Which genes lie close to yours?</h2>
        <p>
          Give a list of genes. Seedwalk finds the others that are closer to them in an interaction
          network than chance allows, and shows why.
        </p>
        {children}
      </main>
    </>
  );
}

function Visualizer({ networks }: { networks: [Network, ...Network[]] }) {
  const [state, setState] = useState(() => fromFragment(location.hash));
  const named = state.method.network;
  const network = named ? networks.find(({ name }) => name === named) : networks[0];
  const [editing, setEditing] = useState(false);
  const ready = network && state.list.seeds !== "";

  function run(list: List, method: Method) {
    const { max_nodes, max_gap, tab, cutoff } = state.view;
    const same = method.null === state.method.null && { cutoff, arranged_at: cutoff };
    const view = { ...DEFAULT_VIEW, max_nodes, max_gap, tab, format: screenFormat(), ...same };
    // The Back button then leads to what was there before.
    history.pushState(null, "");
    setState({ ...state, list, method, view });
    setEditing(false);
  }
  const change = (changed: Partial<State>) => setState((old) => ({ ...old, ...changed }));

  if (ready && !editing)
    return (
      <>
        <Header>
          <b>{network.name}</b> {network.title ?? count(network.nodes, "gene")}
        </Header>
        <main>
          <Workspace {...{ network, state, change }} onEdit={() => setEditing(true)} />
        </main>
      </>
    );
  return (
    <Start>
      {!network && (
        <Alert>
          The link is for the network “{named}”, which this server does not have. Its genes are
          below.
        </Alert>
      )}
      <Form
        networks={networks}
        list={state.list}
        method={state.method}
        onRun={run}
        onCancel={ready ? () => setEditing(false) : undefined}
      />
    </Start>
  );
}

function App() {
  const served = useRemote<{ networks: Network[] }>("v1/networks");
  // Neither the Back button nor a link that is pasted in loads the page again.
  const [visit, setVisit] = useState(0);
  useEffect(() => addEventListener("popstate", () => setVisit((last) => last + 1)), []);
  const [first, ...rest] = served.data?.networks ?? [];
  if (first) return <Visualizer key={visit} networks={[first, ...rest]} />;
  return (
    <Start>
      <Await of={served} doing="Looking for networks">
        {() => (
          <p class="warning">
            This server has no network yet. Make one with <code>seedwalk build</code>.
          </p>
        )}
      </Await>
    </Start>
  );
}

render(<App />, document.getElementById("app") as HTMLElement);
