/** What lies under a scene's genes and over them. Both leave out a gene that is being dragged. */
import type { Drawing, Pen } from "./layer";
import * as look from "./look";
import { captionRows, labelY, type Scene, touches } from "./scene";

const MOST_LIGHT_LINES = 4000;
const MOST_LIGHT_LABELS = 400;

export function ground({ islands, lines }: Scene, dragged?: string): Drawing {
  function paint(pen: Pen) {
    pen.fillStyle = pen.strokeStyle = look.ISLAND;
    pen.lineWidth = look.ISLAND_RIM;
    for (const corners of islands) {
      pen.beginPath();
      for (const { x, y } of corners) pen.lineTo(x, y);
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
    pen.strokeStyle = look.EDGE;
    for (const line of lines) {
      if (touches(line, dragged)) continue;
      pen.lineWidth = line.width;
      pen.globalAlpha = line.opacity;
      pen.beginPath();
      pen.moveTo(line.source.x, line.source.y);
      pen.lineTo(line.target.x, line.target.y);
      pen.stroke();
    }
  }
  return { paint, heavy: lines.length > MOST_LIGHT_LINES };
}

export function labels({ marks, captions }: Scene, selected: string[], dragged?: string): Drawing {
  function paint(pen: Pen) {
    Object.assign(pen, { textAlign: "center", strokeStyle: look.HALO, lineWidth: look.HALO_WIDTH });
    function write(text: string, x: number, y: number) {
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
    pen.font = look.fontOf("italic");
    pen.fillStyle = look.MUTED;
    for (const { text, x, y } of captions.flatMap(captionRows)) write(text, x, y);
    for (const bold of [false, true]) {
      pen.font = look.fontOf(bold ? "bold" : "normal");
      for (const mark of marks) {
        if (mark.bold !== bold || mark.id === dragged) continue;
        pen.fillStyle = mark.ink;
        pen.globalAlpha = mark.faded && !selected.includes(mark.id) ? look.FADED : 1;
        write(mark.label, mark.x, labelY(mark));
      }
    }
  }
  return { paint, heavy: marks.length > MOST_LIGHT_LABELS };
}
