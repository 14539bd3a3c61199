import type { ComponentChildren } from "preact";

export function Header({ children }: { children?: ComponentChildren }) {
  return (
    <header>
      <h1>
        <a href="./">
          <img src="icon.svg" alt="" width={26} height={26} />
          Seedwalk
        </a>
      </h1>
      <p>{children}</p>
      <a href="api">API</a>
    </header>
  );
}
