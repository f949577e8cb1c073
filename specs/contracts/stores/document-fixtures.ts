import fc from 'fast-check';
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { DocumentStore } from '../../../application/ports/document-store.js';
import type { Collection, Condition, Row, Scalar } from '../../../projections/kernel/collection.js';
import { sortable } from '../../../projections/kernel/page.js';

export type Thing = Row & Record<string, unknown>;

export const things: Collection<Thing> = {
  name: 'things',
  fields: {
    order: 'string',
    rank: 'number',
    kind: 'string',
    size: 'number',
    on: 'boolean',
    tags: 'strings',
    terms: 'strings',
    loose: 'strings',
  },
  indexes: [
    ['order', 'on', 'size'],
    ['kind', 'rank'],
    ['tags', 'order', 'size', 'kind'],
    ['tags', 'rank'],
    ['terms', 'order', 'on'],
  ],
  totals: [
    ['tags', 'on', 'loose'],
    ['kind', 'on', 'loose'],
  ],
  ranges: ['size'],
  countedElements: { field: 'terms', from: '9', by: ['tags', 'loose', 'kind', 'on', 'size'] },
};

/** Uses every means by which a store may save room. */
export const parcels: Collection<Thing> = {
  name: 'parcels',
  fields: { van: 'string', order: 'string', kind: 'string', size: 'number' },
  indexes: [
    ['van', 'order', 'size'],
    ['kind', 'order'],
  ],
  owner: 'van',
  sparse: ['kind', 'size'],
  packing: {
    given: ['id', 'van', 'order'],
    pack: ({ kind, size }) => [kind, size],
    unpack: ([kind, size]: unknown[], [id, van, order]) => ({ id, van, order, kind, size }),
  },
};

export const newCheckpoint = () => ({ source: 'specs', epoch: randomUUID(), position: '' });

/** Writes the rows as a projector would: under the next position. */
export async function put<R extends Row>(store: DocumentStore, collection: Collection<R>, rows: R[]) {
  const from = await store.checkpoint();
  assert.ok(from);
  const to = sortable(Number(from.position) + 1);
  assert.ok(await store.write({ from, to, puts: rows.map((row) => ({ collection, row, version: to })) }));
}

// Few values, so that filters often match.
const text = fc.constantFrom('', 'a', 'A', 'a\u0000b', '$a', '10', '9', 'я', '👋');
const number = fc.constantFrom(-1, 0, 0.5, 1, 9, 10, 1_800_000_000_000);
const optional = <T>(value: fc.Arbitrary<T>) => fc.option(value, { freq: 6 });
const texts = optional(fc.array(text, { maxLength: 5, size: 'max' }));

export const anyFields = fc.record(
  { kind: optional(text), size: optional(number), on: optional(fc.boolean()), tags: texts, terms: texts, loose: texts },
  { requiredKeys: ['tags'], noNullPrototype: true },
);

function conditionOn(field: string, value: fc.Arbitrary<Scalar>): fc.Arbitrary<Condition> {
  const list = fc.oneof(fc.array(value, { maxLength: 3 }), fc.array(value, { minLength: 17, maxLength: 18 }));
  const bound = fc.oneof(fc.constant(undefined), value);
  return fc
    .oneof(
      fc.record({ eq: value }),
      fc.record({ in: list }),
      fc.record({ notIn: list }),
      fc.record({ gt: bound, lte: bound }),
      fc.record({ gte: bound, lt: bound }),
    )
    .map((test) => ({ field, ...test }));
}

const plainCondition = fc.oneof(
  ...['kind', 'tags', 'tags', 'terms', 'loose'].map((field) => conditionOn(field, text)),
  conditionOn('size', number),
  conditionOn('on', fc.boolean()),
  conditionOn('id', fc.nat(40).map(String)),
);

export const anyParcel = fc.record({ kind: optional(text), size: optional(number) }, { noNullPrototype: true });

export const anyParcelCondition = fc.oneof(
  conditionOn('van', fc.constantFrom('a', 'b', 'c', 'd')),
  conditionOn('id', fc.constantFrom('a/0/x', 'b/', 'b/1/x', 'c/5/x')),
  conditionOn('kind', text),
  conditionOn('size', number),
);

const alternativesOf = <T>(part: fc.Arbitrary<T>) =>
  fc.record({ anyOf: fc.array(fc.array(part, { maxLength: 2 }), { maxLength: 3 }) });

export const anyCondition = fc.oneof(
  { arbitrary: plainCondition, weight: 5 },
  alternativesOf(fc.oneof({ arbitrary: plainCondition, weight: 5 }, alternativesOf(plainCondition))),
);
