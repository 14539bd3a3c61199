import { useAnalysis } from "../api/client";

/** The files of examples/seeds, which bundle.mjs fills in. */
declare const EXAMPLE_FILES: { file: string; text: string }[];

const EXAMPLES = EXAMPLE_FILES.map(({ file, text }) => ({
  name: /^# (.*?)(:| with |$)/m.exec(text)?.[1] ?? file,
  fields: { seeds: text },
}));
const LEAST_SHARE_FOUND = 0.8;

type Props = { network: string; onPick: (text: string) => void };

function Example({ network, onPick, name, fields }: Props & (typeof EXAMPLES)[number]) {
  const { data, loading } = useAnalysis("parse", { network, fields });
  if (loading || !data || data.summary.seeds_used < LEAST_SHARE_FOUND * data.seeds.length)
    return null;
  return (
    <button type="button" title={fields.seeds.split("\n")[0]} onClick={() => onPick(fields.seeds)}>
      {name}
    </button>
  );
}

/** The examples whose genes the network has. The style sheet hides the row if there is none. */
export function Examples(props: Props) {
  return (
    <p class="examples">
      <span>Or try a made-up example</span>
      {EXAMPLES.map((example) => (
        <Example key={example.name} {...example} {...props} />
      ))}
    </p>
  );
}
