import assert from 'node:assert/strict';
import { until } from './until.js';

export const apiToken = 'spec-operator-token';

/** Calls the API as the operator. A string body is sent as CSV. */
export function apiAt(url: string) {
  async function api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const csv = typeof body === 'string';
    const root = /^\/(healthz|readyz|metrics|openapi\.json)/.test(path);
    const response = await fetch(`${url}${root ? '' : '/api/v1'}${path}`, {
      method,
      headers: {
        authorization: `Bearer ${apiToken}`,
        ...(body !== undefined && { 'content-type': csv ? 'text/csv' : 'application/json' }),
        ...headers,
      },
      body: csv || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: json ? JSON.parse(text) : text };
  }

  /** The body of an answer that must be a success. */
  async function ok(...request: Parameters<typeof api>) {
    const { status, body } = await api(...request);
    assert.ok(status < 300, `${request[0]} ${request[1]} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  /** Stores a file. Gives the answer's status beside its body, so that a refusal can be examined too. */
  async function upload(bytes: Buffer | string, query = '', headers: Record<string, string> = {}) {
    const response = await fetch(`${url}/api/v1/assets${query}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${apiToken}`, 'content-type': 'application/octet-stream', ...headers },
      body: new Uint8Array(Buffer.from(bytes)),
    });
    return { status: response.status, ...(await response.json()) };
  }

  async function ledger(id: string) {
    const rows = [];
    for (let cursor = ''; ;) {
      const page = await ok('GET', `/broadcasts/${id}/recipients?limit=1000${cursor}`);
      rows.push(...page.items);
      if (!page.nextCursor) return rows;
      cursor = `&cursor=${page.nextCursor}`;
    }
  }

  const reaches = (id: string, status: string, timeoutMs?: number) =>
    until(
      async () => {
        const { body } = await api('GET', `/broadcasts/${id}`);
        return body.status === status && body;
      },
      `broadcast ${id} to be ${status}`,
      timeoutMs,
    );

  return { api, ok, upload, ledger, reaches };
}

export const chatOf = (subscriberId: string) => 10_000 + Number(subscriberId.slice(2));

/** `u-1` to `u-<count>` in the structure of `lead`, with marketing consent. */
export const peopleCsv = (count: number) =>
  [
    'id,name,telegram_id,role,leader_id,funnel_stage,optin_marketing',
    'lead,Leader,9000,leader,,,yes',
    ...Array.from(
      { length: count },
      (_, i) => `u-${i + 1},Person ${i + 1},${10_001 + i},member,lead,${(i % 9) + 1},yes`,
    ),
  ].join('\n');
