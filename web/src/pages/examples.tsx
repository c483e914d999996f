import { EXAMPLES, type Example } from "../content/examples";
import { Coloured, Prose } from "../parts/text";

export function ExamplesPage() {
  const cards = (group: Example["group"]) => (
    <ul class="cards">
      {EXAMPLES.filter((example) => example.group === group).map(({ name, summary, sheet }) => (
        <li key={name}>
          <a href={`#/example/${name}`}>
            <h3>{sheet.title}</h3>
            {group === "script" ? (
              <p>
                <Prose text={summary} />
              </p>
            ) : name.endsWith(".c") ? (
              <pre>
                <Coloured text={summary} language="c" />
              </pre>
            ) : (
              <p>
                {name.endsWith(".jscop") ? "A SCoP that LLVM Polly has exported." : "SCoPs as LLVM Polly prints them."}
              </p>
            )}
          </a>
        </li>
      ))}
    </ul>
  );
  return (
    <main class="page">
      <div class="gallery">
        <h1>Examples</h1>
        <p class="lead">
          Each opens as a worksheet, and an edit makes it yours. If sets are new to you, start with{" "}
          <a href="#/tour/1">the tour</a>.
        </p>
        <h2>Scripts</h2>
        {cards("script")}
        <h2>Loops in C, and from Polly</h2>
        {cards("kernel")}
      </div>
    </main>
  );
}
