import type { Segment } from '../../domain/audiences/audience.js';
import { trackingOf } from '../../domain/broadcasts/broadcast.js';
import { checkMentions, checkTemplate } from '../../domain/content/template-check.js';
import { ok, refuse, type Refused, type Result } from '../../domain/kernel/result.js';
import { sentBy } from '../../domain/kernel/sender.js';
import { checkProfile } from '../../domain/people/profile.js';
import { startTagField } from '../../domain/people/start-tag.js';
import { checkKey } from '../../domain/people/subscriber-limits.js';
import type { Definition } from '../../domain/sequences/sequence.js';
import type { Changes, Send, Wait, WantedStep } from '../../domain/sequences/step.js';
import type { Trigger } from '../../domain/sequences/trigger.js';
import { resolveSegment } from '../audiences/resolve.js';
import { channelRules } from '../content/channels.js';
import { storedFieldNames } from '../people/queries.js';
import { openList } from '../people/list-names.js';
import type { App } from '../runtime/app.js';
import { unknownSender } from '../runtime/senders.js';

/** A step as it comes from outside: its content may name a template, and its lists go by any of their names. */
export type GivenStep = Pick<WantedStep, 'id' | 'if'> &
  (
    | { send: Pick<Send, 'channel' | 'sender' | 'tracking'> & Partial<Pick<Send, 'category'>> & { content: unknown } }
    | { wait: Wait }
    | { set: Changes }
  );

/** A definition is one event, which must fit in an EventStoreDB append. */
const maxBytes = 900_000;

const within = (path: string, { refusal }: Refused): Refused => ({
  ok: false,
  refusal: { ...refusal, field: refusal.field ? `${path}.${refusal.field}` : path },
});

const dataOf = ({ type }: Trigger): 'any' | undefined => (type === 'event' ? 'any' : undefined);

/** The custom fields that the sequence itself gives people. Its texts may name them although nobody has them yet. */
const fieldsGivenBy = ({ trigger, steps }: Definition<GivenStep>): string[] => [
  ...(trigger.type === 'started' ? [startTagField] : []),
  ...steps.flatMap((step) => ('set' in step ? Object.keys(step.set.fields ?? {}) : [])),
];

/** A mistyped placeholder would overwrite the field with a blank, for everyone who passes the step. */
async function badValue(
  app: App,
  { fields = {} }: Changes,
  whole: Definition<GivenStep>,
): Promise<Refused | undefined> {
  for (const [name, text] of Object.entries(fields)) {
    if (typeof text !== 'string' || !text.includes('{{')) continue;
    const mentions = checkTemplate({ text });
    const known = [...(await storedFieldNames(app)), ...fieldsGivenBy(whole)];
    const checked = mentions.ok ? checkMentions(mentions.value, known, dataOf(whole.trigger)) : mentions;
    if (!checked.ok) return { ok: false, refusal: { ...checked.refusal, field: `fields.${name}` } };
  }
  return undefined;
}

async function vetStep(app: App, given: GivenStep, whole: Definition<GivenStep>): Promise<Result<WantedStep>> {
  const condition = given.if && (await resolveSegment(app, given.if, 'if'));
  if (condition && !condition.ok) return condition;
  const common = { id: given.id, if: condition?.value };
  if ('wait' in given) return ok({ ...common, wait: given.wait });
  if ('set' in given) {
    const { lists, removeLists, ...rest } = given.set;
    const invalid = checkProfile({ ...rest, lists, leftLists: removeLists }) ?? (await badValue(app, rest, whole));
    if (invalid) return within('set', invalid);
    const keysOf = (names?: string[]): Promise<string[]> | undefined =>
      names && Promise.all(names.map((name) => openList(app, name)));
    return ok({ ...common, set: { ...rest, lists: await keysOf(lists), removeLists: await keysOf(removeLists) } });
  }
  const { channel, sender, category = 'marketing', tracking } = given.send;
  const rules = channelRules[channel];
  const content = unknownSender(app, channel, sender) ?? (await rules.resolve(app, given.send.content));
  if (!content.ok) return within('send', content);
  const expected = { data: dataOf(whole.trigger), coming: fieldsGivenBy(whole) };
  const accepted = await rules.accept(app, { content: content.value, paid: false, ...expected });
  if (!accepted.ok) return within('send', accepted);
  const send = { channel, ...sentBy(sender), category, content: content.value };
  return ok({ ...common, send: { ...send, tracking: trackingOf({ channel, tracking }) } });
}

/** A list that is not there yet is made, as it would be for a subscriber, so a sequence may come before its people. */
async function vetTrigger(app: App, trigger: Trigger): Promise<Result<Trigger>> {
  const refused =
    (trigger.type === 'started' ? unknownSender(app, 'telegram', trigger.sender) : undefined) ??
    (trigger.type === 'list-joined' ? checkKey('list', trigger.list) : undefined);
  if (refused) return within('trigger', refused);
  return ok(trigger.type === 'list-joined' ? { ...trigger, list: await openList(app, trigger.list) } : trigger);
}

/** Makes a definition fit to be stored. Templates and saved segments are copied in as they are now. */
export async function vet(app: App, given: Definition<GivenStep>): Promise<Result<Definition<WantedStep>>> {
  await app.readModels.catchUp();
  const steps: WantedStep[] = [];
  for (const [place, step] of given.steps.entries()) {
    const vetted = await vetStep(app, step, given);
    if (!vetted.ok) return within(`steps.${place}`, vetted);
    steps.push(vetted.value);
  }
  const exitWhen: Result<Segment | null> = given.exitWhen
    ? await resolveSegment(app, given.exitWhen, 'exitWhen')
    : ok(null);
  if (!exitWhen.ok) return exitWhen;
  if (Buffer.byteLength(JSON.stringify([steps, exitWhen])) > maxBytes) {
    const message = `A sequence holds at most ${maxBytes} bytes; split it in two`;
    return refuse('invalid', 'sequence-too-large', message, { field: 'steps', details: { limit: maxBytes } });
  }
  const trigger = await vetTrigger(app, given.trigger);
  return trigger.ok ? ok({ name: given.name, trigger: trigger.value, steps, exitWhen: exitWhen.value }) : trigger;
}

/** What the settings lack to send a step. It is refused when the sequence is turned on, and not when someone is due. */
export function unsendable(app: App, steps: readonly WantedStep[]): Refused | undefined {
  for (const [place, step] of steps.entries()) {
    if (!('send' in step)) continue;
    const { send } = step;
    const lack = channelRules[send.channel].lacks(app, { ...send, paid: false, tracking: trackingOf(send) });
    if (lack) return within(`steps.${place}.send`, lack);
  }
  return undefined;
}
