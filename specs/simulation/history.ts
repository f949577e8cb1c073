import fc from 'fast-check';

/** Each node's wall clock is off by up to this much, either way. */
export const maxClockErrorMs = 500;

export const answers = [
  'gone',
  'unknown-chat',
  'rejected',
  'unexplained',
  'moved',
  'slow-down',
  'slow-down-for-one',
  'not-sent',
  'content-refused',
  'reply-lost',
  'request-lost',
] as const;
export type Answer = (typeof answers)[number];

export const portCalls = [
  'log.append',
  'log.read',
  'log.last',
  'log.head',
  'log.subscribe',
  'log.truncate',
  'documents.get',
  'documents.getMany',
  'documents.getVersioned',
  'documents.find',
  'documents.findKeys',
  'documents.count',
  'documents.countEach',
  'documents.checkpoint',
  'documents.write',
  'documents.reset',
  'documents.startNext',
  'documents.switchToNext',
  'leases.acquire',
  'leases.release',
  'workingState.get',
  'workingState.put',
  'workingState.delete',
  'channel.perform',
  'channel.probe',
] as const;
export type PortCall = (typeof portCalls)[number];

const one = <const T>(...values: T[]) => fc.constantFrom(...values);
const step = <const Name extends string, Fields extends object>(
  name: Name,
  fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
) => fc.record({ do: fc.constant(name), ...fields }, { noNullPrototype: true }) as fc.Arbitrary<{ do: Name } & Fields>;
const weighted = <T>(weight: number, arbitrary: fc.Arbitrary<T>) => ({ weight, arbitrary });

/** Which person, job or node, among those there are by then. */
const which = fc.nat(7);
const onUnknown = one('resend', 'hold');
const delayMs = one(0, 0, 0, 1500);
/** The last ones end about when a standby takes over. */
const spanMs = fc.oneof(
  one(300, 1200),
  one(1200, 3500),
  fc.integer({ min: 72, max: 90 }).map((tenths) => tenths * 100),
);

const broadcast = (channel: fc.Arbitrary<'telegram' | 'email'>) =>
  step('broadcast', {
    channel,
    audience: one('leader', 'lists', 'everyone'),
    onUnknown,
    delayMs,
    priority: one(0, 0, 1),
    extra: one('none', 'none', 'paid', 'album'),
  });
const message = (channel: fc.Arbitrary<'telegram' | 'email'>) =>
  step('message', { channel, which, onUnknown, delayMs });
const backlog = (channel: fc.Arbitrary<'telegram' | 'email'>) =>
  step('backlog', {
    channel,
    waitsFor: one('one-chat', 'backing-off', 'a-later-time'),
    size: fc.integer({ min: 3, max: 6 }),
  });
const post = step('post', { chat: fc.nat(1), onUnknown, delayMs, pin: fc.boolean(), expires: one(false, false, true) });
const series = step('series', { chat: fc.nat(1), onUnknown, missed: fc.nat(2) });
const crm = step('crm', {
  events: fc.array(fc.tuple(one('request', 'request', 'request', 'create', 'members'), fc.nat(5)), {
    minLength: 1,
    maxLength: 4,
  }),
});

const sequence = step('sequence', {
  channel: one('telegram', 'email'),
  repeats: fc.boolean(),
  waitMs: one(2500, 2500, 0),
});

export const sequenceActs = ['trigger', 'import', 'enrol', 'pause', 'resume', 'reorder'] as const;
const sequencing = step('sequencing', { act: one(...sequenceActs, 'trigger', 'trigger', 'trigger'), which });

const byLeader = broadcast(one('telegram')).map((work): typeof work & { byLeader?: true } => ({
  ...work,
  audience: 'leader',
  priority: 0,
  extra: 'none',
  byLeader: true,
}));

export const oversightActs = [
  'approve',
  'reject',
  'change',
  'correct',
  'suspend or reinstate',
  'switch approval',
] as const;
const oversight = step('oversight', {
  act: one(...oversightActs, 'approve', 'approve', 'approve', 'change'),
  which,
  readingMs: one(0, 600),
});
const leading = fc.oneof(weighted(1, byLeader), weighted(12, oversight));

const limits = step('limits', {
  on: one('cap', 'quiet', 'quiet', 'both'),
  messages: one(1, 1, 2),
  windowMs: one(3_600_000, 3_600_000, 4000),
  night: one('ends', 'ends', 'ends', 'begins'),
  mostIn: one(0, 0, 1),
  morePeople: one(0, 0, 7),
});

