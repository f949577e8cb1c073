import type { z } from 'zod';
import { decodeMultipart, isMultipart } from './multipart.js';
import { badRequest, unsupported } from './refusal.js';
import type { Payload } from './types.js';

const structured =
  /^(reply_markup|(caption_)?entities|media|options|allowed_updates|commands|scope|message_ids|link_preview_options|reply_parameters)$/;
const integer = /^(chat_id|user_id|message_id|message_thread_id|offset|limit|timeout|cache_time|max_connections)$/;
const flag = /^(allows?_|is_|disable_|drop_|has_|protect_|show_|supports_)/;

/** Merges the query string and the body. Like Telegram, it takes any parameter as a string too. */
export function decodePayload(query: string, contentType: string, body: Buffer): Payload {
  const payload: Payload = {
    ...(query === '' ? {} : Object.fromEntries(new URLSearchParams(query))),
    ...(isMultipart(contentType) ? decodeMultipart(contentType, body) : decodeBody(contentType, body.toString())),
  };
  for (const [name, value] of Object.entries(payload)) {
    if (typeof value === 'string') payload[name] = decodeField(name, value);
  }
  return payload;
}

function decodeBody(contentType: string, body: string): object {
  if (body === '') return {};
  if (contentType.startsWith('application/x-www-form-urlencoded')) return Object.fromEntries(new URLSearchParams(body));
  if (!contentType.startsWith('application/json')) throw unsupported('bodies other than JSON and forms');
  const parsed = parseJson(body, 'request');
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) throw badRequest('JSON object expected');
  return parsed;
}

function decodeField(name: string, value: string): unknown {
  if (structured.test(name)) return parseJson(value, name);
  if (integer.test(name) && /^-?\d+$/.test(value)) return Number(value);
  if (flag.test(name)) return /^(true|yes|1)$/i.test(value);
  return value;
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw badRequest(`can't parse ${name} JSON object`);
  }
}

/** Checks the shape of a request, refusing with the name of the first bad field. */
export function parse<T>(schema: z.ZodType<T>, payload: unknown): T {
  const result = schema.safeParse(payload);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw badRequest(`can't parse field "${issue?.path.join('.') ?? ''}": ${issue?.message ?? 'invalid value'}`);
}
