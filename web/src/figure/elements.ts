/** What Cytoscape.js draws of a scene: the genes, and the few edges that stand out or move. */
import type { ElementDefinition, StylesheetJson } from "cytoscape";
import * as look from "./look";
import type { Line, Mark } from "./scene";

const CHOSEN = "#0b63c4";

export const STYLE = [
  {
    selector: "node",
    style: { "font-family": look.FONT, "font-size": look.LABEL_SIZE, "overlay-opacity": 0 },
  },
  {
    selector: ".gene",
    style: {
      shape: "data(shape)",
      width: "data(size)",
      height: "data(size)",
      "background-color": "data(fill)",
      "border-color": "data(stroke)",
      "border-width": "data(strokeWidth)",
      label: "data(label)",
      color: "data(ink)",
      "text-valign": "bottom",
      "text-margin-y": 1,
      "text-events": "yes",
      "text-outline-color": look.HALO,
      "text-outline-width": look.HALO_WIDTH / 2,
      // A label takes clicks here, but is painted by a layer until its gene is dragged.
      "min-zoomed-font-size": 1e6,
    },
  },
  { selector: ".gene.dragged", style: { "min-zoomed-font-size": 0 } },
  { selector: ".gene[?bold]", style: { "font-weight": "bold" } },
  { selector: ".gene[?faded]", style: { opacity: look.FADED } },
  {
    selector: "edge",
    style: {
      "curve-style": "haystack",
      width: "data(width)",
      "line-color": look.EDGE,
      "line-opacity": "data(opacity)",
      "overlay-opacity": 0,
    },
  },
  {
    selector: ".gene.chosen",
    style: {
      opacity: 1,
      "underlay-color": CHOSEN,
      "underlay-opacity": 0.3,
      "underlay-padding": 7,
      "underlay-shape": "ellipse",
    },
  },
  {
    selector: "edge.chosen",
    style: { "line-color": CHOSEN, "line-opacity": 0.75, width: 1.6, "z-index": 1 },
  },
] as StylesheetJson;

/** Genes are known by their names, and edges by ids with a line break, which no name has. */
export const edgeId = (a: string, b: string) => [a, b].sort().join("\n");

export const nodeOf = ({ x, y, ...data }: Mark): ElementDefinition => ({
  classes: "gene",
  data,
  position: { x, y },
});

export const edgeOf = ({ source, target, ...data }: Line): ElementDefinition => ({
  data: { ...data, id: edgeId(source.id, target.id), source: source.id, target: target.id },
});
