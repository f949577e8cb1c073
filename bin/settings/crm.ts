import { readFileSync } from 'node:fs';
import { z } from 'zod';
import type { KafkaConnection } from '../../adapters/outbound/kafka/client.js';
import type { TracingSettings } from '../../adapters/outbound/tracing/otlp-tracer.js';
import { asError } from '../../application/ports/observability.js';
import type { CrmEventKind, RecordKind } from '../../domain/deals/dead-letter.js';
import { UsageError } from './usage-error.js';
import { httpUrl, list, number, whole } from './values.js';

const broker = z
  .string()
  .regex(/^[\w.-]+:\d{1,5}$/)
  .refine((address) => Number(address.split(':')[1]) <= 65535);
const origin = z.union([
  z.literal('*'),
  httpUrl.refine((url) => /^\w+:\/\/[^/*]+\/?$/.test(url)).transform((url) => new URL(url).origin),
]);
const yesOrNo = z.stringbool().optional().describe('true or false');
const file = z.string().optional().describe('the path of a PEM file');
const text = z.string().optional().describe('text');
const endpoint = httpUrl.optional().describe('an http(s) address');
// Short enough to take `.dlq`.
const kafkaName = z.string().regex(/^[\w.-]{1,245}$/);
const nameRule = 'letters, digits, dots, dashes and underscores';
const name = (usual: string): z.ZodDefault<z.ZodString> => kafkaName.default(usual).describe(nameRule);

export const crmVariables = z.object({
  KAFKA_BROKERS: list.pipe(z.array(broker).min(1)).optional().describe('host:port pairs, separated by commas'),
  KAFKA_CLIENT_ID: name('vestnik'),
  KAFKA_TOPIC_DOCUMENT_REQUESTED: name('pin.crm.document-requested.v1'),
  KAFKA_TOPIC_DEAL_CREATED: name('pin.crm.deal-created.v1'),
  KAFKA_TOPIC_DEAL_MEMBERS_CHANGED: name('pin.crm.deal-members-changed.v1'),
  KAFKA_TOPIC_CUSTOM_EVENTS: kafkaName.optional().describe(nameRule),
  KAFKA_GROUP_DOCUMENT_REQUESTED: name('messenger-document-requested'),
  KAFKA_GROUP_DEAL_CREATED: name('messenger-deal-created'),
  KAFKA_GROUP_DEAL_MEMBERS_CHANGED: name('messenger-deal-members-changed'),
  KAFKA_GROUP_CUSTOM_EVENTS: name('vestnik-custom-events'),
  KAFKA_SESSION_TIMEOUT_MS: whole(1000, 300_000).default(10_000).describe('milliseconds from 1000 to 300000'),
  KAFKA_TLS: yesOrNo,
  KAFKA_TLS_CA_FILE: file,
  KAFKA_TLS_CERT_FILE: file,
  KAFKA_TLS_KEY_FILE: file,
  KAFKA_SASL_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512']))
    .default('plain')
    .describe('one of plain, scram-sha-256, scram-sha-512'),
  KAFKA_SASL_USERNAME: text,
  KAFKA_SASL_PASSWORD: text,
  VESTNIK_PARK_LIMIT_SECONDS: number.default(86_400).describe('a positive number of seconds'),
  VESTNIK_CHAT_TOKEN_SECONDS: whole(1, 86_400).default(900).describe('seconds from 1 to 86400'),
  VESTNIK_CHAT_MAX_STREAMS: whole(1, 1_000_000).default(10_000).describe('a whole number from 1 to 1000000'),
  VESTNIK_CORS_ORIGINS: list
    .pipe(z.array(origin))
    .default([])
    .describe('origins such as https://crm.example.org, separated by commas, or *'),
  OTEL_SDK_DISABLED: yesOrNo,
  OTEL_SERVICE_NAME: text,
  OTEL_TRACES_EXPORTER: z.enum(['otlp', 'none']).optional().describe('otlp or none'),
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_PROTOCOL: z.string().optional().describe('http/protobuf or http/json'),
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: z.string().optional().describe('http/protobuf or http/json'),
  OTEL_EXPORTER_OTLP_HEADERS: text,
  OTEL_EXPORTER_OTLP_TRACES_HEADERS: text,
});

type Variables = z.output<typeof crmVariables>;

interface Source {
  topic: string;
  group: string;
}

export interface CrmSettings {
  secrets: string[];
  /** That of custom events is read only if it is named. */
  topics: Record<CrmEventKind, Source> & Partial<Record<RecordKind, Source>>;
  /** Undefined when the consumer is off. */
  kafka?: KafkaConnection;
  sessionTimeoutMs: number;
  parkLimitMs: number;
  tokenLifeMs: number;
  maxStreams: number;
  corsOrigins: string[];
  /** Undefined when no spans are exported. */
  tracing?: TracingSettings;
}

export function crmSettings(env: Variables): CrmSettings {
  const topics = {
    'document-requested': { topic: env.KAFKA_TOPIC_DOCUMENT_REQUESTED, group: env.KAFKA_GROUP_DOCUMENT_REQUESTED },
    'deal-created': { topic: env.KAFKA_TOPIC_DEAL_CREATED, group: env.KAFKA_GROUP_DEAL_CREATED },
    'deal-members-changed': {
      topic: env.KAFKA_TOPIC_DEAL_MEMBERS_CHANGED,
      group: env.KAFKA_GROUP_DEAL_MEMBERS_CHANGED,
    },
    ...(env.KAFKA_TOPIC_CUSTOM_EVENTS && {
      'custom-event': { topic: env.KAFKA_TOPIC_CUSTOM_EVENTS, group: env.KAFKA_GROUP_CUSTOM_EVENTS },
    }),
  };
  for (const [field, prefix] of [
    ['topic', 'KAFKA_TOPIC_'],
    ['group', 'KAFKA_GROUP_'],
  ] as const) {
    const names = Object.values(topics).map((each) => each[field]);
    if (new Set(names).size < names.length) throw new UsageError(`The ${prefix}* settings must all differ`);
  }
  return {
    secrets: env.KAFKA_SASL_PASSWORD ? [env.KAFKA_SASL_PASSWORD] : [],
    topics,
    kafka: env.KAFKA_BROKERS && {
      brokers: env.KAFKA_BROKERS,
      clientId: env.KAFKA_CLIENT_ID,
      ssl: tlsOf(env),
      sasl: saslOf(env),
    },
    sessionTimeoutMs: env.KAFKA_SESSION_TIMEOUT_MS,
    parkLimitMs: env.VESTNIK_PARK_LIMIT_SECONDS * 1000,
    tokenLifeMs: env.VESTNIK_CHAT_TOKEN_SECONDS * 1000,
    maxStreams: env.VESTNIK_CHAT_MAX_STREAMS,
    corsOrigins: env.VESTNIK_CORS_ORIGINS,
    tracing: tracingOf(env),
  };
}

function tlsOf(env: Variables): KafkaConnection['ssl'] {
  const [ca, cert, key] = (['KAFKA_TLS_CA_FILE', 'KAFKA_TLS_CERT_FILE', 'KAFKA_TLS_KEY_FILE'] as const).map(
    (variable) => {
      const path = env[variable];
      if (path === undefined) return undefined;
      if (env.KAFKA_TLS === false) throw new UsageError(`${variable} must be unset when KAFKA_TLS is false`);
      return readPem(variable, path);
    },
  );
  if (!cert !== !key) throw new UsageError('KAFKA_TLS_CERT_FILE and KAFKA_TLS_KEY_FILE must be set together');
  return (env.KAFKA_TLS ?? ca ?? cert) ? { ca, cert, key } : undefined;
}

function readPem(variable: string, path: string): string {
  try {
    const pem = readFileSync(path, 'utf8');
    if (!pem.includes('-----BEGIN ')) throw new Error('it has no BEGIN line');
    return pem;
  } catch (error) {
    throw new UsageError(`${variable} must be the path of a PEM file: ${asError(error).message}`, { cause: error });
  }
}

function saslOf(env: Variables): KafkaConnection['sasl'] {
  const { KAFKA_SASL_MECHANISM: mechanism, KAFKA_SASL_USERNAME: username, KAFKA_SASL_PASSWORD: password } = env;
  if (username && password) return { mechanism, username, password } as KafkaConnection['sasl'];
  if (!username && !password && mechanism === 'plain') return undefined;
  throw new UsageError('KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD must both be set for SASL');
}

function tracingOf(env: Variables): TracingSettings | undefined {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT ?? (env.OTEL_TRACES_EXPORTER && 'http://localhost:4318');
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base.replace(/\/$/, '')}/v1/traces`);
  if (!url || env.OTEL_SDK_DISABLED || env.OTEL_TRACES_EXPORTER === 'none') return undefined;
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL ?? 'http/protobuf';
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    const variable = `OTEL_EXPORTER_OTLP_${env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ? 'TRACES_' : ''}PROTOCOL`;
    throw new UsageError(`${variable} must be http/protobuf or http/json`);
  }
  const headers = env.OTEL_EXPORTER_OTLP_TRACES_HEADERS ?? env.OTEL_EXPORTER_OTLP_HEADERS;
  return { url, protocol, headers, serviceName: env.OTEL_SERVICE_NAME };
}
