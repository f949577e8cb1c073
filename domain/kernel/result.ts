/** Why a request was turned down. Doors map `kind` to a status; `code` is stable, and `message` names the cause. */
export interface Refusal {
  kind: 'invalid' | 'not-found' | 'forbidden' | 'conflict' | 'stale' | 'limited';
  code: string;
  message: string;
  /** The dotted path of the input at fault. */
  field?: string;
  /** The values in `message`, for a door that words the refusal in another language. */
  details?: Record<string, string | number>;
}

export interface Refused {
  ok: false;
  refusal: Refusal;
}

export type Result<Value> = { ok: true; value: Value } | Refused;

export const ok = <Value>(value: Value): Result<Value> => ({ ok: true, value });

export const refuse = (
  kind: Refusal['kind'],
  code: string,
  message: string,
  more: Pick<Refusal, 'field' | 'details'> = {},
): Refused => ({ ok: false, refusal: { kind, code, message, ...more } });

export function firstRefusal<Item>(
  items: readonly Item[],
  check: (item: Item, index: number) => Refused | undefined,
): Refused | undefined {
  for (const [index, item] of items.entries()) {
    const refused = check(item, index);
    if (refused) return refused;
  }
  return undefined;
}
