import type { Answer } from './types.js';
import { useGet } from './use-load.js';

/** The names of the custom fields: those to offer, and those that the operator has hidden. */
export function useFields(): { shown: string[]; hidden: string[] } {
  const fields = useGet<Answer<'GET /fields'>>('/fields?limit=1000').data?.items ?? [];
  const named = (hidden?: true): string[] => fields.filter((field) => field.hidden === hidden).map(({ name }) => name);
  return { shown: named(), hidden: named(true) };
}
