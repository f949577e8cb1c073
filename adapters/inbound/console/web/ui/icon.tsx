import type { VNode } from 'preact';

/** `path` is a line drawing in a box of 24 by 24. */
export const Icon = ({ path }: { path: string }): VNode => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);
