import type { Change, View } from "../state";

type Row = { node: string };

/** Links a table of genes to the figure's selection, both ways. */
export const geneChoice = ({ selected }: View, change: Change<View>) => ({
  isChosen: ({ node }: Row) => selected.length === 1 && selected[0] === node,
  onChoose: ({ node }: Row) => change({ selected: [node] }),
});
