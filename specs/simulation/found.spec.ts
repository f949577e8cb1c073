import assert from 'node:assert/strict';
import type { History } from './history.js';
import { live } from './live.js';

const plain: History = {
  people: 1,
  chunkSize: 1,
  jobsPerPage: 200,
  shortWaitMs: 5000,
  nodes: 'one',
  clockErrorsMs: [0, 0, 0],
  rate: 30,
  maxInFlight: null,
  storeMs: 0,
  roundTripMs: 100,
  answers: [],
  firstTrap: null,
  steps: [],
  sequel: [],
};

const broadcast = {
  do: 'broadcast',
  channel: 'telegram',
  audience: 'leader',
  onUnknown: 'resend',
  delayMs: 0,
  priority: 0,
  extra: 'none',
} as const;
const post = { do: 'post', chat: 0, onUnknown: 'resend', delayMs: 0, pin: false, expires: false } as const;
const restart = { do: 'restart', which: 0 } as const;

/** Shrunk histories that once broke a promise, and what each must still reach. */
const found: [promise: string, reaches: string, history: Partial<History>][] = [
  [
    'starts a broadcast that was paused and resumed just as its run began',
    'outcome: sent',
    {
      steps: [
        [0, { ...broadcast, channel: 'email' }],
        [0, { do: 'command', command: 'pause', which: 0 }],
        [0, { do: 'command', command: 'resume', which: 0 }],
        [0, { do: 'trap', at: 'log.append', skip: 1, effect: 'freeze', when: 'before', ms: 1200 }],
      ],
    },
  ],
  [
    "ends an expired post when a frozen sender's attempt lands after the standby has read the chunk",
    'fault: frozen holder woke',
    {
      nodes: 'split',
      firstTrap: { do: 'trap', at: 'log.append', skip: 4, effect: 'freeze', when: 'before', ms: 7800 },
      steps: [[0, { ...post, expires: true }]],
    },
  ],
  [
    "keeps the lane's wait when the next driver's clock is ahead",
    'outcome: lane waited',
    {
      clockErrorsMs: [-500, 500, 0],
      roundTripMs: 700,
      answers: ['slow-down'],
      steps: [
        [0, broadcast],
        [400, restart],
      ],
    },
  ],
  [
    "keeps one recipient's wait when the next driver's clock is ahead",
    'outcome: singled out',
    {
      clockErrorsMs: [-500, 500, 0],
      roundTripMs: 700,
      answers: ['slow-down-for-one'],
      steps: [
        [0, broadcast],
        [209, restart],
      ],
    },
  ],
  [
    'keeps the rate limit when the lane changes hands',
    'fault: clean restart',
    {
      people: 2,
      chunkSize: 3,
      nodes: 'two',
      rate: 3,
      steps: [
        [201, { ...broadcast, extra: 'album' }],
        [520, restart],
      ],
    },
  ],
  [
    "keeps one chat's limit when the lane changes hands",
    'fault: clean restart',
    {
      nodes: 'two',
      steps: [
        [0, broadcast],
        [0, broadcast],
        [400, restart],
      ],
    },
  ],
  [
    'does not send a post that expired under the claim of a frozen sender',
    'outcome: post failed',
    {
      nodes: 'split',
      firstTrap: { do: 'trap', at: 'log.append', skip: 3, effect: 'freeze', when: 'before', ms: 7200 },
      steps: [
        [0, { ...post, expires: true }],
        [0, post],
        [14, { do: 'lag', ms: 200 }],
        [188, broadcast],
        [0, { do: 'crash', which: 7 }],
      ],
    },
  ],
  [
    "keeps a failed recipient's last wait when they are retried at once",
    'outcome: broadcast reopened',
    {
      steps: [
        [0, broadcast],
        [0, { do: 'spell', answer: 'slow-down-for-one', only: 0, probeFails: false, ms: 6000 }],
      ],
      sequel: [[0, { do: 'command', command: 'retry', which: 0 }]],
    },
  ],
  [
    'holds back a broadcast that is scheduled just after the clock was set back',
    'fault: clock set back',
    {
      steps: [
        [0, broadcast],
        [2, { do: 'clock', backMs: 600_000 }],
        [0, { ...broadcast, delayMs: 1500 }],
      ],
    },
  ],
  [
    'owns to a message whose request is repeated after its person was erased',
    'outcome: sent',
    {
      jobsPerPage: 1,
      shortWaitMs: 300,
      nodes: 'split',
      roundTripMs: 20,
      steps: [
        [0, { do: 'message', channel: 'telegram', which: 0, onUnknown: 'resend', delayMs: 0 }],
        [0, restart],
        [319, { do: 'person', change: 'erase', which: 0 }],
      ],
    },
  ],
  [
    'finishes a rebuild that was frozen while it waited for dropped read models',
    'fault: read models dropped',
    {
      nodes: 'two',
      firstTrap: { do: 'trap', at: 'log.append', skip: 0, effect: 'freeze', when: 'before', ms: 7200 },
      steps: [
        [0, post],
        [0, { do: 'rebuild', trap: null }],
        [52, restart],
        [15, { do: 'freeze', which: 0, ms: 1200 }],
        [802, { do: 'command', command: 'pause', which: 0 }],
        [424, { do: 'drop' }],
        [406, { do: 'trap', at: 'log.read', skip: 0, effect: 'freeze', when: 'before', ms: 7800 }],
        [103, post],
      ],
    },
  ],
  [
    'starts no attempt to a chat that the other tier is just starting one to',
    'outcome: sent',
    {
      people: 2,
      jobsPerPage: 1,
      shortWaitMs: 300,
      storeMs: 4,
      answers: ['not-sent'],
      steps: [
        [0, { do: 'message', channel: 'telegram', which: 0, onUnknown: 'resend', delayMs: 0 }],
        [0, { ...broadcast, extra: 'paid' }],
        [257, { do: 'trap', at: 'documents.reset', skip: 0, effect: 'crash', when: 'before', ms: 1200 }],
        [0, broadcast],
        [9, restart],
      ],
    },
  ],
  [
    "leaves a reactor's place alone when it wakes after its lease has passed",
    'outcome: sequence finished',
    {
      jobsPerPage: 1,
      shortWaitMs: 300,
      nodes: 'two',
      steps: [
        [0, { do: 'sequence', channel: 'telegram', repeats: true, waitMs: 2500 }],
        [0, { do: 'trap', at: 'log.append', skip: 8, effect: 'freeze', when: 'before', ms: 7700 }],
        [445, { do: 'sequencing', act: 'trigger', which: 0 }],
        [206, { do: 'sequencing', act: 'trigger', which: 0 }],
        [203, { do: 'drop' }],
        [0, { do: 'sequencing', act: 'trigger', which: 0 }],
        [0, { do: 'sequencing', act: 'reorder', which: 0 }],
      ],
    },
  ],
  [
    'goes on with a timed message that has begun when the clock is set back',
    'fault: clock set back',
    {
      jobsPerPage: 1,
      shortWaitMs: 300,
      answers: ['slow-down', 'slow-down', 'slow-down', 'slow-down', 'slow-down', 'slow-down'],
      steps: [
        [0, { do: 'message', channel: 'email', which: 0, onUnknown: 'resend', delayMs: 1500 }],
        [1496, { do: 'message', channel: 'email', which: 0, onUnknown: 'resend', delayMs: 0 }],
        [9, { do: 'clock', backMs: 600000 }],
      ],
      webhooks: { answers: [], dead: null, acts: [] },
    },
  ],
  [
    'keeps the turn for a higher priority that plans more people, when the chats of those at hand are busy',
    'outcome: a message waited for its turn',
    {
      people: 5,
      jobsPerPage: 1,
      shortWaitMs: 300,
      nodes: 'two',
      rate: 3,
      steps: [
        [0, { do: 'post', chat: 0, onUnknown: 'resend', delayMs: 1500, pin: false, expires: false, sender: 'shop' }],
        [331, { do: 'message', channel: 'telegram', which: 0, onUnknown: 'resend', delayMs: 0, sender: 'default' }],
        [526, { ...broadcast, audience: 'everyone', sender: 'shop' }],
        [136, { ...broadcast, priority: 1, sender: 'shop' }],
      ],
    },
  ],
  [
    'finds the first job of a strand when the clock is set back while the queue is read',
    'fault: clock set back',
    {
      jobsPerPage: 1,
      storeMs: 4,
      steps: [
        [0, { do: 'post', chat: 0, onUnknown: 'resend', delayMs: 0, pin: false, expires: false }],
        [76, { do: 'clock', backMs: 600000 }],
      ],
    },
  ],
  [
    'does not refuse a repeat when the first try lands while the repeat is judged',
    'fault: append landed late',
    {
      nodes: 'two',
      firstTrap: { do: 'trap', at: 'log.append', skip: 0, effect: 'crash', when: 'midway', ms: 7200 },
      steps: [
        [0, { ...broadcast, byLeader: true }],
        [2, { do: 'oversight', act: 'suspend or reinstate', which: 0, readingMs: 0 }],
        [0, { do: 'oversight', act: 'approve', which: 0, readingMs: 0 }],
      ],
    },
  ],
  [
    "rebuilds after a dead projector's lease, which a clock that is set back has prolonged",
    'fault: clock set back',
    {
      jobsPerPage: 1,
      firstTrap: { do: 'trap', at: 'log.last', skip: 0, effect: 'crash', when: 'before', ms: 7200 },
      steps: [
        [0, { do: 'message', channel: 'email', which: 0, onUnknown: 'resend', delayMs: 0 }],
        [0, { do: 'rebuild', trap: null }],
        [1999, { do: 'clock', backMs: 3000 }],
      ],
    },
  ],
  [
    'plans a zone that has opened while the last of the walk wait for their chats',
    'limits: switch quiet hours',
    {
      people: 2,
      jobsPerPage: 1,
      shortWaitMs: 300,
      maxInFlight: 2,
      steps: [
        [0, { do: 'limits', on: 'quiet', messages: 1, windowMs: 3600000, night: 'ends', mostIn: 0, morePeople: 7 }],
        [0, { ...broadcast, extra: 'paid' }],
        [0, { ...broadcast, audience: 'lists', priority: 1, twice: true }],
        [905, { do: 'limiting', act: 'change zone', which: 1 }],
        [0, { do: 'limiting', act: 'switch quiet hours', which: 0 }],
        [402, { do: 'limiting', act: 'switch quiet hours', which: 0 }],
        [394, { ...broadcast, delayMs: 1500 }],
      ],
    },
  ],
  [
    'moves the feed on through a page of events that are cut and still show in the log',
    'webhooks: event',
    {
      chunkSize: 4,
      jobsPerPage: 2,
      shortWaitMs: 300,
      nodes: 'two',
      clockErrorsMs: [500, 500, 500],
      maxInFlight: 1,
      roundTripMs: 700,
      answers: [null, 'slow-down', 'unexplained', 'slow-down'],
      steps: [
        [0, { do: 'backlog', channel: 'telegram', waitsFor: 'backing-off', size: 6 }],
        [24, { do: 'person', change: 'unsubscribe', which: 7 }],
        [22, { do: 'person', change: 'unsubscribe', which: 3 }],
        [12, { do: 'command', command: 'correct', which: 3 }],
        [
          1,
          {
            do: 'rebuild',
            trap: { do: 'trap', at: 'documents.switchToNext', skip: 0, effect: 'crash', when: 'after', ms: 1200 },
          },
        ],
        [18, { do: 'lag', ms: 200 }],
        [430, { do: 'trap', at: 'documents.write', skip: 5, effect: 'freeze', when: 'before', ms: 7300 }],
        [1115, { do: 'spell', answer: 'slow-down-for-one', only: 2, probeFails: true, ms: 500 }],
        [1413, { do: 'person', change: 'erase', which: 0 }],
        [18, { do: 'command', command: 'cancel', which: 3 }],
      ],
      webhooks: {
        answers: [],
        dead: 'silence',
        acts: [
          [137, 'event'],
          [801, 'pause'],
          [110, 'pause'],
        ],
      },
    },
  ],
];

describe('faults that the simulation found', () => {
  for (const [promise, reaches, history] of found) {
    it(promise, async () => assert.ok((await live({ ...plain, ...history })).has(reaches), `Never reached ${reaches}`));
  }
});
