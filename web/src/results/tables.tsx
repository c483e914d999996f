import { useState } from "preact/hooks";
import type { Table } from "../engine/protocol";
import { counted } from "../parts/text";

/** So many rows come at a time. */
const ROWS = 200;
/** On a narrow screen, a table scrolls before it squeezes a longer text. */
const LONG_CELL = 26;

export function Tables({ tables }: { tables: readonly Table[] }) {
  return (
    <>
      {tables.map((table, index) => (
        <OneTable key={index} table={table} />
      ))}
    </>
  );
}

function OneTable({ table: { title, columns, rows } }: { table: Table }) {
  const [shown, setShown] = useState(ROWS);
  const alignment = (column: number) => (columns[column]?.isNumeric ? "numeric" : undefined);
  return (
    <div class="table">
      {title && <p class="table-title">{title}</p>}
      {rows.length > 0 && (
        <div class="table-frame" tabIndex={0}>
          <table aria-label={title ?? undefined}>
            <thead>
              <tr>
                {columns.map(({ name }, column) => (
                  <th key={column} class={alignment(column)}>
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, shown).map((cells, row) => (
                <tr key={row}>
                  {cells.map((cell, column) => (
                    <td key={column} class={alignment(column) ?? (cell.length > LONG_CELL ? "long" : undefined)}>
                      {cell}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {rows.length > shown && (
        <button type="button" class="link" onClick={() => setShown(5 * shown)}>
          {counted(rows.length - shown, "more row")}
        </button>
      )}
    </div>
  );
}
