import type { Person } from '../../../application/people/telegram-people.js';
import { actingAs } from '../../../application/runtime/app.js';
import type { Bot, Visit } from './feature.js';
import { refusalNotice } from './refusals.js';
import { reply } from './reply.js';
import type { Receipt } from './updates/receipt.js';
import type { Incoming } from './updates/update.js';
import { sayIn } from './words.js';

export interface Arrival {
  incoming: Incoming;
  receipt: Receipt | undefined;
  /** While true, the update takes effect but shows nothing. */
  muted: () => boolean;
}

export function createVisit(bot: Bot, { incoming, receipt, muted }: Arrival, person: Person | undefined): Visit {
  const { sender } = incoming;
  const say = sayIn(sender.language ?? person?.language);
  const show: Visit['show'] = async (screen, over) => {
    receipt?.give();
    return muted() ? undefined : reply(bot, sender.id, screen, over);
  };
  // No subscriber has the empty id, so a stranger owns nothing; an administrator need not have joined.
  const actor = {
    kind: 'person',
    id: person?.id ?? '',
    admin: bot.settings.adminTelegramIds.includes(sender.id),
    bot: bot.settings.name,
  } as const;
  return {
    bot,
    app: actingAs(bot.app, actor),
    sender,
    person,
    actor,
    say,
    tapped: incoming.kind === 'tap' ? incoming.messageId : undefined,
    show,
    async tell(text) {
      if (!receipt?.give(text)) await show({ text });
    },
    async refuse(refusal) {
      await show({ text: refusalNotice(refusal, say) });
    },
  };
}
