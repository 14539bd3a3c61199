import { useState } from "preact/hooks";
import { ALL_ROWS, type Fields, route, send } from "../api/client";
import { hasPathways } from "../api/replies";
import { Alert, Copyable } from "../controls";
import { toPng, toSvg } from "../figure/picture";
import type { Scene } from "../figure/scene";
import type { PanelProps } from "../panels/side";
import type { Result } from "../result/result";
import { colourColumn, cutoffFields, graphFields, otherFields } from "../state";
import { condense } from "./condense";
import { toFragment } from "./link";
import { credit, methodsParagraph } from "./methods";

/** Firefox refuses a longer address. */
const LONGEST_LINK = 1_000_000;

/** The address of the view; undefined if no browser would open it. */
export function linkTo({ state, reading, scene }: Result): string | undefined {
  const list = condense(state.list, reading.data, {
    tested: state.method.drawn_from === "table",
    column: colourColumn(state.view),
    coloured: scene?.marks.map(({ id }) => id),
  });
  const link = new URL(toFragment({ ...state, list }), location.href).href;
  return link.length <= LONGEST_LINK ? link : undefined;
}

/** The request goes in a quoted here-document, in which a shell expands nothing. */
function curlCommand({ state: { method, view }, request, network }: Result): string {
  const fields = { ...request.fields, ...graphFields(method, view) };
  const address = new URL(route(network.name, "subnetwork"), location.href).href;
  return [
    `curl -sS '${address.replaceAll("'", "%27")}' \\`,
    "  -H 'Content-Type: application/json' --data-binary @- <<'END'",
    JSON.stringify(fields),
    "END\n",
  ].join("\n");
}

function save(file: string, blob: Blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

type Download = [label: string, file: string, make: () => Promise<Blob>];

function downloads({ result, graph }: PanelProps): Record<string, Download[]> {
  const { network, request, state, scene, comparison } = result;
  const fetched = (analysis: string, own: Fields) => async () =>
    (await send(route(network.name, analysis), { ...request.fields, ...own })).blob();
  const everything = { format: "tsv", limit: ALL_ROWS };
  const ranked = { ...everything, ...cutoffFields(state.method, state.view.cutoff) };
  const drawn = (format: string) =>
    fetched("subnetwork", { ...graphFields(state.method, state.view), format });
  const svg = async () => toSvg(scene as Scene, credit(graph));
  const tables: Download[] = [
    ["Drawn genes", "drawn-genes.tsv", drawn("tsv")],
    ["All genes", "all-genes.tsv", fetched("query", { ...ranked, include: "all" })],
  ];
  if (hasPathways(network))
    tables.push(["Pathways", "pathways.tsv", fetched("enrich", everything)]);
  if (comparison.data)
    tables.push([
      "Comparison",
      "comparison.tsv",
      fetched("compare", { ...ranked, ...otherFields(state.other) }),
    ]);
  return {
    Figure: [
      ["SVG", "figure.svg", svg],
      ["PNG", "figure.png", async () => toPng(await svg())],
    ],
    "Tables (TSV)": tables,
    Network: [
      ["CX2", "network.cx2", drawn("cx2")],
      ["GraphML", "network.graphml", drawn("graphml")],
      ["SIF", "network.sif", drawn("sif")],
      ["Cytoscape.js", "network.cyjs", drawn("cytoscape")],
    ],
  };
}

export function Share(props: PanelProps) {
  const { result, graph } = props;
  const [problem, setProblem] = useState("");
  const link = linkTo(result);
  const download = ([, file, make]: Download) =>
    make()
      .then((blob) => save(`seedwalk-${result.network.name}-${file}`, blob))
      .then(
        () => setProblem(""),
        (failure) => setProblem(failure.message),
      );
  return (
    <>
      {Object.entries(downloads(props)).map(([kind, files]) => (
        <fieldset key={kind} class="downloads">
          <legend>{kind}</legend>
          {files.map((file) => (
            <button type="button" key={file[1]} onClick={() => download(file)}>
              {file[0]}
            </button>
          ))}
        </fieldset>
      ))}
      <Alert>{problem}</Alert>
      <Copyable label="Methods paragraph" text={methodsParagraph(result, graph)} rows={8} />
      {link ? (
        <Copyable label="Link to this view" text={link} rows={2} />
      ) : (
        <p class="warning">These lists are too long for a link.</p>
      )}
      <small>The link holds your genes. Anyone who has it can read them.</small>
      <Copyable label="Command" text={curlCommand(result)} rows={4} />
      <small>
        For a private server, add <code>-H "Authorization: Bearer TOKEN"</code> after{" "}
        <code>curl</code>.
      </small>
    </>
  );
}
