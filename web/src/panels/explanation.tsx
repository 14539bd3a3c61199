import type { Gene, Parameters, Replies } from "../api/replies";
import { Await, Facts } from "../controls";
import { criterion } from "../figure/scene";
import { count, percent, whole } from "../format";
import { NullPlot } from "../plots/histogram";
import type { PanelProps } from "./side";

const SHARES_SHOWN = 5;

function verdict({ seed, significant, z }: Gene, parameters: Parameters): string {
  const [start, them] = seed ? ["One of your genes. ", "the others"] : ["", "your genes"];
  if (parameters.null === "none") return `${start}Its closeness to ${them} was not tested.`;
  if (z === null) return `${start}Its score is the same for every random list, so it has no test.`;
  const call = significant ? "Significantly close" : "Not significantly close";
  return `${start}${call} to ${them} at ${criterion(parameters)}.`;
}

type Props = { reply: Replies["explain"]; choose: (gene: string) => void };

function Shares({ reply: { contributions, paths, node }, choose }: Props) {
  const main = contributions.filter(({ share }) => share > 0).slice(0, SHARES_SHOWN);
  const rest = 1 - main.reduce((sum, { share }) => sum + share, 0);
  const gene = (name: string) => (
    <button type="button" class="plain" key={name} onClick={() => choose(name)}>
      {name}
    </button>
  );
  function way(seed: string) {
    const found = paths.find((entry) => entry.seed === seed);
    const between = found?.paths[0]?.slice(1, -1);
    if (seed === node.node) return "itself";
    if (!found || !between) return "";
    if (between.length === 0) return "a neighbour";
    const others = found.count > 1 ? ` (1 of ${whole(found.count)} shortest paths)` : "";
    return ["via ", between.map((name, i) => [i > 0 && " – ", gene(name)]), others];
  }
  if (main.length === 0) return <p>None of your genes reaches it.</p>;
  return (
    <ul class="shares">
      {main.map(({ seed, share, contribution }) => (
        <li key={seed}>
          {gene(seed)}
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            <rect width={share} height={1} />
          </svg>
          <span>{percent(Math.sign(contribution) * share, 2)}</span>
          <small>{way(seed)}</small>
        </li>
      ))}
      {rest > 0.005 && (
        <li>
          <small>The rest</small>
          <span />
          <span>{percent(rest, 2)}</span>
        </li>
      )}
    </ul>
  );
}

export function Explanation({ result, change }: PanelProps) {
  const { explanation, state } = result;
  const stale = explanation.data?.node.node !== state.view.selected[0] && explanation.loading;
  return (
    <Await of={stale ? { ...explanation, data: undefined } : explanation} doing="Explaining">
      {(reply) => {
        const { description, degree, score, expected, z, p, q } = reply.node;
        const test = { Expected: expected, z, p, q };
        return (
          <>
            {description && <small>{description}</small>}
            <p>
              {verdict(reply.node, reply.parameters)} It has {count(degree, "neighbour")}.
            </p>
            <Facts facts={{ Score: score, ...(expected !== null && test) }} />
            <h4>Where its score comes from</h4>
            <Shares reply={reply} choose={(gene) => change({ selected: [gene] })} />
            {reply.null && (
              <>
                <h4>Its score for {whole(reply.null.draws)} random lists</h4>
                <NullPlot {...reply.null} />
              </>
            )}
          </>
        );
      }}
    </Await>
  );
}
