import { render } from "preact";
import { useEffect, useState } from "preact/hooks";

type Network = { name: string; title: string | null };
type Reply = { detail?: string; results?: { node: string; z: number; q: number }[] };

function App() {
  const [networks, setNetworks] = useState<Network[]>([]);
  const [reply, setReply] = useState<Reply>({});
  useEffect(() => {
    fetch("v1/networks").then(async (response) => setNetworks((await response.json()).networks));
  }, []);
  async function run(form: HTMLFormElement) {
    const fields = new FormData(form);
    const response = await fetch(`v1/networks/${fields.get("network")}/query`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ seeds: fields.get("seeds") }),
    });
    setReply(await response.json());
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run(event.currentTarget);
      }}
    >
      <h1>Seedwalk</h1>
      <select name="network" aria-label="Network">
        {networks.map(({ name, title }) => (
          <option key={name} value={name}>
            {title ?? name}
          </option>
        ))}
      </select>
      <textarea name="seeds" aria-label="Your genes" />
      <button type="submit">Find nearby genes</button>
      <p role="alert">{reply.detail}</p>
      <ol>
        {reply.results?.map(({ node, z, q }) => (
          <li key={node}>{`${node}: z = ${z}, q = ${q}`}</li>
        ))}
      </ol>
    </form>
  );
}

render(<App />, document.getElementById("app") as HTMLElement);
