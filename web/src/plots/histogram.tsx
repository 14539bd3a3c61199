import type { Histogram } from "../api/replies";
import { number, whole } from "../format";
import { axisOver, Plot } from "./plot";

/** A gene's score for random lists, with the score for the user's own. */
export function NullPlot({ draws, observed, scale, edges, counts }: Histogram) {
  return (
    <Plot
      summary={`Histogram of the score for ${whole(draws)} random lists. Yours is ${number(observed)}.`}
      x={axisOver(scale === "log" ? "Score (log scale)" : "Score", edges, scale === "log")}
      y={axisOver("Random lists", [0, ...counts])}
      height={150}
    >
      {(x, y) => {
        const bar = (count: number, i: number) =>
          `M${x(edges[i] ?? 0)} ${y(0)}V${Math.min(y(count), y(0) - Math.sign(count))}H${x(edges[i + 1] ?? 0)}V${y(0)}`;
        const onRight = x(observed) > (x(-Infinity) + x(Infinity)) / 2;
        return (
          <>
            <path class="bars" d={counts.map(bar).join("")} />
            <path class="rule" d={`M${x(observed)} ${y(0)}V${y(Infinity) - 4}`} />
            <text class="name" x={x(observed)} y={10} text-anchor={onRight ? "end" : "start"}>
              {x(observed) > 90 && "Your list"}
            </text>
          </>
        );
      }}
    </Plot>
  );
}
