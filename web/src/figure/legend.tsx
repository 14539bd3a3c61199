import { number, shorten } from "../format";
import type { Point } from "../layout/plane";
import { FONT, GLYPHS, type Glyph, INK, LABEL_SIZE, MUTED, SLOT, textWidth } from "./look";
import { colourAt, sizeAt } from "./scales";
import type { Key } from "./scene";

export const KEY_HEIGHT = 22;
const RAMP_STEPS = 20;
const RAMP_WIDTH = 80;

export function Shape({ shape, size, fill, stroke, strokeWidth, x, y }: Glyph & Point) {
  const r = size / 2;
  const paint = { fill, stroke, "stroke-width": strokeWidth };
  if (shape === "ellipse") return <circle cx={x} cy={y} r={r} {...paint} />;
  const outline = {
    diamond: `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`,
    triangle: `M${x} ${y - r}l${r} ${size}h${-size}z`,
    rectangle: `M${x - r} ${y - r}h${size}v${size}h${-size}z`,
  };
  return <path d={outline[shape]} {...paint} />;
}

export function Icon({ glyph }: { glyph: Glyph }) {
  return (
    <svg class="icon" viewBox="-10 -10 20 20" aria-hidden="true">
      <Shape {...glyph} x={0} y={0} />
    </svg>
  );
}

/** One entry of the legend, drawn from the origin, and its width. */
export function drawKey(key: Key) {
  const y = KEY_HEIGHT / 2;
  const label = shorten(key.label, 70);
  const text = (x: number, words: string) => (
    <text x={x} y={y + 4} font-family={FONT} font-size={LABEL_SIZE} fill={INK}>
      {words}
    </text>
  );
  if ("glyph" in key) {
    const picture = [
      <Shape key="shape" {...key.glyph} x={SLOT / 2} y={y} />,
      text(SLOT + 4, label),
    ];
    return { picture, width: SLOT + 4 + textWidth(label) };
  }
  const [before, after] = [`${label}: ${number(key.span.low)}`, number(key.span.high)];
  const left = textWidth(before) + 6;
  const step = RAMP_WIDTH / RAMP_STEPS;
  const ramp = key.size
    ? [0, 1 / 3, 2 / 3, 1].map((place) => (
        <Shape
          key={place}
          {...{ ...GLYPHS.hit, fill: "#ffffff", stroke: MUTED, size: sizeAt(place) }}
          x={left + 4 + place * (RAMP_WIDTH - 14)}
          y={y}
        />
      ))
    : Array.from({ length: RAMP_STEPS }, (_, i) => (
        <rect
          key={i}
          x={left + i * step}
          y={y - 5}
          width={RAMP_WIDTH - i * step}
          height={10}
          fill={colourAt(key.span, i / (RAMP_STEPS - 1))}
        />
      ));
  const right = left + RAMP_WIDTH + 6;
  return { picture: [text(0, before), ramp, text(right, after)], width: right + textWidth(after) };
}

export function Legend({ keys }: { keys: Key[] }) {
  return (
    <ul class="legend" aria-label="Legend">
      {keys.map((key) => {
        const { picture, width } = drawKey(key);
        const range =
          "span" in key ? `, from ${number(key.span.low)} to ${number(key.span.high)}` : "";
        return (
          <li key={key.label + range}>
            <svg
              role="img"
              aria-label={key.label + range}
              width={width}
              viewBox={`0 0 ${width} ${KEY_HEIGHT}`}
            >
              {picture}
            </svg>
          </li>
        );
      })}
    </ul>
  );
}
