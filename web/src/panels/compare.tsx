import { isUsed, type NearBoth, type Replies } from "../api/replies";
import { Await, Facts, Select, Warnings } from "../controls";
import { criterion } from "../figure/scene";
import { count, number, shorten } from "../format";
import { ListInput, useDraft } from "../input/list";
import { EMPTY_LIST, NO_OTHER } from "../state";
import { type Columns, Table } from "../table";
import { geneChoice } from "./choice";
import type { PanelProps } from "./side";

const COLUMNS: Columns<NearBoth> = [
  { name: "Gene", text: true, value: ({ node }) => node },
  { name: "z to yours", value: ({ seeds_z }) => seeds_z },
  { name: "z to second", value: ({ other_z }) => other_z },
  { name: "q", help: "For being close to both", value: ({ q }) => q, smallFirst: true },
];
const DIRECTIONS = {
  seeds: "From your genes to the second list",
  other: "From the second list to yours",
};

function Comparison({ reply, result, change }: PanelProps & { reply: Replies["compare"] }) {
  const { overlap, proximity, summary, parameters } = reply;
  const { view } = result.state;
  return (
    <>
      <Warnings texts={reply.warnings} />
      <p>
        The lists share {count(overlap.count, "gene")}
        {overlap.count > 0 && ` (${shorten(overlap.nodes.join(", "), 120)})`}; chance would give{" "}
        {number(overlap.expected, 2)} (p = {number(overlap.p, 2)}).
      </p>
      {proximity.map(({ from, score, expected, z, p }) => (
        <div key={from}>
          <h4>{DIRECTIONS[from]}</h4>
          <Facts facts={{ Score: score, Expected: expected, z, p }} />
        </div>
      ))}
      {parameters.null !== "none" && (
        <h4>
          {count(summary.significant ?? 0, "gene is", "genes are")} close to both at{" "}
          {criterion(parameters)}
        </h4>
      )}
      <Table
        of="genes near both"
        rows={reply.results}
        columns={COLUMNS}
        {...geneChoice(view, change)}
        isFaint={({ significant }) => !significant}
      >
        <Select
          bare
          label="Highlight"
          value={view.pathway.length > 0 ? "none" : view.marked}
          options={[
            ["other", "Highlight the second list"],
            ["both", "Highlight close to both"],
            ["none", "No highlight"],
          ]}
          onChange={(marked) => change({ marked, pathway: [] })}
        />
      </Table>
    </>
  );
}

export function Compare(props: PanelProps) {
  const { network, state, comparison } = props.result;
  const { genes, weights } = state.other;
  const seeds = genes.map((gene, i) => [gene, weights[i] ?? []].flat().join("\t")).join("\n");
  const draft = useDraft(network.name, { ...EMPTY_LIST, seeds }, (_, reading) => {
    const used = reading.seeds.filter(isUsed);
    const other = {
      genes: used.map(({ node }) => node as string),
      weights: used.flatMap(({ weight }) => weight?.toString() ?? []),
    };
    props.changeState({ other, view: { ...state.view, pathway: [] } });
  });
  const unused = draft.reading.data?.seeds.filter(({ node }) => node === null).length;
  if (genes.length > 0)
    return (
      <>
        <div class="row">
          <h3>Against a list of {count(genes.length, "gene")}</h3>
          <button type="button" onClick={() => props.changeState({ other: NO_OTHER })}>
            Change it
          </button>
        </div>
        <Warnings texts={unused ? [`${count(unused, "name is", "names are")} not used`] : []} />
        <Await of={comparison} doing="Comparing">
          {(reply) => <Comparison {...props} reply={reply} />}
        </Await>
      </>
    );
  return (
    <>
      <p>Compare your genes with another condition, a disease, or the targets of a drug.</p>
      <ListInput label="Second list" network={network.name} draft={draft} />
      <p>
        <button
          type="button"
          class="primary"
          disabled={!draft.list.seeds.trim()}
          onClick={draft.submit}
        >
          Compare the lists
        </button>
      </p>
    </>
  );
}
