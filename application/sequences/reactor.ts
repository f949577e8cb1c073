import { subscriber } from '../../domain/people/subscriber.js';
import { customEvent } from '../../domain/sequences/custom-event.js';
import { enrolment } from '../../domain/sequences/enrolment.js';
import type { App } from '../runtime/app.js';
import type { Reactor } from '../runtime/reactor.js';
import { readWhole } from '../runtime/read-whole.js';
import { reactorName } from './commands.js';
import { keepPace } from './pacer.js';
import { allSequences } from './reading.js';
import { review, subjectOf } from './reviews.js';
import { fireTriggers, happeningsIn } from './triggers.js';

/** Enrols people, ends their enrolments when they unsubscribe or exit, and moves them on. */
export const sequenceReactor = (node: App): Reactor => ({
  name: reactorName,
  reactsTo: {
    [subscriber.prefix]: [
      ...['BotStarted', 'SubscriberJoined', 'SubscriberChanged', 'SignUpConfirmed'],
      ...['ConsentGiven', 'ConsentWithdrawn', 'SubscriberAbsorbed', 'SubscriberErased'],
    ],
    [customEvent.prefix]: ['CustomEventReceived'],
    [enrolment.prefix]: ['EnrolmentMoved'],
  },
  matters: (cause) => happeningsIn(cause).length > 0 || subjectOf(cause) !== undefined,
  async reactToAll(app, causes) {
    const sequences = await readWhole(app, () => allSequences(app));
    if (sequences.length === 0) return;
    await fireTriggers(app, sequences, causes);
    await review(app, sequences, causes);
  },
  act: (lease) => keepPace(node, lease),
});
