import type { Connection } from './connection.js';
import { type Cell, column, type Fields, type Layout, marks, type Side, toCell } from './layout.js';

/** Keeps a multi-valued index in step with the rows. */
export interface SideWriter {
  /** Call it once the stored row with this key is `after`. */
  write: (key: number, before?: Fields, after?: Fields) => void;
  /** Call it last, in the transaction that stores the rows. */
  finish: () => void;
}

/** SQLite reads it as minus infinity, which is `absent`. */
const absentSql = '-9e999';

export function sideWriter({ sql }: Connection, { stored }: Layout, side: Side): SideWriter {
  const columns = [...[side.field, ...side.rest].map(column), 'key'];
  const remove = sql(`DELETE FROM ${side.table} WHERE (${columns.join()}) = (${marks(columns)})`);
  // Binding values costs more than storing them, so SQLite copies all but the element from the stored row.
  const copied = [...side.rest.map((field) => `ifnull(main.${column(field)}, ${absentSql})`), 'main.key'];
  // A row may list an element twice.
  const insert = sql(
    `INSERT OR IGNORE INTO ${side.table} SELECT element.value, ${copied.join()}
     FROM json_each(?) added CROSS JOIN ${stored} main ON main.key = added.key + 0, json_each(added.value) element`,
  );
  /** The elements that are still to be entered, by their row's key. */
  const added = new Map<number, Cell[]>();

  /** The row's elements, but for those that `staying` has too. */
  function elementsOf(fields: Fields | undefined, staying?: Fields): Cell[] {
    const elements = fields?.[side.field];
    if (!Array.isArray(elements)) return [];
    const kept = staying && new Set(elementsOf(staying));
    return elements.map(toCell).filter((element) => !kept?.has(element));
  }

  return {
    write(key, before, after) {
      const inPlace = before && after && side.rest.every((field) => before[field] === after[field]);
      for (const element of elementsOf(before, inPlace ? after : undefined)) {
        remove.run(element, ...side.rest.map((field) => toCell(before?.[field])), key);
      }
      // A row that is written twice in one batch has no entries yet for what it gained the first time.
      const isAgain = added.delete(key);
      const fresh = elementsOf(after, inPlace && !isAgain ? before : undefined);
      if (fresh.length > 0) added.set(key, fresh);
    },
    finish() {
      if (added.size > 0) insert.run(JSON.stringify(Object.fromEntries(added)));
    },
  };
}
