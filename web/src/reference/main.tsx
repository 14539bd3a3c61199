/** The page that shows /openapi.json. */
import { render } from "preact";
import { useRemote } from "../api/client";
import { Await } from "../controls";
import { Header } from "../header";

type Schema = {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  allOf?: Schema[];
  oneOf?: Schema[];
  anyOf?: Schema[];
};
type Content = { description?: string; content?: Record<string, { schema?: Schema }> };
type Parameter = { name: string; required?: boolean; description?: string; schema?: Schema };
type Operation = {
  summary?: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Content;
  responses: Record<string, Content>;
};
type Path = { get?: Operation; post?: Operation; parameters?: Parameter[] };
type Description = {
  info: { title: string; version: string; description?: string };
  paths: Record<string, Path>;
};

/** `part` with every $ref replaced by what it points to in `root`. */
function resolved(part: unknown, root: unknown): unknown {
  if (Array.isArray(part)) return part.map((item) => resolved(item, root));
  if (typeof part !== "object" || part === null) return part;
  const { $ref, ...own } = part as { $ref?: string };
  const steps = $ref?.split("/").slice(1);
  const target = steps?.reduce((at, step) => (at as Record<string, unknown>)[step], root);
  const members = Object.entries(own).map(([name, value]) => [name, resolved(value, root)]);
  return { ...(resolved(target, root) as object), ...Object.fromEntries(members) };
}

const choicesOf = (schema: Schema) => schema.oneOf ?? schema.anyOf;

function kindOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(String).join(" | ");
  if (schema.items) return `array of ${kindOf(schema.items)}`;
  const kinds = choicesOf(schema)?.map(kindOf) ?? [schema.type ?? "object"].flat();
  return [...new Set(kinds)].join(" or ");
}

function membersOf(schema: Schema = {}): Parameter[] {
  const parts = [schema.items ?? [], schema.allOf ?? [], choicesOf(schema) ?? []].flat();
  const own = Object.entries(schema.properties ?? {}).map(([name, member]) => ({
    name,
    schema: member,
    required: schema.required?.includes(name),
  }));
  const all = [...parts.flatMap((part) => membersOf(part)), ...own];
  return [...new Map(all.map((member) => [member.name, member])).values()];
}

function Members({ of, request }: { of: Parameter[]; request?: boolean }) {
  return (
    <dl class="members">
      {of.map(({ name, schema = {}, description, required }) => {
        const inner = membersOf(schema);
        const terms = [
          kindOf(schema),
          schema.minimum !== undefined && `from ${schema.minimum}`,
          schema.maximum !== undefined && `up to ${schema.maximum}`,
          schema.default !== undefined && `default ${schema.default}`,
          request && required && "required",
        ];
        return (
          <div key={name}>
            <dt>
              <code>{name}</code>
            </dt>
            <dd>
              {description ?? schema.description}
              <small>{terms.filter(Boolean).join("; ")}</small>
              {inner.length > 0 && (
                <details>
                  <summary>Members of {name}</summary>
                  <Members of={inner} />
                </details>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Route({ path, get, post, parameters = [] }: Path & { path: string }) {
  const operation = post ?? get;
  if (!operation) return null;
  const json = ({ content }: Content = {}) =>
    membersOf((content?.["application/json"] ?? Object.values(content ?? {})[0])?.schema);
  const fields = [...parameters, ...(operation.parameters ?? []), ...json(operation.requestBody)];
  return (
    <details class="operation card">
      <summary>
        <b>{[get && "GET", post && "POST"].filter(Boolean).join(", ")}</b> <code>{path}</code>{" "}
        <small>{operation.summary}</small>
      </summary>
      {operation.description && <p>{operation.description}</p>}
      {fields.length > 0 && <h3>Request</h3>}
      {fields.length > 0 && (
        <Members request of={[...new Map(fields.map((one) => [one.name, one])).values()]} />
      )}
      {Object.entries(operation.responses).map(([status, response]) => (
        <section key={status}>
          <h3>
            {status === "default" ? "Otherwise" : `Status ${status}`}{" "}
            <small>{Object.keys(response.content ?? {}).join(", ")}</small>
          </h3>
          <p>{response.description}</p>
          <Members of={json(response)} />
        </section>
      ))}
    </details>
  );
}

function Reference() {
  const document = useRemote<Description>("openapi.json");
  return (
    <>
      <Header />
      <main class="reference">
        <Await of={document} doing="Loading the description">
          {(root) => (
            <>
              <h2>
                The HTTP API <small>{root.info.version}</small>
              </h2>
              <p>{root.info.description}</p>
              <p>
                Programs can read this page as <a href="openapi.json">openapi.json</a>.
              </p>
              {Object.entries(root.paths).map(([path, item]) => (
                <Route key={path} path={path} {...(resolved(item, root) as Path)} />
              ))}
            </>
          )}
        </Await>
      </main>
    </>
  );
}

render(<Reference />, document.getElementById("app") as HTMLElement);
