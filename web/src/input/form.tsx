import { useState } from "preact/hooks";
import type { Network, Reading } from "../api/replies";
import { Select } from "../controls";
import { count } from "../format";
import { EMPTY_LIST, type List, type Method } from "../state";
import { Examples } from "./examples";
import { firstLine, ListInput, useDraft } from "./list";
import { fitted, MethodOptions } from "./method";

const LEAST_BACKGROUND = 200;

/** A whole results table knows which genes could have been found, and is the fair background. */
function backgroundFor(chosen: string, reading: Reading | undefined): string {
  if (!reading?.summary.table) return chosen === "list" ? chosen : "all";
  const whole = reading.tested.length >= Math.max(LEAST_BACKGROUND, 2 * reading.summary.seeds_used);
  return chosen || (whole ? "table" : "all");
}

type Props = {
  networks: [Network, ...Network[]];
  list: List;
  method: Method;
  onRun: (list: List, method: Method) => void;
  onCancel?: () => void;
};

export function Form({ networks, onRun, onCancel, ...initial }: Props) {
  const [chosen, setChosen] = useState(initial.method);
  const network = networks.find(({ name }) => name === chosen.network) ?? networks[0];
  const methodFor = (reading?: Reading) => ({
    ...fitted(chosen, network),
    drawn_from: backgroundFor(chosen.drawn_from, reading),
  });
  const draft = useDraft(network.name, initial.list, (list, reading) =>
    onRun(
      network.name === initial.method.network ? list : { ...list, origin: "" },
      methodFor(reading),
    ),
  );
  // What suited one table need not suit the next.
  function setList(list: List) {
    if (firstLine(list.seeds) !== firstLine(draft.list.seeds) && chosen.drawn_from !== "list")
      setChosen({ ...chosen, drawn_from: "" });
    draft.setList(list);
  }
  const method = methodFor(draft.reading.data);
  const size = `${count(network.nodes, "gene")}, ${count(network.edges, "interaction")}`;
  return (
    <form
      class="card"
      onSubmit={(event) => {
        event.preventDefault();
        draft.submit();
      }}
    >
      <Select
        label="Network"
        value={network.name}
        options={networks.map(({ name }) => [name, name])}
        hint={network.title ? `${network.title}. ${size}.` : size}
        onChange={(name) => setChosen({ ...chosen, network: name })}
      />
      <ListInput label="Your genes" network={network.name} draft={{ ...draft, setList }} />
      {method.drawn_from === "table" && method.null !== "none" && (
        <small>Random lists will be drawn from the genes tested in your table.</small>
      )}
      <MethodOptions
        network={network}
        method={method}
        hasTable={draft.reading.data?.summary.table ?? false}
        onChange={(change) => setChosen({ ...chosen, ...change })}
      />
      <div class="row">
        <button type="submit" class="primary" disabled={!draft.list.seeds.trim()}>
          Find nearby genes
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Back to the result
          </button>
        )}
      </div>
      <Examples
        network={network.name}
        onPick={(seeds) => {
          setList({ ...EMPTY_LIST, seeds });
          draft.submit();
        }}
      />
    </form>
  );
}