export const limitActs = ['change zone', 'switch the cap', 'switch quiet hours'] as const;
const limiting = step('limiting', { act: one(...limitActs, 'change zone'), which });

export const commands = [
  'pause',
  'resume',
  'cancel',
  'reprioritise',
  'recall',
  'correct',
  'retry',
  'resolve-sent',
  'resolve-resend',
  'resolve-discard',
] as const;
const command = step('command', { command: one(...commands, 'correct', 'resume'), which });

const followUp = step('command', {
  command: one('retry', 'resolve-resend', 'resolve-sent', 'resolve-discard'),
  which,
});

export const changes = ['join', 'move', 'unsubscribe', 'resubscribe', 'leave', 'erase'] as const;
const person = step('person', { change: one(...changes, 'move'), which });

/** Befalls whichever node makes that call, after `skip` more of them. `new` is any that no node has made so far. */
const trapAt = (at: fc.Arbitrary<PortCall | 'any' | 'new'>) =>
  step('trap', {
    at,
    skip: fc.oneof(fc.nat(1), fc.nat(4), fc.nat(20)),
    effect: one('crash', 'freeze', 'fail'),
    when: one('before', 'after', 'midway'),
    ms: spanMs,
  });

/** For calls that are made only once or twice in a history. */
const trapAtFirst = (...calls: (PortCall | 'new')[]) => trapAt(one(...calls)).map((drawn) => ({ ...drawn, skip: 0 }));

const trap = fc.oneof(
  weighted(2, trapAt(one('log.append', 'channel.perform', 'documents.write'))),
  weighted(2, trapAt(one('any', ...portCalls))),
  weighted(1, trapAtFirst('new')),
);

const fault = fc.oneof(
  weighted(7, trap),
  weighted(1, step('crash', { which })),
  weighted(2, step('restart', { which })),
  weighted(1, step('freeze', { which, ms: spanMs })),
  weighted(2, step('outage', { store: one('log', 'documents'), only: fc.option(which, { freq: 2 }), ms: spanMs })),
  weighted(2, step('lag', { ms: one(200, 900, 4000) })),
  weighted(1, step('drop', {})),
  weighted(
    1,
    step('rebuild', { trap: fc.option(trapAtFirst('documents.startNext', 'documents.switchToNext'), { freq: 2 }) }),
  ),
  weighted(2, step('clock', { backMs: one(600_000, 600_000, 3000) })),
  weighted(
    3,
    step('spell', {
      answer: one(...answers, 'slow-down', 'reply-lost'),
      only: fc.option(which, { freq: 2 }),
      probeFails: fc.boolean(),
      ms: one(500, 2500, 6000),
    }),
  ),
);

const sendingBy = (channel: fc.Arbitrary<'telegram' | 'email'>) =>
  fc.oneof(weighted(16, broadcast(channel)), weighted(4, message(channel)), weighted(1, backlog(channel)));
const posting = fc.oneof(weighted(3, post), weighted(1, series));
const anything = fc.oneof(weighted(3, sendingBy(one('telegram', 'email'))), weighted(2, posting), weighted(1, crm));

const bySomeSender = fc
  .tuple(
    fc.oneof(weighted(4, sendingBy(one('telegram', 'telegram', 'email'))), weighted(1, posting)),
    one('default', 'shop', 'shop'),
  )
  .map(([work, sender]) => ({ ...work, sender }));

const byLocalTime = broadcast(one('telegram')).map((work): typeof work => ({
  ...work,
  delayMs: 0,
  ...{ local: true },
}));
/** Two at once, which race for the same places under a cap. */
const pair = broadcast(one('telegram', 'email', 'email')).map((work): typeof work => ({ ...work, ...{ twice: true } }));
const limited = fc.oneof(
  weighted(3, broadcast(one('telegram'))),
  weighted(2, pair),
  weighted(2, message(one('telegram'))),
  weighted(1, byLocalTime),
  weighted(3, limiting),
);

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;
export type Step = ValueOf<
  | typeof anything
  | typeof sequence
  | typeof sequencing
  | typeof limits
  | typeof limiting
  | typeof leading
  | typeof command
  | typeof person
  | typeof fault
>;
export type StepOf<Name> = Extract<Step, { do: Name }>;

export const isByLeader = (step: Step) => 'byLeader' in step;

export const isLocal = (step: Step) => 'local' in step;

