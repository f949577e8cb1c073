import { z } from 'zod';
import { holdersOf } from '../../../../domain/access/may.js';
import { maxJsonBytes, maxJsonDepth } from './body.js';
import { problemDocument, problemType } from './problem.js';
import { type Authentication, fullPath, type Route } from './route.js';
import { maxPageSize } from './schemas.js';
import { maxIdempotencyKeyLength } from './serve-route.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const components = '#/components/schemas/';

/** Answers may gain keys, and a generated client should not break when they do. */
const asAnswer = {
  override({ jsonSchema: part }: { jsonSchema: JsonSchema }): void {
    if (part.additionalProperties === false) delete part.additionalProperties;
  },
};

/** A schema that was given an `id` is described once, among the components, and only referred to here. */
function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, $defs, ...described } = z.toJSONSchema(schema, { io, ...(io === 'output' && asAnswer) });
  return JSON.parse(JSON.stringify(described).replaceAll('"#/$defs/', `"${components}`)) as JsonSchema;
}

const namedSchemas = (): Record<string, JsonSchema> =>
  Object.fromEntries(
    Object.entries(z.toJSONSchema(z.globalRegistry, { ...asAnswer, uri: (id) => components + id }).schemas).map(
      ([name, { $schema, $id, id, ...described }]) => [name, described],
    ),
  );

function parameters(place: 'path' | 'query', object: z.ZodType | undefined): object[] {
  const { properties = {}, required = [] } = object ? jsonSchema(object, 'input') : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

const idempotencyKey = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A repeat with the same key and body gives the first result; another body is refused',
  schema: { type: 'string', minLength: 1, maxLength: maxIdempotencyKeyLength },
};

const ifMatch = {
  name: 'If-Match',
  in: 'header',
  description: 'The ETag of what was read. If that has changed since, the answer is 412 and nothing is done',
  schema: { type: 'string' },
};

const eTag = { ETag: { description: "The answer's version, in quotes", schema: { type: 'string' } } };

const isVersioned = (route: Route): boolean =>
  'answer' in route && route.answer instanceof z.ZodObject && 'version' in route.answer.shape;

function requestBody({ body, upload }: Route): object | undefined {
  if (upload) {
    const schema = { type: upload.type === 'application/json' ? 'object' : 'string' };
    const content = Object.fromEntries([upload.type, ...(upload.otherTypes ?? [])].map((type) => [type, { schema }]));
    return { required: true, description: `At most ${upload.maxBytes} bytes`, content };
  }
  if (!body) return undefined;
  return {
    required: !body.safeParse({}).success,
    content: { 'application/json': { schema: jsonSchema(body, 'input') } },
  };
}

const operationId = ({ method, path }: Route): string =>
  method.toLowerCase() + path.replaceAll('{', 'by-').replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());

const html = { 'text/html': { schema: { type: 'string' } } };

function operation(route: Route, { schemes }: Authentication<unknown>): object {
  const content =
    'produces' in route
      ? { [route.produces]: { schema: { type: 'string' } } }
      : { 'application/json': { schema: jsonSchema(route.answer, 'output') } };
  return {
    operationId: operationId(route),
    summary: route.summary,
    tags: [route.root ? 'service' : route.path.split('/')[1]],
    security: Object.keys(schemes).map((name) => ({ [name]: [] })),
    'x-right': route.right && { action: route.right, ...holdersOf(route.right) },
    parameters: [
      ...parameters('path', route.params),
      ...parameters('query', route.query),
      ...(route.idempotent ? [idempotencyKey] : []),
      ...(route.conditional ? [ifMatch] : []),
    ],
    requestBody: requestBody(route),
    responses: {
      [route.status ?? 200]: { description: 'Success', headers: isVersioned(route) ? eTag : undefined, content },
      ...Object.fromEntries(
        Object.entries(route.pages ?? {}).map(([status, description]) => [status, { description, content: html }]),
      ),
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

/** Made from the schemas that validate requests and type the answers. */
export function openApiDocument(routes: Route[], usual: Authentication<unknown>): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  const securitySchemes = {};
  for (const route of routes) {
    const authentication = route.authentication ?? usual;
    (paths[fullPath(route)] ??= {})[route.method.toLowerCase()] = operation(route, authentication);
    Object.assign(securitySchemes, authentication.schemes);
  }
  const limits = `A JSON body holds at most ${maxJsonBytes} bytes and ${maxJsonDepth} levels, and a page ${maxPageSize} items.`;
  const problem = { [problemType]: { schema: jsonSchema(problemDocument, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'Vestnik', version: '1', description: `${limits} Enums in answers may grow.` },
    paths,
    components: {
      schemas: namedSchemas(),
      securitySchemes,
      responses: { Problem: { description: 'A refusal or a failure', content: problem } },
    },
  };
}
