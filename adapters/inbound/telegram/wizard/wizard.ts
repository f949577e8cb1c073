import { ok } from '../../../../domain/kernel/result.js';
import type { Flow, Handler, Turn, Visit } from '../feature.js';
import { refusalNotice } from '../refusals.js';
import { button } from '../screen.js';
import type { Message } from '../updates/update.js';
import { lines, type Words } from '../words.js';
import { type OpenDesk, openDesk } from './desk.js';
import { type Draft, type Move, refusedAlbum } from './draft.js';

export const outdated: Words = [
  'Эта кнопка устарела: мастер уже закрыт или ушёл дальше.',
  'This button is out of date: the wizard has closed or moved on.',
];

/** Starts `flow` with the given move. With `keep`, it goes on with an open draft of the same flow. */
export async function openWizard(visit: Visit, flow: Flow, move: Move, { keep = false } = {}): Promise<void> {
  const desk = await openDesk(visit.app, visit.actor.id, visit.bot.settings.name);
  const fresh = { flow: flow.name, step: move.to, id: visit.app.random.uuid() };
  const turn = turnOf(visit, flow, {
    ...(keep && desk.draft?.flow === flow.name ? desk.draft : fresh),
    ...move.changes,
  });
  if (await admitted(turn)) await makeMove(turn, desk, move);
}

/** Handles the callbacks that begin with `prefix`, for whichever flow is open. */
export const continueWizard =
  (prefix: string): Handler =>
  async (visit, action) => {
    const { desk, turn } = await resume(visit);
    if (turn?.flow.prefix !== prefix) return visit.tell(visit.say(...outdated));
    if (action !== 'cancel' && !(await admitted(turn))) return;
    const step = turn.flow.steps.find(({ taps = {} }) => Object.hasOwn(taps, action));
    const move = action === 'cancel' ? { to: 'cancel' } : await step?.taps?.[action]?.(turn);

    // A button names an action, not the draft that stood above it, so only the current panel may decide.
    const superseded = desk.panel === null || desk.retired.includes(visit.tapped ?? desk.panel);
    if (move && !(superseded && ['finish', 'cancel'].includes(move.to))) return makeMove(turn, desk, move);
    await makeMove(turn, desk, { to: turn.draft.step, notice: visit.say(...outdated), place: 'below' });
  };

/** Says whether the open wizard, if any, took the message. */
export async function offerMessage(visit: Visit, message: Message): Promise<boolean> {
  const { desk, turn } = await resume(visit);
  if (!turn) return false;
  const { flow, draft } = turn;
  const step =
    flow.steps.find(({ claims }) => claims?.(draft, message)) ?? flow.steps.find(({ name }) => name === draft.step);
  const allowed = step?.capture && (await flow.admit(turn, draft));
  if (allowed && !allowed.ok) {
    await turn.refuse(allowed.refusal);
    // A conflict, such as Telegram not answering, may pass, and must not cost the person their draft.
    if (allowed.refusal.kind !== 'conflict') await desk.save({ draft: null, panel: null });
    return true;
  }
  // A draft with no panel was saved by a handler that died, or could not reply.
  const redraw: Move | undefined = desk.panel === null ? { to: draft.step } : undefined;
  if (message.message_id === draft.lastMessageId) {
    if (redraw) await makeMove(turn, desk, redraw);
    return true;
  }
  const move = (await step?.capture?.(turn, message)) ?? leftoverMove(turn, message) ?? redraw;
  if (move) await makeMove(turn, desk, { ...move, changes: { ...move.changes, lastMessageId: message.message_id } });
  return move !== undefined;
}

/** No message is dropped without a word. In forwarded mode, one that no step wants is left to the owner's bot. */
function leftoverMove(turn: Turn, message: Message): Move | undefined {
  const { bot, flow, draft, say } = turn;
  if (bot.settings.updates === 'forwarded') return undefined;
  const taken = flow.steps.map(({ leftover }) => leftover?.(turn, message)).find(Boolean);
  if (taken) return taken;
  const { media_group_id: id } = message;
  if (id !== undefined && id === draft.album?.id) return { to: draft.step, place: 'nowhere' };
  const notice = say(
    '⚠️ Это сообщение в черновик не попало: сейчас нужен выбор кнопкой.',
    '⚠️ That message is not in the draft: a button is needed now.',
  );
  return { to: draft.step, notice, changes: id === undefined ? {} : { album: refusedAlbum(id) } };
}

export const hasWizard = async (visit: Visit): Promise<boolean> => (await resume(visit)).turn !== undefined;

export async function endWizard({ app, bot, actor }: Visit): Promise<void> {
  const desk = await openDesk(app, actor.id, bot.settings.name);
  if (desk.draft) await desk.save({ draft: null, panel: null });
}

async function resume(visit: Visit): Promise<{ desk: OpenDesk; turn?: Turn }> {
  const desk = await openDesk(visit.app, visit.actor.id, visit.bot.settings.name);
  const { draft } = desk;
  const flow = visit.bot.features.flatMap(({ flows = [] }) => flows).find(({ name }) => name === draft?.flow);
  // A draft saved by another version may name a flow or a step that is gone.
  return draft && flow?.steps.some(({ name }) => name === draft.step)
    ? { desk, turn: turnOf(visit, flow, draft) }
    : { desk };
}

const turnOf = (visit: Visit, flow: Flow, draft: Draft): Turn => ({
  ...visit,
  flow,
  draft,
  offer: (action, ...label) => button(visit.say(...label), flow.prefix + action),
});

async function admitted(turn: Turn): Promise<boolean> {
  const allowed = await turn.flow.admit(turn, turn.draft);
  if (!allowed.ok) await turn.refuse(allowed.refusal);
  return allowed.ok;
}

async function makeMove(from: Turn, desk: OpenDesk, { to, changes, notice, place }: Move): Promise<void> {
  const turn = { ...from, draft: { ...from.draft, ...changes, step: to } };
  const { flow, draft, tapped, say } = turn;
  if (place === 'nowhere' && desk.panel !== null) return desk.save({ draft });
  // Only the wizard's own messages are edited: a button may stand on the menu, or on another bot's screen.
  const ownTapped = [desk.panel, ...desk.retired].includes(tapped ?? NaN) ? tapped : undefined;
  const over = place === 'below' ? undefined : place === 'over-panel' ? (desk.panel ?? undefined) : ownTapped;

  if (to === 'finish' || to === 'cancel') {
    const ended = to === 'finish' ? await flow.finish(turn) : ok({ text: say('✖️ Отменено.', '✖️ Cancelled.') });
    if (!ended.ok) return makeMove(from, desk, { to: from.draft.step, notice: refusalNotice(ended.refusal, say) });
    await desk.save({ draft: null, panel: null });
    await turn.show(ended.value, over);
    return;
  }

  const step = flow.steps.find(({ name }) => name === to);
  if (!step) throw new Error(`The flow ${flow.name} has no step ${to}`);
  const { text, buttons = [] } = await step.screen(turn);
  const cancel = turn.offer('cancel', '✖️ Отмена', '✖️ Cancel');
  await desk.save({ draft, panel: null });
  const panel = await turn.show({ text: lines(notice && `${notice}\n`, text), buttons: [...buttons, [cancel]] }, over);
  if (panel !== undefined) await desk.save({ panel });
}