/** Most histories keep to one kind of work, so that their few steps meet each other. */
function story(work: fc.Arbitrary<Step>, weights: { work: number; commands: number; people: number }, first = work) {
  const any = fc.oneof(
    weighted(weights.work, work),
    weighted(weights.commands, command),
    weighted(weights.people, person),
    weighted(4, fault),
  );
  const pauseMs = fc.oneof(weighted(3, fc.nat(30)), weighted(6, fc.nat(500)), weighted(1, fc.nat(4000)));
  return fc
    .tuple(first, fc.array(fc.tuple(pauseMs, any), { maxLength: 12, size: 'max' }))
    .map(([first, rest]): [afterMs: number, step: Step][] => [[0, first], ...rest]);
}

/** Some rows of the outcome table need the same answer several times running. */
const streak = one('unexplained', 'unexplained', 'slow-down-for-one', 'slow-down', 'reply-lost').map((answer) =>
  Array<Answer | null>(6).fill(answer),
);

/** With `crash` the receiver takes it, and its sender dies before it hears so. */
const webhookAnswers = ['ok', 'error', 'redirect', 'reset', 'silence', 'crash'] as const;
export type WebhookAnswer = (typeof webhookAnswers)[number];

export const webhookActs = ['event', 'poll', 'rotate', 'replay', 'pause'] as const;

const webhooks = fc.record(
  {
    /** What the live receiver says to its first requests, in turn. */
    answers: fc.array(one(...webhookAnswers, 'ok', 'ok', 'error'), { maxLength: 4 }),
    /** What a second one says to all. */
    dead: one(null, 'silence', 'error'),
    acts: fc.array(fc.tuple(fc.nat(1500), one(...webhookActs, 'event', 'event')), { maxLength: 4 }),
  },
  { noNullPrototype: true },
);

export const histories = fc.record(
  {
    people: fc.integer({ min: 1, max: 8 }),
    chunkSize: fc.integer({ min: 1, max: 4 }),
    /** Small, so that a few jobs are a large backlog, and a wait of a second is a long one. */
    jobsPerPage: one(1, 2, 200),
    shortWaitMs: one(300, 5000),
    nodes: one('one', 'two', 'two', 'split'),
    clockErrorsMs: fc.array(one(0, -maxClockErrorMs, maxClockErrorMs, 130), { minLength: 3, maxLength: 3 }),
    rate: one(30, 10, 3),
    maxInFlight: one(null, null, 1, 2),
    storeMs: one(0, 0, 4),
    roundTripMs: one(100, 20, 700),
    /** What the providers say to their first requests, in turn; null lets one through. */
    answers: fc.oneof(
      weighted(7, fc.array(fc.option(one(...answers, 'reply-lost'), { freq: 2 }), { maxLength: 6 })),
      weighted(1, streak),
    ),
    /** Set before the first step, since the sending is often over by the second. */
    firstTrap: fc.option(
      fc.oneof(
        weighted(
          3,
          trapAt(one('log.append', 'channel.perform', 'channel.perform', 'documents.write', 'channel.probe')),
        ),
        weighted(
          1,
          trapAtFirst(
            'log.last',
            'log.truncate',
            'workingState.delete',
            'workingState.delete',
            'workingState.put',
            'leases.release',
            'documents.reset',
          ),
        ),
      ),
      { freq: 3 },
    ),
    steps: fc.oneof(
      weighted(9, story(sendingBy(one('telegram')), { work: 1, commands: 4, people: 3 })),
      weighted(3, story(sendingBy(one('email')), { work: 1, commands: 3, people: 3 })),
      weighted(4, story(posting, { work: 2, commands: 5, people: 0 })),
      weighted(2, story(limited, { work: 7, commands: 1, people: 1 }, limits)),
      weighted(2, story(crm, { work: 6, commands: 0, people: 0 })),
      weighted(3, story(bySomeSender, { work: 5, commands: 4, people: 2 })),
      weighted(2, story(sequencing, { work: 7, commands: 0, people: 2 }, sequence)),
      weighted(2, story(leading, { work: 12, commands: 2, people: 1 }, byLeader)),
      weighted(2, story(anything, { work: 5, commands: 3, people: 2 })),
    ),
    /** Once all has ended, the operator deals with those who failed or are in doubt, and then perhaps amends. */
    sequel: fc.array(fc.tuple(fc.nat(200), fc.oneof(weighted(4, followUp), weighted(1, command), weighted(1, trap))), {
      maxLength: 3,
    }),
    /** They go on beside the steps, whose events they carry. */
    webhooks: fc.oneof(weighted(19, fc.constant(null)), weighted(1, webhooks)),
  },
  { noNullPrototype: true },
);

export type History = ValueOf<typeof histories>;
