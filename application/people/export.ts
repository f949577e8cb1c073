import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import type { Category } from '../../domain/people/consent.js';
import { findAll } from '../../projections/kernel/page.js';
import { type SubscriberRow, subscribers } from '../../projections/people/subscribers.js';
import { noteAct } from '../access/acts.js';
import type { App } from '../runtime/app.js';
import { botNames, declaredBots } from '../runtime/senders.js';
import { csvLines, csvStart } from './csv/lines.js';
import { guard, timeCell } from './csv/spreadsheet-text.js';
import { joinNames } from './csv/values.js';
import { botCell, botTitle } from './import/bot-columns.js';
import { type ColumnName, columnNames, fieldTitle } from './import/titles.js';
import { storedFieldNames } from './queries.js';

/** Everyone but the erased, in order of joining, as CSV that an import reads back. */
export async function* exportSubscribers(app: App, actor: Actor): AsyncGenerator<string> {
  if (!may(actor, 'export subscribers')) throw new Error(forbidden('export subscribers').refusal.message);
  await app.readModels.catchUp();
  await noteAct(app, 'subscribers.exported');
  const fields = await storedFieldNames(app);
  const bots = declaredBots(app).length > 1 ? botNames(app) : [];
  yield exportHeader(fields, bots);

  const everyone = { where: [{ field: 'erased', eq: false }], orderBy: 'joinKey' } as const;
  for await (const rows of findAll(app.documents, subscribers, everyone)) {
    yield csvLines(
      rows.map((row) => {
        const cells = cellsOf(row);
        const custom = fields.map((name) => text(Object.hasOwn(row.fields, name) ? row.fields[name] : null));
        return [...columnNames.map((column) => cells[column]), ...bots.map((bot) => botCell(row, bot)), ...custom];
      }),
    );
    await app.clock.sleep(0);
  }
}

export const exportHeader = (fields: readonly string[], bots: readonly string[] = []): string =>
  csvStart([[...columnNames, ...bots.map(botTitle), ...fields.map((name) => guard(fieldTitle(name)))]]);

const text = (value: string | number | boolean | null | undefined): string => guard(String(value ?? ''));

function cellsOf(row: SubscriberRow): Record<ColumnName, string> {
  const withdrawal = (category: Category): string => (row.answers[category] === 'withdrawn' ? 'withdrawn' : '');
  return {
    id: text(row.id),
    name: text(row.name),
    telegram_id: text(row.telegramId),
    email: text(row.email),
    role: row.role,
    leader_id: text(row.leaderId),
    magnet_parent_id: text(row.magnetParentId),
    funnel_stage: text(row.funnelStage),
    last_active_at: timeCell(row.activeAt || undefined),
    optin_marketing: String(row.consent.marketing),
    status: row.status,
    source: text(row.source),
    lists: text(joinNames(row.lists)),
    consent_marketing: withdrawal('marketing'),
    consent_urgent: withdrawal('urgent'),
    consent_digest: withdrawal('digest'),
    consent_report: withdrawal('report'),
    vestnik_left_lists: text(joinNames(row.leftLists)),
    vestnik_unconfirmed: row.confirmation === 'pending' ? 'true' : '',
    vestnik_language: text(row.language),
    vestnik_telegram_unreachable_at: timeCell(row.unreachableAt.telegram),
    vestnik_email_unreachable_at: timeCell(row.unreachableAt.email),
    vestnik_username: text(row.username),
    vestnik_timezone: text(row.timezone),
    vestnik_joined_at: timeCell(row.joinedAt ?? undefined),
  };
}
