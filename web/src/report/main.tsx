/** The page that `seedwalk topology` writes with --report. It loads nothing. */
import { render } from "preact";
import { number, sentence } from "../format";
import { AtlasReport } from "./atlas";
import { ClassificationReport } from "./classification";
import { type Atlas, type Classification, words } from "./data";

const report: Atlas | Classification = JSON.parse(
  document.getElementById("report")?.textContent ?? "",
);
const title = `${report.kind === "map" ? "Map" : "Classes"} of ${report.of}s by their topology`;
const settings = Object.entries(report.settings).map(
  ([name, value]) => `${words(name)} ${name === "linkage" ? number(Number(value)) : value}`,
);
document.title = title;

render(
  <main class="report">
    <h1>{title}</h1>
    {report.kind === "map" ? <AtlasReport {...report} /> : <ClassificationReport {...report} />}
    <footer>
      {report.notes.map((note) => (
        <p key={note}>{sentence(note)}</p>
      ))}
      <p>
        Seedwalk {report.version}, with {settings.join(", ")}.
      </p>
    </footer>
  </main>,
  document.body.appendChild(document.createElement("div")),
);
