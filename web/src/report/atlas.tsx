import { useMemo, useState } from "preact/hooks";
import { Select } from "../controls";
import { count, percent, whole } from "../format";
import { type Column, Table } from "../table";
import { Choices, Key, Signature } from "./charts";
import { Cloud } from "./cloud";
import { type Atlas, colourOf, type Enrichment, FIELDS, Field } from "./data";

const GREY = "#c3ccd5";
const CLUSTER_COLOURS = 40;
const COLOURINGS = [
  ["enriched", "Class that a cluster is enriched for"],
  ["class", "Class of each point"],
  ["cluster", "Cluster"],
  ["chosen", "Classes within the chosen cluster"],
] as const;

const COLUMNS: [Column<Enrichment>, ...Column<Enrichment>[]] = [
  { name: "Cluster", text: true, value: (row) => `${row.cluster}: ${row.class}` },
  { name: "Size", value: (row) => row.size },
  {
    name: "In class",
    value: (row) => row.members / row.size,
    show: (row) => percent(row.members / row.size, 2),
  },
  { name: "Log odds", value: (row) => row.log_odds },
  { name: "Corrected p", value: (row) => row.corrected_p, smallFirst: true },
];

export function AtlasReport({ of, points, nodes, classes, enrichment, signatures }: Atlas) {
  const enriched = useMemo(
    () => enrichment.filter((row) => row.enriched).sort((a, b) => a.corrected_p - b.corrected_p),
    [enrichment],
  );
  const [cluster, setCluster] = useState(enriched[0]?.cluster ?? 1);
  const [colouring, setColouring] = useState(enriched.length ? "enriched" : "cluster");
  const get = (at: number, field: number) => points[at + field] ?? 0;

  const colourAt = useMemo(() => {
    const strongest = [...enriched].reverse();
    const leading = new Map(strongest.map((row) => [row.cluster, classes.indexOf(row.class) + 1]));
    return (at: number) => {
      const own = get(at, Field.cluster);
      if (colouring === "enriched") return leading.get(own) ?? 0;
      if (colouring === "cluster") return 1 + (own % CLUSTER_COLOURS);
      if (colouring === "class") return get(at, Field.class);
      return own === cluster ? get(at, Field.class) || classes.length + 1 : 0;
    };
  }, [colouring, cluster]);
  const tones = Math.max(CLUSTER_COLOURS, classes.length + 1);

  function describe(at: number) {
    const ends = of === "pair" ? [Field.nodeA, Field.nodeB] : [Field.nodeA];
    const name = ends.map((end) => nodes[get(at, end)]).join(" – ");
    const own = classes[get(at, Field.class) - 1] ?? "no class";
    return `${name}: ${own}, cluster ${get(at, Field.cluster)}`;
  }
  const choices = signatures.filter((row) => row.cluster === cluster);
  return (
    <>
      <section class="card map">
        <h2>Map of {count(points.length / FIELDS, of)}</h2>
        <Select label="Colour by" value={colouring} options={COLOURINGS} onChange={setColouring} />
        {colouring !== "cluster" && (
          <Key names={colouring === "chosen" ? [...classes, "no class"] : classes} />
        )}
        <Cloud
          points={points}
          colours={[GREY, ...Array.from({ length: tones }, (_, i) => colourOf(i))]}
          colourAt={colourAt}
          describe={describe}
          onPick={(at) => setCluster(get(at, Field.cluster))}
        />
      </section>
      <section class="card">
        <h2>Enriched clusters</h2>
        <Table
          of="clusters"
          rows={enriched}
          columns={COLUMNS}
          isChosen={(row) => row.cluster === cluster}
          onChoose={(row) => {
            setCluster(row.cluster);
            setColouring("chosen");
          }}
        />
      </section>
      <section class="card">
        <h2>Cluster {cluster}</h2>
        <ul>
          {enrichment
            .filter((row) => row.cluster === cluster)
            .map((row) => (
              <li key={row.class}>
                {row.class}: {whole(row.members)} of {count(row.size, of)}
                {row.enriched && ", enriched"}
              </li>
            ))}
        </ul>
        {choices.length ? (
          <>
            <Signature choices={choices} of={`cluster ${cluster}`} />
            <Choices choices={choices} />
          </>
        ) : (
          <p class="empty">Only enriched clusters have a signature.</p>
        )}
      </section>
    </>
  );
}
