import { type GeneSet, hasPathways } from "../api/replies";
import { Await } from "../controls";
import { count, percent, setName, whole } from "../format";
import { type Columns, Table } from "../table";
import type { PanelProps } from "./side";

const COLUMNS: Columns<GeneSet> = [
  { name: "Pathway", text: true, value: ({ set }) => setName(set) },
  {
    name: "Yours",
    help: "Your genes in the pathway, and its size",
    value: ({ overlap }) => overlap,
    show: ({ overlap, size }) => `${overlap}/${size}`,
  },
  {
    name: "Overlap q",
    help: "Does it hold more of your genes than chance allows?",
    value: ({ overlap_q }) => overlap_q,
    smallFirst: true,
  },
  {
    name: "Nearby q",
    help: "Are your genes outside it closer to it than chance allows?",
    value: ({ q }) => q,
    smallFirst: true,
  },
];

export function Pathways({ result, change }: PanelProps) {
  const [library, name] = result.state.view.pathway;
  const isChosen = (row: GeneSet) => row.library === library && row.set === name;
  if (!hasPathways(result.network))
    return (
      <p>
        This network has no pathways. Whoever builds its index can add them with{" "}
        <code>--gene-sets</code>.
      </p>
    );
  return (
    <Await of={result.pathways} doing="Testing pathways">
      {({ summary, results, parameters }) => (
        <>
          <p>
            Of {count(summary.sets, "pathway")}, {whole(summary.overlap_significant)} overlap your
            list
            {parameters.null !== "none" && ` and ${whole(summary.significant ?? 0)} lie near it`}{" "}
            more than chance allows (FDR {percent(parameters.fdr)}). Choose one to highlight its
            members.
            {results.length < summary.sets && ` The best ${whole(results.length)} are listed.`}
          </p>
          <Table
            of="pathways"
            rows={results}
            columns={COLUMNS}
            isChosen={isChosen}
            isFaint={(row) => !row.significant && (row.overlap_q ?? 1) > parameters.fdr}
            onChoose={(row) => change({ pathway: isChosen(row) ? [] : [row.library, row.set] })}
          >
            {name && (
              <button type="button" onClick={() => change({ pathway: [] })}>
                Clear highlight
              </button>
            )}
          </Table>
        </>
      )}
    </Await>
  );
}
