import { leasedReader, type Reader } from '../../../application/engagement/bounce-reader.js';
import type { Reporting } from '../../../application/engagement/bounce-reporting.js';
import type { Metric } from '../../../application/ports/observability.js';
import { allEnded } from '../../../application/runtime/all-ended.js';
import type { App } from '../../../application/runtime/app.js';
import { untilBeat } from '../../../application/runtime/workers.js';
import { type Bindings, type Finding, join } from './joiner.js';
import { defaultLimits, openJournal } from './journal.js';
import { parseLine } from './line.js';
import { tail } from './tail.js';

const linesRead: Metric = { name: 'vestnik_postfix_log_lines_total', help: 'Lines read from the Postfix log' };

/** A report may wait for the sender or the disk, and one at a time would fall behind a fast campaign. */
const reportsAtOnce = 16;

/** A crash replays the lines since the last save, which is harmless. */
const defaultPace = { pollMs: 500, saveMs: 2000, missingMs: 60_000 };

export function followPostfixLog(
  app: App,
  path: string,
  reporting: Reporting,
  pace = defaultPace,
  limits = defaultLimits,
): Reader {
  const { clock } = app;
  return leasedReader(app, 'postfix-log', async (lease, setTrouble) => {
    const journal = await openJournal(app, limits);
    const startedAt = clock.elapsed();
    let { place } = journal;
    let saved = { place, at: startedAt };
    async function save(): Promise<void> {
      if (place === saved.place || !lease.held()) return;
      await journal.save(place);
      saved = { place, at: clock.elapsed() };
    }

    for await (const block of tail(path, place, app.logger)) {
      if (typeof block !== 'string') {
        const findings = await follow(journal.bindings, block.lines, reporting, clock.now());
        // The bindings are now ahead of the place, so a stop in the middle of a block saves neither.
        if (!(await reportAll(findings, reporting, lease.signal))) return;
        place = block.place;
        app.metrics.add(linesRead, {}, block.lines.length);
      }
      if (clock.elapsed() - saved.at >= pace.saveMs) await save();
      // Postfix creates the file with its first line, so only one that never comes is a mistake.
      const absent = block === 'missing' && clock.elapsed() - startedAt > pace.missingMs && place.offset === 0;
      setTrouble(absent ? `${path} does not exist` : undefined);
      if (typeof block === 'string') await clock.sleep(untilBeat(clock.elapsed(), pace.pollMs), lease.signal);
      if (lease.signal.aborted) break;
    }
    await save();
  });
}

async function follow(bindings: Bindings, lines: string[], { isOurs }: Reporting, now: number): Promise<Finding[]> {
  const findings = [];
  for (const text of lines) {
    const line = parseLine(text);
    if (!line) continue;
    const ours = line.said.kind === 'identified' && (await isOurs(line.said.messageId));
    const finding = join(bindings, line, ours, now);
    if (finding) findings.push(finding);
  }
  return findings;
}

/** Gives false when it was stopped before the last. */
async function reportAll(findings: Finding[], { report }: Reporting, signal: AbortSignal): Promise<boolean> {
  let next = 0;
  async function work(): Promise<void> {
    for (let finding; !signal.aborted && (finding = findings[next++]);) await report(finding.messageId, finding.report);
  }
  await allEnded(Array.from({ length: reportsAtOnce }, work));
  return next >= findings.length;
}
