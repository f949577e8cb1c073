import { trackingOf } from '../../domain/broadcasts/broadcast.js';
import type { MessageData } from '../../domain/content/message-data.js';
import { eligibility, type SendingPolicy } from '../../domain/delivery/eligibility.js';
import { subscriberOf, targetFor } from '../../domain/delivery/target.js';
import { departureOf } from '../../domain/sequences/course.js';
import { isRunning, sequence, stop } from '../../domain/sequences/sequence.js';
import { isSending, parseStepJob, type Send, stepJobKind } from '../../domain/sequences/step.js';
import { barredSources } from '../../projections/people/source-policies.js';
import type { SubscriberRow } from '../../projections/people/subscribers.js';
import { enrolmentOfTarget, type EnrolmentRow, enrolments, firstIn } from '../../projections/sequences/enrolments.js';
import { type SequenceRow, sequences } from '../../projections/sequences/sequences.js';
import { copyTaker } from '../broadcasts/one-copy.js';
import { keepRenderers, whyUnsendable } from '../broadcasts/renderers.js';
import { refusedOncePersonalised } from '../content/telegram/render.js';
import type { JobDefinition } from '../delivery/jobs/job-definition.js';
import { type Failure, type JobKind, type Prepared, readFacts } from '../delivery/jobs/job-kind.js';
import { markUnreachableOn } from '../delivery/jobs/unreachable.js';
import { getAddressees } from '../people/same-person.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';
import { readCircumstances, readData } from './reading.js';

interface Facts {
  row: SequenceRow;
  send: Send;
  readers: { target: string; enrolment?: EnrolmentRow; person?: SubscriberRow }[];
  data: Record<string, MessageData>;
  policy: SendingPolicy;
}

const sendIn = (row: SequenceRow | undefined, stepId: string | undefined): Send | undefined =>
  row?.steps.filter(isSending).find(({ id }) => id === stepId)?.send;

/** Undefined while the sequence stands still. */
async function factsOf(app: App, job: string, targets: readonly string[]): Promise<Facts | 'step-gone' | undefined> {
  const { sequenceId = '', stepId } = parseStepJob(job) ?? {};
  const row = await app.documents.get(sequences, sequenceId);
  if (!row) return undefined;
  const send = sendIn(row, stepId);
  if (!send || row.deleted) return 'step-gone';
  if (!isRunning(row)) return undefined;
  const idOf = (target: string): string => enrolmentOfTarget(sequenceId, target);
  const entered = await app.documents.getMany(enrolments, targets.map(idOf));
  const people = await getAddressees(app, [...new Set(targets.map(subscriberOf))], send.channel);
  const readers = targets.map((target) => ({
    target,
    enrolment: entered.get(idOf(target)),
    person: people.get(subscriberOf(target)),
  }));
  const policy = { barredSources: await barredSources(app.documents, send.category) };
  return { row, send, readers, data: await readData(app, [...entered.values()]), policy };
}

/** One sending step of a sequence. It takes people as they reach the step, and never ends. */
function stepJob(app: App): JobKind {
  const rendererOf = keepRenderers(app);

  async function fail(job: string, { cause, contentVersion }: Failure): Promise<void> {
    const { sequenceId = '' } = parseStepJob(job) ?? {};
    await execute(app, sequence, sequenceId, (state) => stop(state, cause, app.clock.now(), contentVersion));
  }

  return {
    async plan({ id }, { limit }) {
      // The job's row may have been written before the rows of those who were offered.
      await app.readModels.catchUp();
      const offered = await firstIn(app.documents, id, limit);
      return { targets: offered.map(({ subscriberId, entry }) => targetFor(subscriberId, entry)), cursor: null };
    },
    async prepare({ id }, targets, orderOf) {
      const { facts, stillHolds } = await readFacts(() => factsOf(app, id, targets));
      if (!facts) return undefined;
      if (facts === 'step-gone') {
        return { contentVersion: 0, prepared: targets.map((target) => ({ target, skip: { code: 'cancelled' } })) };
      }
      const { row, send, readers, data, policy } = facts;
      const { channel, sender, category } = send;
      const contentVersion = row.version;
      const render = await rendererOf(id, contentVersion, { ...send, paid: false, tracking: trackingOf(send) });
      if (!render.ok) {
        await fail(id, { cause: whyUnsendable(render.refusal), contentVersion });
        return undefined;
      }
      const people = readers.flatMap(({ person }) => person ?? []);
      const circumstancesOf = await readCircumstances(app, [row.exitWhen], people);
      const takeCopy = await copyTaker(app, id, people);
      const prepared = readers.map(({ target, enrolment, person }): Prepared => {
        if (!person || !enrolment) return { target, skip: { code: 'erased' } };
        const inAudience = enrolment.status === 'sending' && !departureOf(row, circumstancesOf(person));
        const message = { kind: 'broadcast', channel, sender, category, inAudience } as const;
        const eligible = eligibility(person, message, policy, app.clock.now());
        if (!('send' in eligible)) return { target, ...eligible };
        if (enrolment.entry === '' && !takeCopy(person)) return { target, skip: { code: 'same-person' } };
        const rendered = render.value({ ...person, data: data[enrolment.customEventId ?? ''] }, orderOf(target));
        return rendered.ok
          ? { target, dispatch: rendered.value, reader: { person, category, waitsForRoom: true } }
          : { target, fail: refusedOncePersonalised(rendered.refusal) };
      });
      return { contentVersion, prepared, stillHolds };
    },
    async categoryOf({ id }) {
      const { sequenceId = '', stepId } = parseStepJob(id) ?? {};
      // A removed step's category is not kept, and counting its copies is the safe mistake.
      return sendIn(await app.documents.get(sequences, sequenceId), stepId)?.category ?? 'marketing';
    },
    gone: ({ lane }, gone) => markUnreachableOn(app, lane, gone),
    fail: ({ id }, failure) => fail(id, failure),
  };
}

/** A restore stops each sequence as a whole, which holds its jobs. */
export const sequenceJobKinds: JobDefinition[] = [
  { kind: stepJobKind, open: stepJob, hold: () => Promise.resolve(undefined) },
];
