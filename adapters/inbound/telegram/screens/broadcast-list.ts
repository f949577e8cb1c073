import { leftCopies } from '../../../../application/amendments/report.js';
import { cancelBroadcast, pauseBroadcast, resumeBroadcast } from '../../../../application/broadcasts/commands.js';
import { maxHistoryPages, readHistory } from '../../../../application/broadcasts/history.js';
import type { BroadcastView } from '../../../../application/broadcasts/views.js';
import { progressMessageOf } from '../../../../application/notices/progress.js';
import { requireLeader } from '../../../../application/people/leaders.js';
import type { SegmentPreset } from '../../../../domain/audiences/segment-preset.js';
import { editedIn } from '../edited.js';
import type { Feature, Handler, Visit } from '../feature.js';
import { wordRefusal } from '../refusals.js';
import { button, type Button, type Screen } from '../screen.js';
import { showDate } from '../typed-time.js';
import { nameOfSegment } from '../wizard/segment-step.js';
import { excerpt, fitted, lines, maxTextLength, type Say, type Words } from '../words.js';
import { amendmentLine } from './amendment-status.js';
import {
  badges,
  causeLine,
  controlsOf,
  correctionLine,
  duplicatesLine,
  leftOutLine,
  listButton,
  progressScreen,
  statusLine,
  titleOf,
} from './broadcast-status.js';
import { broadcastResultsButton } from './results.js';

/** Only what someone has received can be recalled or corrected. A failed broadcast has its own way to be fixed. */
function amendmentsOffered({ id, status, stats, recall }: BroadcastView, say: Say, suffix: string): Button[] {
  if (stats.sent === 0 || (recall && !leftCopies(recall))) return [];
  const correct = button(say('✏️ Исправить', '✏️ Correct') + suffix, `bc:correct:${id}`);
  return [
    ...(status === 'failed' || status === 'rejected' ? [] : [correct]),
    button(say('🗑 Отозвать', '🗑 Recall') + suffix, `bc:recall:${id}`),
  ];
}

interface Listing {
  segments?: SegmentPreset[];
  /** From 0. */
  page?: number;
  more?: boolean;
}

export function listScreen(broadcasts: BroadcastView[], say: Say, zone: string, listing: Listing = {}): Screen {
  const { segments = [], page = 0, more = false } = listing;
  const about = ({ audience, startedAt, sendAt, sendAtLocal, createdAt }: BroadcastView, room: number): string =>
    [
      excerpt(nameOfSegment(segments, audience.segment, say), room),
      // The status line of one that waits for its time shows that time.
      ...(startedAt === null && (sendAt !== null || sendAtLocal) ? [] : [showDate(startedAt ?? createdAt, zone)]),
    ].join(' · ');
  const render = (room: number): string =>
    [
      say('📋 Мои рассылки', '📋 My broadcasts'),
      ...broadcasts.map((one, index) =>
        lines(
          `${index + 1}. ${statusLine(one, say, zone)}`,
          titleOf(one, say, room / 4),
          about(one, room),
          causeLine(one, say, room),
          duplicatesLine(one, say),
          leftOutLine(one, say),
          amendmentLine(one, say),
          correctionLine(one, say),
        ),
      ),
      broadcasts.length === 0 ? say('Рассылок пока нет.', 'There are none yet.') : '',
    ]
      .join('\n\n')
      .trim();
  // Excerpts and causes give way until twenty entries fit in one message.
  let room = 240;
  while (room > 16 && render(room).length > maxTextLength) room -= 16;
  const suffix = (index: number): string => (broadcasts.length > 1 ? ` №${index + 1}` : '');
  // With one row of controls, it is plain which broadcast they are for.
  const numbered = broadcasts.filter((one) => controlsOf(one, say).length > 0).length > 1;
  return {
    text: fitted(render(room)),
    buttons: [
      ...broadcasts.flatMap((one, index) => [
        controlsOf(one, say, numbered ? suffix(index) : ''),
        [...broadcastResultsButton(one, say, suffix(index)), ...amendmentsOffered(one, say, suffix(index))],
      ]),
      [
        ...(page > 0 ? [button(say('← Новее', '← Newer'), `bc:page:${page - 1}`)] : []),
        ...(more ? [button(say('Раньше →', 'Older →'), `bc:page:${page + 1}`)] : []),
      ],
      [button(say('📣 Новая рассылка', '📣 New broadcast'), 'bc:new')],
    ],
  };
}

async function showList({ app, bot, actor, say, show }: Visit, over?: number, page = 0): Promise<void> {
  const { segments } = await editedIn(bot);
  const { items, more } = await readHistory(app, actor, page);
  await show(listScreen(items, say, bot.settings.timezone, { segments, page, more }), over);
}

async function openList(visit: Visit, over?: number, page?: number): Promise<void> {
  const allowed = await requireLeader(visit.app, visit.actor);
  await (allowed.ok ? showList(visit, over, page) : visit.refuse(allowed.refusal));
}

const turnPage: Handler = (visit, argument) =>
  openList(visit, visit.tapped, /^\d+$/.test(argument) ? Math.min(Number(argument), maxHistoryPages - 1) : 0);

const control =
  (command: typeof pauseBroadcast, done: Words): Handler =>
  async (visit, id) => {
    const { app, actor, say, tapped } = visit;
    const changed = await command(app, actor, id);
    const waits = changed.ok && changed.value.status === 'awaiting-approval';
    await visit.tell(
      changed.ok ? say(...(waits ? badges['awaiting-approval'] : done)) : wordRefusal(changed.refusal, say),
    );
    if (!changed.ok && changed.refusal.kind === 'not-found') return;
    // Only its worker edits a progress message, so two edits never cross.
    if (tapped === (await progressMessageOf(app, id))) return;
    if (!changed.ok) return showList(visit, tapped);
    // A list drawn again would put Resume, or the next broadcast's Cancel, under a double tap.
    const { text } = progressScreen(changed.value, say, visit.bot.settings.timezone);
    await visit.show({ text, buttons: [[listButton(say)]] }, tapped);
  };

export const broadcastList: Feature = {
  menu: [{ label: ['📋 Мои рассылки', '📋 My broadcasts'], callback: 'bc:list', leadersOnly: true }],
  callbacks: {
    'bc:list': (visit) => openList(visit),
    'bc:list:here': (visit) => openList(visit, visit.tapped),
    'bc:page:': turnPage,
    'bc:pause:': control(pauseBroadcast, ['⏸ Рассылка на паузе', '⏸ Broadcast paused']),
    'bc:resume:': control(resumeBroadcast, ['▶️ Рассылка продолжена', '▶️ Broadcast resumed']),
    'bc:cancel:': control(cancelBroadcast, ['✖️ Рассылка отменена', '✖️ Broadcast cancelled']),
  },
};
