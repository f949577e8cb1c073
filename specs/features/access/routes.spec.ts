import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { startSink } from '../../../adapters/sandbox/inbox/sink.js';
import { fullPath } from '../../../adapters/inbound/http/frame/route.js';
import { record } from '../../../application/broadcasts/decide.js';
import { boundFor, createContainer } from '../../../bin/modules/container.js';
import { describeApi } from '../../../bin/modules/openapi/describe-api.js';
import { Routes } from '../../../bin/modules/tokens.js';
import { parseSettings } from '../../../bin/settings/settings.js';
import { type Actor, operator } from '../../../domain/access/actor.js';
import { keyScopes, userRoles } from '../../../domain/access/roles.js';
import { emit } from '../../../domain/kernel/aggregate.js';
import { runningOn } from '../../support/modules.js';
import { startService } from '../../support/service.js';
import { addColleague, addKey, callerAt } from './support.js';

/** Whoever adds a route that needs neither a user nor a key says so here. Every other route is walked by itself. */
const open = [
  /^GET \/(|docs|static\/.*|healthz|readyz|metrics|openapi\.json)$/,
  /^POST \/email-frame$/,
  // What mail and sign-up forms link to. A signature or a hash in the address is the proof.
  /^(GET|POST) \/(u|o|l|v|assets|signup|confirm)\//,
  // They check a secret or a signature of their own.
  /^POST \/(telegram\/webhook|mail\/ses)/,
  /^(POST \/api\/v1\/session(\/setup(\/check)?)?|GET \/api\/v1\/session\/ways)$/,
];

/** They take a body, but change nothing beyond the caller's own session. */
const harmless = /^\w+ \/api\/v1\/(session|audiences\/count|subscribers\/lookup)/;
const administrative =
  /^\w+ \/api\/v1\/((users|keys|audit|webhooks)\b|(subscribers|broadcasts)\/(.*\/)?(export|erase|data|approve|reject)$)|^PATCH .*\/policy$/;

const reader = {
  id: 'reader',
  name: 'Vera',
  email: 'vera.private@example.org',
  telegramId: 770012345,
  username: 'vera_private',
};
const addresses = /vera\.private|770012345|vera_private|79001234567/;

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([verb, operation]) => ({
      name: `${verb.toUpperCase()} ${path}`,
      method: verb.toUpperCase(),
      path,
      right: operation['x-right'],
    })),
  );

