import type { Response } from 'express';
import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import type { Refusal } from '../../../../domain/kernel/result.js';

export const problemType = 'application/problem+json';

/** RFC 9457, with our own members after the first four. */
export const problemDocument = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string().describe('Stable: for programs to act on'),
  field: z.string().optional().describe('The dotted path of the input at fault'),
  details: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  errors: z.array(z.object({ field: z.string().optional(), detail: z.string() })).optional(),
});

type Members = Pick<z.output<typeof problemDocument>, 'field' | 'details' | 'errors'>;

/** Ends a request with that status. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly members: Members = {},
  ) {
    super(detail);
  }
}

const statuses: Record<Refusal['kind'], number> = {
  invalid: 422,
  'not-found': 404,
  forbidden: 403,
  conflict: 409,
  stale: 412,
  limited: 429,
};

export const problemOf = ({ kind, code, message, field, details }: Refusal): Problem =>
  new Problem(statuses[kind], code, message, { field, details });

export function sendProblem(response: Response, { status, code, message, members }: Problem): void {
  if (status === 503) response.set('Retry-After', '5');
  const document = { type: 'about:blank', title: STATUS_CODES[status], status, detail: message, code, ...members };
  response.status(status).type(problemType).json(document);
}

const maxErrorsShown = 20;
const maxFieldLength = 200;

function explain(issue: z.core.$ZodIssue): { field?: string; detail: string } {
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const field = [...issue.path, ...unknown].map(String).join('.').slice(0, maxFieldLength);
  const cause = unknown.length > 0 ? 'unknown key' : issue.message.replace(/^Invalid \w+: /, '');
  return field === '' ? { detail: `The body: ${cause}` } : { field, detail: `${field}: ${cause}` };
}

/** What is wrong, for a door that has words of its own. */
function ruleOf(issue: z.core.$ZodIssue | undefined): Members['details'] {
  if (issue?.code === 'too_big') return { rule: `max-${issue.origin}`, limit: Number(issue.maximum) };
  if (issue?.code === 'too_small') return { rule: `min-${issue.origin}`, limit: Number(issue.minimum) };
  return undefined;
}

const missingAsRequired: z.core.$ZodErrorMap = ({ code, input }) =>
  code === 'invalid_type' && input === undefined ? 'required' : undefined;

/** Throws a 400 that names the field, or a 422 for an issue that brings its own `params.code`. */
export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const parsed = schema.safeParse(input, { error: missingAsRequired });
  if (parsed.success) return parsed.data;
  // A misspelt key is the likeliest cause of the other issues, so it comes first.
  const { issues } = parsed.error;
  const misspelt = issues.find(({ code }) => code === 'unrecognized_keys');
  const shown = [...new Set([...(misspelt ? [misspelt] : []), ...issues.slice(0, maxErrorsShown - 1)])];
  const errors = shown.map(explain);
  const [first] = shown;
  const { code, details }: Partial<Refusal> = (first?.code === 'custom' && first.params) || {};
  const { field, detail } = errors[0] ?? { detail: 'The request is invalid' };
  if (first && code) throw new Problem(422, code, first.message, { field, details });
  throw new Problem(400, 'invalid-request', detail, { field, details: ruleOf(first), errors });
}
