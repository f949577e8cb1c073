import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Route } from './route.js';

export interface Exchange {
  request: Request;
  response: Response;
  actor: unknown;
}

type Description = Pick<
  Route,
  'method' | 'path' | 'root' | 'summary' | 'authentication' | 'params' | 'upload' | 'idempotent' | 'status'
> &
  ({ produces: string } | { answer: z.ZodType });

/**
 * A route for mail programs and browsers, which add parameters and send bodies of their own choosing, and need redirects,
 * pages and images. Only authentication is done for it; the rest of its description is for the OpenAPI document.
 */
export const rawRoute = (definition: Description & { serve: (exchange: Exchange) => Promise<void> }): Route =>
  definition as unknown as Route;

export const paramOf = ({ params }: Request, name: string): string => String(params[name]);

export const queryValueOf = ({ originalUrl }: Request, name: string): string | null =>
  new URLSearchParams(/\?.*/s.exec(originalUrl)?.[0]).get(name);
