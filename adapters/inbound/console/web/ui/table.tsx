import type { ComponentChildren, VNode } from 'preact';

export type Column<Row> = [title: string, cell: (row: Row) => ComponentChildren, kind?: 'number' | 'name' | 'actions'];

/** On a phone each row becomes a block, and `data-title` labels its cells. */
export const Table = <Row,>({
  rows,
  columns,
  keyOf,
}: {
  rows: Row[];
  columns: Column<Row>[];
  keyOf?: (row: Row) => string;
}): VNode => (
  <table class="rows">
    <thead>
      <tr>
        {columns.map(([title, , kind]) => (
          <th key={title} scope="col" class={kind}>
            <span class={kind === 'actions' ? 'unseen' : undefined}>{title}</span>
          </th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row, place) => (
        <tr key={keyOf?.(row) ?? place}>
          {columns.map(([title, cell, kind]) => (
            <td key={title} class={kind} data-title={title}>
              {cell(row)}
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);
