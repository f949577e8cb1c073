export interface ResponseParameters {
  retry_after?: number;
  migrate_to_chat_id?: number;
}

/** An `ok: false` reply. Methods throw it before they change anything. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: ResponseParameters,
  ) {
    super(description);
  }
}

export const badRequest = (reason: string, parameters?: ResponseParameters): Refusal =>
  new Refusal(400, `Bad Request: ${reason}`, parameters);

export const forbidden = (reason: string): Refusal => new Refusal(403, `Forbidden: ${reason}`);

export const unsupported = (feature: string): Refusal => badRequest(`the sandbox does not support ${feature}`);

export const flood = (retryAfter: number): Refusal =>
  new Refusal(429, `Too Many Requests: retry after ${retryAfter}`, { retry_after: retryAfter });
