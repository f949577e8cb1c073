import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';

/** What a layout puts around every mail that is written in Markdown. A part that is null is left out. */
export interface Brand {
  /** Stands in place of the logo, and describes it where pictures are off. */
  name: string | null;
  /** The id of an uploaded picture. */
  logo: string | null;
  /** Of links, buttons and the banner, as `#rrggbb`. */
  color: string;
  /** In Markdown. */
  footer: string | null;
  address: string | null;
}

export interface BrandChanged {
  type: 'BrandChanged';
  changes: Partial<Brand>;
  at: number;
}

export const defaultBrand: Brand = { name: null, logo: null, color: '#1d5fd1', footer: null, address: null };

/** There is one stream. */
export const brand: Aggregate<Brand, BrandChanged> = {
  prefix: 'brand',
  initial: defaultBrand,
  evolve: (state, { changes }) => ({ ...state, ...changes }),
};
export const brandId = 'all';

export function changeBrand(state: Brand, wanted: Partial<Brand>, at: number): Decision<BrandChanged> {
  const changes = differences(state, wanted);
  return Object.keys(changes).length > 0 ? emit({ type: 'BrandChanged', changes, at }) : emit();
}