describe('every route in the OpenAPI document', () => {
  let service: Awaited<ReturnType<typeof startService>>;
  let sink: Awaited<ReturnType<typeof startSink>>;
  let guarded: ReturnType<typeof operationsOf>;
  const callers: { name: string; actor: Actor; credentials: Record<string, string> }[] = [];
  /** By the start of a path, the things that exist. */
  const existing: Record<string, string[]> = {
    subscribers: [reader.id],
    leaders: [reader.id],
    conversations: [reader.id],
    lists: ['news'],
  };
  const env = {
    TELEGRAM_UPDATES: 'forwarded',
    MAIL_FROM: 'news@example.org',
    VESTNIK_PUBLIC_URL: 'https://vestnik.example.org',
  };

  before(async () => {
    sink = await startSink(() => {});
    service = await startService({ env: { ...env, SMTP_URL: `smtp://127.0.0.1:${sink.port}` } });
    const { ok } = service;
    guarded = operationsOf(await ok('GET', '/openapi.json')).filter(({ right }) => right);
    for (const role of userRoles) {
      const { id, call } = await addColleague(service, role, role);
      callers.push({ name: `the role ${role}`, actor: { kind: 'user', id, role }, credentials: call.credentials });
    }
    for (const scope of keyScopes) {
      const { id, call } = await addKey(service, [scope]);
      callers.push({
        name: `the scope ${scope}`,
        actor: { kind: 'key', id, scopes: [scope] },
        credentials: call.credentials,
      });
    }
    const fields = { phone: '+79001234567', contact: reader.email };
    await ok('POST', '/subscribers', { ...reader, role: 'leader', fields, lists: ['news'], optinMarketing: true });
    const audience = { everyone: true };
    const sent = [
      await ok('POST', '/broadcasts', { audience, content: { text: 'Hello' } }),
      await ok('POST', '/broadcasts', {
        audience,
        channel: 'email',
        content: { subject: 'Hi', html: '<p>{{email}} {{phone}}</p>' },
      }),
    ];
    for (const { id } of sent) await service.reaches(id, 'done');
    const later = { content: { text: 'Later' }, sendAt: '2100-01-01T00:00:00Z' };
    // The channels take addresses out of what they store, so this stands for one that a channel has missed.
    const failed = await ok('POST', '/broadcasts', { ...later, audience });
    const cause = {
      code: 'relay-refused',
      detail: `550 <${reader.email}> of ${reader.telegramId} is refused`,
    } as const;
    await record(service.app, failed.id, (_, at) => emit({ type: 'BroadcastFailed', cause, at }));
    existing.broadcasts = [...sent, failed].map(({ id }) => id);
    // A login may be an address, and it names its author in a report.
    const author = await addColleague(service, reader.email, 'editor');
    await service.reaches(
      (await author.call('POST', '/broadcasts', { audience, content: { text: 'Hi' } })).body.id,
      'done',
    );
    existing.messages = [(await ok('POST', '/messages', { ...later, subscriberId: reader.id })).id];
    existing.publications = [(await ok('POST', '/publications', { ...later, chatId: -100 })).id];
    const steps = [{ send: { channel: 'telegram', content: { text: 'Welcome' } } }];
    const sequence = { name: 'Welcome', trigger: { type: 'started' }, steps };
    existing.sequences = [(await ok('POST', '/sequences', sequence)).id];
    existing.segments = [
      (await ok('POST', '/segments', { name: 'one', segment: { fields: { contact: reader.email } } })).name,
    ];
    existing.bots = ['default'];
    existing.users = [callers[0].actor.id];
    existing.keys = [callers.at(-1).actor.id];
    existing.fields = ['phone'];
  });
  after(async () => {
    await service?.stop();
    await sink?.close();
  });

  const holds = (actor: Actor, { role, scopes }) =>
    actor.kind === 'user' ? userRoles.indexOf(actor.role) >= userRoles.indexOf(role) : scopes.includes(actor.scopes[0]);

  /** The first parameter names each thing that exists, and any further one the reader. */
  const paramsFor = (path: string): Record<string, string>[] =>
    (existing[path.split('/')[3]] ?? ['nothing']).map((id) =>
      Object.fromEntries(
        [...path.matchAll(/\{(\w+)\}/g)].map(([, name], place) => [name, place === 0 ? id : reader.id]),
      ),
    );

  async function ask({ method, path }, credentials: object, params: Record<string, string> = {}, query = '') {
    const response = await fetch(
      service.url + path.replace(/\{(\w+)\}/g, (_, name) => params[name] ?? 'nothing') + query,
      {
        method,
        headers: { 'x-requested-with': 'vestnik', ...credentials },
      },
    );
    return { status: response.status, text: await response.text() };
  }

  it('states its right, or is known to be open', async () => {
    const all = operationsOf(await describeApi());
    const unstated = all.filter(({ name, right }) => !right?.role && !open.some((pattern) => pattern.test(name)));
    assert.deepEqual(
      unstated.map(({ name }) => name),
      [],
    );
    const unwalked = all.filter(({ name, right }) => right && !guarded.some((each) => each.name === name));
    assert.deepEqual(
      unwalked.map(({ name }) => name),
      [],
    );
  });

  it('lets a viewer and the scope read change nothing, and keeps administration to administrators', () => {
    const wrong = guarded.filter(({ name, method, right: { role, scopes } }) =>
      administrative.test(name)
        ? role !== 'admin' || scopes.join() !== 'admin'
        : method !== 'GET' && !harmless.test(name) && (role === 'viewer' || scopes.includes('read')),
    );
    assert.deepEqual(
      wrong.map(({ name }) => name),
      [],
    );
  });

  it('answers 401 to a stranger, and 403 to just those roles and scopes that lack its right', async () => {
    const wrong: string[] = [];
    for (const operation of guarded) {
      if ((await ask(operation, {})).status !== 401) wrong.push(`${operation.name} is open`);
      if (operation.name === 'DELETE /api/v1/session') continue;
      for (const { name, actor, credentials } of callers) {
        // What is let through may read what exists, but changes only what does not.
        const params = operation.method === 'GET' ? paramsFor(operation.path)[0] : {};
        const { status } = await ask(operation, credentials, params);
        const { status: admins } = status === 404 ? await ask(operation, callers[2].credentials, params) : { status };
        const isRight = holds(actor, operation.right)
          ? ![401, 403, 500].includes(status) && status === admins
          : status === 403;
        if (!isRight) wrong.push(`${operation.name} gives ${name} ${status}`);
      }
    }
    assert.deepEqual(wrong, []);
  });

  it('is refused by its use case too, without the door', async () => {
    const { app } = service;
    const container = createContainer(parseSettings({}), runningOn(app));
    const routes = (await boundFor(container, Routes, ['api'])).filter((route) => route.right && 'handle' in route);
    const wrong: string[] = [];
    for (const route of routes) {
      const operation = guarded.find(({ name }) => name === `${route.method} ${fullPath(route)}`);
      const [query, body] = [route.query?.safeParse({}), route.body?.safeParse({})];
      // A route that needs more than its address cannot be called blindly. The specs of its feature do that.
      if (query?.error || body?.error || route.upload) continue;
      const [params] = paramsFor(operation.path);
      const call = { app, params, query: query?.data, body: body?.data, header: () => undefined };
      const handle = (actor: Actor) => route.handle({ ...call, actor, signal: () => AbortSignal.abort() } as never);
      for (const { name, actor } of callers.filter(({ actor }) => !holds(actor, operation.right))) {
        const result = await handle(actor);
        if (!result.ok) continue;
        // An export refuses as it begins, and a listing may show nothing where an administrator sees something.
        const refused =
          'produces' in route
            ? await text(result.value).then(
                () => false,
                () => true,
              )
            : result.value.items?.length === 0 && (await handle(operator)).value.items.length > 0;
        if (!refused) wrong.push(`${operation.name} obeys ${name}`);
      }
    }
    assert.ok(routes.length > 100);
    assert.deepEqual(wrong, []);
  });

  it('shows a viewer no address, in any answer or reason', async () => {
    async function leaksTo({ credentials }) {
      const leaking = new Set<string>();
      for (const operation of guarded.filter(({ method }) => method === 'GET')) {
        for (const params of paramsFor(operation.path)) {
          for (const query of ['', `?subscriberId=${reader.id}`, '?by=author']) {
            if (addresses.test((await ask(operation, credentials, params, query)).text)) leaking.add(operation.name);
          }
        }
      }
      return [...leaking];
    }
    const [viewer, editor] = callers;
    assert.deepEqual(await leaksTo(viewer), []);
    const shown = await leaksTo(editor);
    for (const route of ['subscribers/{id}', 'broadcasts/{id}', 'broadcasts/{id}/preview', 'reports/export'])
      assert.ok(shown.includes(`GET /api/v1/${route}`), `an editor sees addresses in ${route}`);

    const { body } = await callerAt(service.url, viewer.credentials)('POST', '/subscribers/lookup', {
      ids: [reader.id],
    });
    assert.equal(body.items[0].name, reader.name);
    assert.doesNotMatch(JSON.stringify(body), addresses);
  });
});
