import { useMemo } from "preact/hooks";
import type { Gene, Role } from "../api/replies";
import { Await, Select } from "../controls";
import { Icon } from "../figure/legend";
import { GLYPHS } from "../figure/look";
import { ROLE_NAMES } from "../figure/scene";
import { shorten } from "../format";
import { colourColumn } from "../state";
import { type Column, Table } from "../table";
import { geneChoice } from "./choice";
import type { PanelProps } from "./side";

type Row = Gene & { role?: Role };

const NAME: Column<Row> = {
  name: "Gene",
  text: true,
  value: ({ node }) => node,
  show: ({ node, role }) => (
    <>
      {role ? <Icon glyph={GLYPHS[role]} /> : <span class="icon" />}
      {node}
      {role && <span class="unseen">, {ROLE_NAMES[role]}</span>}
    </>
  ),
};
const SCORE: Column<Row>[] = [
  { name: "Degree", help: "Its number of neighbours in the network", value: (row) => row.degree },
  { name: "Score", help: "Its closeness to your genes", value: (row) => row.score },
];
const TEST: Column<Row>[] = [
  {
    name: "z",
    help: "Standard deviations above random lists",
    value: (row) => row.z,
    show: ({ z }) => z?.toFixed(1).replace("-0.0", "0.0").replace("-", "−"),
  },
  { name: "q", help: "p, corrected for testing many genes", value: (r) => r.q, smallFirst: true },
];

export function Genes({ result, graph, change }: PanelProps) {
  const { view } = result.state;
  const all = view.rows === "all" ? result.ranking.data?.results : undefined;
  const rows = useMemo((): Row[] => {
    const roles = new Map(graph.nodes.map(({ node, role }) => [node, role]));
    const roleOf = ({ node, seed, significant }: Gene) =>
      roles.get(node) ?? (seed ? "seed" : significant ? "hit" : undefined);
    if (all) return all.map((gene) => ({ ...gene, role: roleOf(gene) }));
    // What was found comes before what was given.
    const place = ({ role }: Row) => (role === "connector" ? 2 : role === "seed" ? 1 : 0);
    return [...graph.nodes].sort((a, b) => place(a) - place(b));
  }, [graph, all]);
  const { colour } = result;
  const own: Column<Row>[] =
    colour && colourColumn(view)
      ? [
          {
            name: shorten(colour.name, 8),
            help: colour.name,
            value: (r) => colour.byGene.get(r.node),
          },
        ]
      : [];
  return (
    <>
      <Table
        of="genes"
        rows={rows}
        columns={[NAME, ...SCORE, ...(graph.parameters.null === "none" ? [] : TEST), ...own]}
        {...geneChoice(view, change)}
      >
        <Select
          bare
          label="Genes to list"
          value={view.rows}
          options={[
            ["drawn", "In the figure"],
            ["all", "Whole network"],
          ]}
          onChange={(rows) => change({ rows })}
        />
      </Table>
      {view.rows === "all" && (
        <Await of={result.ranking} doing="Ranking every gene">
          {() => null}
        </Await>
      )}
      {view.selected.length === 0 && (
        <small>Choose a gene, here or in the figure, to see why.</small>
      )}
    </>
  );
}
