import type { Request } from 'express';

export { type Exchange, rawRoute } from './route.js';

/** A raw route validates nothing, so that a parameter which a mail program added cannot break a link. */
export const paramOf = ({ params }: Request, name: string): string => String(params[name]);

export const queryValueOf = ({ originalUrl }: Request, name: string): string | null =>
  new URLSearchParams(/\?.*/s.exec(originalUrl)?.[0]).get(name);
