/** A scene in the terms of Cytoscape.js. */
import type { ElementDefinition, StylesheetJson } from "cytoscape";
import { bounds } from "../layout/plane";
import * as look from "./look";
import type { Scene } from "./scene";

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
      "text-outline-width": 1.5,
    },
  },
  { selector: ".gene[?bold]", style: { "font-weight": "bold" } },
  { selector: ".gene[?faded]", style: { opacity: look.FADED } },
  {
    selector: ".island",
    style: {
      shape: "polygon",
      "shape-polygon-points": "data(corners)",
      width: "data(width)",
      height: "data(height)",
      "background-color": look.ISLAND,
      "border-color": look.ISLAND,
      "border-width": look.ISLAND_RIM,
      "border-join": "round",
      "z-compound-depth": "bottom",
      events: "no",
    },
  },
  {
    selector: ".caption",
    style: {
      label: "data(label)",
      color: look.MUTED,
      "font-style": "italic",
      "text-wrap": "wrap",
      "line-height": look.LINE_HEIGHT / look.LABEL_SIZE,
      "text-valign": "center",
      "text-outline-color": look.HALO,
      "text-outline-width": 2,
      "background-opacity": 0,
      events: "no",
    },
  },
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

/** Genes are known by their names, and all else by ids with a line break, which no name has. */
export const edgeId = (a: string, b: string) => [a, b].sort().join("\n");

export function elementsOf({ islands, captions, marks, lines }: Scene): ElementDefinition[] {
  const shapes = islands.map((corners) => {
    const { x, y, width, height } = bounds(corners.map((at) => ({ ...at, width: 0, height: 0 })));
    const unit = (offset: number, whole: number) => Math.max(-1, Math.min(1, (2 * offset) / whole));
    const scaled = corners.flatMap((at) => [unit(at.x - x, width), unit(at.y - y, height)]);
    return { classes: "island", data: { width, height, corners: scaled }, position: { x, y } };
  });
  const titles = captions.map(({ x, y, lines }) => ({
    classes: "caption",
    data: { label: lines.join("\n") },
    position: { x, y },
  }));
  return [
    ...[...shapes, ...titles].map((one, i) => ({ ...one, data: { ...one.data, id: `\n\n${i}` } })),
    ...marks.map(({ x, y, ...data }) => ({ classes: "gene", data, position: { x, y } })),
    ...lines.map(({ source: { id: source }, target: { id: target }, ...data }) => ({
      data: { ...data, id: edgeId(source, target), source, target },
    })),
  ];
}
