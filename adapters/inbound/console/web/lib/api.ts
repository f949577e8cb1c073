import { wordRefusal } from './refusals.js';
import type { Problem } from './types.js';
import { say } from './words.js';

/** What a problem document says beyond its words. */
type Particulars = Partial<Pick<Problem, 'code' | 'field' | 'details'>>;

export class ApiError extends Error {
  readonly field?: string;

  constructor(
    message: string,
    /** 0 when no answer came. */
    readonly status = 0,
    readonly particulars: Particulars = {},
  ) {
    super(message);
    this.field = particulars.field;
  }
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError(error instanceof Error ? error.message : String(error));

export const signedOutEvent = 'vestnik:signed-out';

type Query = Record<string, string | number | boolean | null | undefined>;

/** Adds the parameters that have a value. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}

/** A template tag that escapes each value, since ids and names may hold any character. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

export const apiUrl = (route: string): string => `/api/v1${route}`;

/** `crypto.randomUUID` is missing on a page served over plain HTTP. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

interface Options {
  key?: string;
  /** The version of what is being changed, as it was read. */
  version?: string;
  /** Waits with no time limit, as a request that sends a file always does. */
  patient?: boolean;
  onUpload?: (share: number) => void;
}

const timeoutMs = 60_000;

function refusalOf({ status, response }: XMLHttpRequest): ApiError {
  const problem = (response ?? {}) as Partial<Problem>;
  const detail = problem.detail ?? say(`Сервер ответил ${status}`, `The server answered ${status}`);
  return new ApiError(wordRefusal({ ...problem, detail }), status, problem);
}

/** On XMLHttpRequest, because fetch does not report an upload's progress. A Blob goes as it is, the rest as JSON. */
export function request<Answer>(method: string, route: string, body?: unknown, options: Options = {}): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    const isFile = body instanceof Blob;
    call.open(method, route === '/openapi.json' ? route : apiUrl(route));
    call.responseType = 'json';
    call.timeout = isFile || options.patient ? 0 : timeoutMs;
    call.setRequestHeader('X-Requested-With', 'vestnik');
    if (options.key) call.setRequestHeader('Idempotency-Key', options.key);
    if (options.version) call.setRequestHeader('If-Match', `"${options.version}"`);
    if (body !== undefined && !isFile) call.setRequestHeader('Content-Type', 'application/json');
    call.upload.onprogress = ({ loaded, total }) => options.onUpload?.(loaded / total);
    call.onerror = call.ontimeout = () =>
      reject(
        new ApiError(
          say('Vestnik не отвечает. Проверьте соединение.', 'Vestnik does not answer. Check the connection.'),
        ),
      );
    call.onload = () => {
      if (call.status === 401 && route !== '/session') dispatchEvent(new Event(signedOutEvent));
      if (call.status < 300) resolve(call.response as Answer);
      else reject(refusalOf(call));
    };
    call.send(isFile || body === undefined ? body : JSON.stringify(body));
  });
}

export const get = <Answer>(route: string): Promise<Answer> => request('GET', route);

/** Gives undefined where there is no such thing. */
export const find = <Answer>(route: string): Promise<Answer | undefined> =>
  get<Answer>(route).catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  });

export const post = <Answer>(route: string, body?: unknown, key?: string): Promise<Answer> =>
  request('POST', route, body, { key });

/** Changes `version` of something, and is refused if that is no longer the current one. */
export const patch = <Answer>(route: string, body: unknown, { version }: { version: string }): Promise<Answer> =>
  request('PATCH', route, body, { version });
