import { requireLeader } from '../../../../application/bot/people.js';
import { progressMessageOf } from '../../../../application/bot/progress.js';
import { cancelBroadcast, pauseBroadcast, resumeBroadcast } from '../../../../application/broadcasts/commands.js';
import { type BroadcastView, listBroadcasts } from '../../../../application/broadcasts/queries.js';
import type { Feature, Handler } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { button, type Screen } from '../screen.js';
import type { Visit } from '../visit.js';
import { gist } from '../wizard/message-content.js';
import { lines, type Say, type Words } from '../words.js';
import { causeLine, controlsOf, statusLine } from './broadcast-status.js';

const listLength = 20;
const maxTextLength = 4096;

export function listScreen(broadcasts: BroadcastView[], say: Say, zone: string): Screen {
  const render = (room: number): string =>
    [
      say('📋 Мои рассылки', '📋 My broadcasts'),
      ...broadcasts.map((one, index) =>
        lines(
          `${index + 1}. ${statusLine(one, say, zone)}`,
          gist(one.content, say, room / 4),
          causeLine(one, say, room),
        ),
      ),
      broadcasts.length === 0 ? say('Рассылок пока нет.', 'There are none yet.') : '',
    ]
      .join('\n\n')
      .trim();
  // Excerpts and causes give way until twenty entries fit in one message.
  let room = 240;
  while (room > 16 && render(room).length > maxTextLength) room -= 16;
  // With one row of buttons, it is plain which broadcast they are for.
  const numbered = broadcasts.filter((one) => controlsOf(one, say).length > 0).length > 1;
  return {
    text: render(room),
    buttons: [
      ...broadcasts.map((one, index) => controlsOf(one, say, numbered ? ` №${index + 1}` : '')),
      [button(say('📣 Новая рассылка', '📣 New broadcast'), 'bc:new')],
    ],
  };
}

async function showList({ app, bot, actor, say, show }: Visit, over?: number): Promise<void> {
  const { items } = await listBroadcasts(app, actor, { limit: listLength });
  await show(listScreen(items, say, bot.settings.timezone), over);
}

const control =
  (command: typeof pauseBroadcast, done: Words): Handler =>
  async (visit, id) => {
    const { app, actor, say, tapped } = visit;
    const changed = await command(app, actor, id);
    await visit.tell(changed.ok ? say(...done) : wordRefusal(changed.refusal, say));
    if (!changed.ok && changed.refusal.kind === 'not-found') return;
    // Only its worker edits a progress message, so two edits never cross.
    if (tapped !== (await progressMessageOf(app, id))) await showList(visit, tapped);
  };

export const broadcastList: Feature = {
  menu: [{ label: ['📋 Мои рассылки', '📋 My broadcasts'], callback: 'bc:list', leadersOnly: true }],
  callbacks: {
    async 'bc:list'(visit) {
      const allowed = await requireLeader(visit.app, visit.actor);
      await (allowed.ok ? showList(visit) : visit.refuse(allowed.refusal));
    },
    'bc:pause:': control(pauseBroadcast, ['⏸ Рассылка на паузе', '⏸ Broadcast paused']),
    'bc:resume:': control(resumeBroadcast, ['▶️ Рассылка продолжена', '▶️ Broadcast resumed']),
    'bc:cancel:': control(cancelBroadcast, ['✖️ Рассылка отменена', '✖️ Broadcast cancelled']),
  },
};
