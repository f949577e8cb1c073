import { wizardKey } from '../../../../application/people/wizard-state.js';
import { StoreUnavailable } from '../../../../application/ports/store-unavailable.js';
import type { App } from '../../../../application/runtime/app.js';
import { defaultSender } from '../../../../domain/kernel/sender.js';
import type { Draft } from './draft.js';

/** All that is kept of one person's wizard. */
interface Desk {
  draft: Draft | null;
  /** The message that shows the draft as it is now; null until Telegram has taken it. */
  panel: number | null;
  /** Earlier panels, of earlier wizards too. Their buttons can neither finish nor cancel a draft. */
  retired: number[];
}

/** The desks at further bots are kept with the default bot's, so that erasure needs no list of bots. */
type Desks = Desk & { others?: Record<string, Desk> };

export interface OpenDesk extends Desk {
  save: (changes: Partial<Desk>) => Promise<void>;
}

const keepMs = 30 * 86_400_000;
const maxRetired = 200;
const maxTries = 5;
const empty: Desks = { draft: null, panel: null, retired: [] };

const deskAt = (bot: string, { others, ...usual }: Desks): Desk =>
  bot === defaultSender ? usual : { ...empty, ...others?.[bot] };

const withDesk = (bot: string, desks: Desks, desk: Desk): Desks =>
  bot === defaultSender ? { ...desks, ...desk } : { ...desks, others: { ...desks.others, [bot]: desk } };

export async function openDesk({ workingState }: App, subscriberId: string, bot: string): Promise<OpenDesk> {
  const key = wizardKey(subscriberId);
  async function read(): Promise<{ desks: Desks; version?: string }> {
    const stored = await workingState.get(key);
    return { desks: (stored?.value as Desks | undefined) ?? empty, version: stored?.version };
  }
  let known = await read();

  /** A change at another bot is no conflict, so the write is made again on top of it. */
  async function write(next: Desk): Promise<void> {
    for (let tries = 0; tries < maxTries; tries++) {
      const desks = withDesk(bot, known.desks, next);
      const version = await workingState.put(key, desks, known.version, keepMs);
      if (version !== undefined) {
        known = { desks, version };
        return;
      }
      const found = await read();
      const untouched = JSON.stringify(deskAt(bot, found.desks)) === JSON.stringify(deskAt(bot, known.desks));
      // Without a version it was erased meanwhile, and must not come back.
      if (!untouched || found.version === undefined) break;
      known = found;
    }
    throw new StoreUnavailable('This wizard', 'another process has just changed it');
  }

  const desk: OpenDesk = {
    ...deskAt(bot, known.desks),
    async save({ draft = desk.draft, panel = desk.panel }) {
      const earlier = desk.panel === null ? desk.retired : [...desk.retired, desk.panel];
      const next: Desk = { draft, panel, retired: earlier.filter((id) => id !== panel).slice(-maxRetired) };
      await write(next);
      Object.assign(desk, next);
    },
  };
  return desk;
}
