import type { Maybe, Spread } from "../api/replies";
import { axisOver, Plot, type Scale } from "./plot";

type Props = {
  label: string;
  curve: { beta: number; value: Maybe }[];
  spread: Spread[];
  /** The scale that is marked. */
  beta?: number;
};

type Points = (readonly [number, Maybe])[];

const through = (points: Points, x: Scale, y: Scale) =>
  points
    .filter((point): point is [number, number] => point[1] !== null)
    .map(([beta, value], i) => `${i ? "L" : "M"}${x(beta)} ${y(value)}`)
    .join("");

/** A measure over the scales, on bands that hold half and nine tenths of the network. */
export function ProfilePlot({ label, curve, spread, beta }: Props) {
  const own: Points = curve.map((point) => [point.beta, point.value]);
  const quantile = (name: Exclude<keyof Spread, "of" | "measure">): Points =>
    spread.map((row) => [row.beta, row[name]]);
  const band = (low: Points, high: Points) => [...low, ...high.reverse()];
  const wide = band(quantile("q05"), quantile("q95"));
  const y = axisOver(
    label,
    [...own, ...wide].flatMap(([, value]) => value ?? []),
  );

  return (
    <Plot
      summary={`${label} over the scales, against the network's spread`}
      x={axisOver(
        "Scale β (log)",
        own.map(([at]) => at),
        true,
      )}
      y={y}
      width={230}
      height={160}
    >
      {(toX, toY) => (
        <>
          <path class="band" d={through(wide, toX, toY)} />
          <path class="band" d={through(band(quantile("q25"), quantile("q75")), toX, toY)} />
          <path class="median" d={through(quantile("median"), toX, toY)} />
          {beta && <path class="axis" d={`M${toX(beta)} ${toY(-Infinity)}V${toY(Infinity)}`} />}
          <path class="curve" d={through(own, toX, toY)} />
        </>
      )}
    </Plot>
  );
}
