import { search } from "../content/search";

/** Links to the `most` sections of the manual that fit the `query` best, as items of a list. */
export function Found({ query, most, onChoose }: { query: string; most: number; onChoose?(): void }) {
  const found = search(query).slice(0, most);
  if (found.length === 0) return <li class="remark">The manual has nothing on this.</li>;
  return (
    <>
      {found.map(({ heading, context, address }) => (
        <li key={address}>
          <a href={address} onClick={onChoose}>
            {heading.replaceAll("`", "")} <small>{context}</small>
          </a>
        </li>
      ))}
    </>
  );
}
