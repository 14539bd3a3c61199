import { type Axis, Plot } from "./plot";

/** Points of one style: "cloud", "hits", "hubs" or "chosen". */
type Series = { style: string; points: (readonly [x: number, y: number])[] };

type Props = { summary: string; x: Axis; y: Axis; series: Series[] };

/** Each series is one path of round dots, so that tens of thousands of points stay light. */
export function Scatter({ series, ...frame }: Props) {
  return (
    <Plot {...frame} height={210}>
      {(x, y) =>
        series.map(({ style, points }) => {
          const dots = points.map(([a, b]) => `M${x(a)} ${y(b)}h0`);
          return <path key={style} class={`dots ${style}`} d={[...new Set(dots)].join("")} />;
        })
      }
    </Plot>
  );
}
