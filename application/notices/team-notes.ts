import { dayMs, formatWall, instantOf, sinceMidnight, wallOf } from '../../domain/kernel/wall-clock.js';
import { notice, raise } from '../../domain/notices/notice.js';
import { findAll } from '../../projections/kernel/page.js';
import { subscribers } from '../../projections/people/subscribers.js';
import { countNewcomers } from '../leaders/newcomers.js';
import { everyLeader } from '../leaders/queries.js';
import type { App } from '../runtime/app.js';
import { execute, load } from '../runtime/streams.js';
import { repeat } from '../runtime/workers.js';
import { botFor } from './leaders.js';

const noteTime = sinceMidnight('10:00');

/** After downtime, one note covers up to this many days. */
const maxDays = 7;

/** A sleep does not follow a clock that is set, or a machine that is suspended. */
const maxSleepMs = 3_600_000;

/** At ten each morning, raises a note for each of this bot's leaders whose team has new members. */
export function raiseTeamNotes(app: App, sender: string, onRaised: () => void, signal: AbortSignal): Promise<void> {
  const { clock, timezone } = app;
  // A day is named by its midnight on the zone's wall clock.
  const dueOn = (day: number): number => instantOf(day + noteTime, timezone);
  let noted: number | undefined;

  async function note(id: string, day: number): Promise<void> {
    const noticeOf = (on: number): string => `team-${formatWall(on).slice(0, 10)}-${id}`;
    const until = dueOn(day);
    let since = day - dayMs;
    if ((await countNewcomers(app, id, { from: dueOn(day - maxDays * dayMs), until })) === 0) return;
    while (since > day - maxDays * dayMs && (await load(app, notice, noticeOf(since))).state === 'absent')
      since -= dayMs;
    const about = { kind: 'newcomers', id, from: dueOn(since), until } as const;
    if ((await countNewcomers(app, id, about)) === 0) return;
    await execute(app, notice, noticeOf(day), (state) => raise(state, { sender, about, at: until }));
    onRaised();
  }

  return repeat(app, 'team-notes', 0, signal, async () => {
    const day = Math.floor((wallOf(clock.now(), timezone) - noteTime) / dayMs) * dayMs;
    if (day !== noted) {
      await app.readModels.catchUpPatiently(['sending']);
      for await (const leaders of findAll(app.documents, subscribers, { where: everyLeader, orderBy: 'joinKey' })) {
        for (const leader of leaders) if (!signal.aborted && botFor(app, leader) === sender) await note(leader.id, day);
        await clock.sleep(0);
      }
      noted = day;
    }
    await clock.sleep(Math.min(maxSleepMs, Math.max(1000, dueOn(day + dayMs) - clock.now())), signal);
  });
}
