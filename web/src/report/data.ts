/** What `seedwalk topology classify` and `seedwalk topology map` put in their pages. */

type Common = {
  version: string;
  of: "node" | "pair";
  notes: string[];
  settings: Record<string, string | number | boolean>;
};

export type Choice = {
  feature: string;
  measure: string;
  layers: string | null;
  scale: string | null;
  direction: "higher" | "lower";
  times: number;
  mean_step: number;
  weight: number;
};

type Run = { task: string; features: string };

export type Auc = Run & {
  auc: number | null;
  sd: number | null;
  class_a: string | null;
  class_b: string | null;
  size_a: number | null;
  size_b: number | null;
};

export type Step = Run & { step: number; inner_auc: number; auc: number };

export type Classification = Common & {
  kind: "classify";
  auc: Auc[];
  selected: (Run & Choice)[];
  curves: Step[];
};

export type Enrichment = {
  cluster: number;
  size: number;
  class: string;
  members: number;
  log_odds: number;
  corrected_p: number;
  enriched: boolean;
};

export type Atlas = Common & {
  kind: "map";
  enrichment: Enrichment[];
  signatures: (Choice & { cluster: number })[];
  nodes: string[];
  classes: string[];
  /** FIELDS numbers for each point, in the order of Field. */
  points: number[];
};

/** x and y run from 0 to RANGE. A class is counted from 1, and 0 is none. */
export const Field = { x: 0, y: 1, cluster: 2, class: 3, nodeA: 4, nodeB: 5 } as const;
export const FIELDS = 6;
export const RANGE = 100_000;

const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7a5bbd"];

/** Colours that people with any common colour vision tell apart, and after them evenly spread hues. */
export const colourOf = (place: number) =>
  PALETTE[place] ?? `hsl(${(place * 137.5) % 360}, 60%, ${place % 2 ? 35 : 55}%)`;

export const words = (name: string) => name.replaceAll("_", " ");
