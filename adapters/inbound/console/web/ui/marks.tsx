import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import { label } from '../lib/labels.js';
import { may } from '../lib/rights.js';
import { showTime, useZone } from '../lib/time.js';
import type { Stats } from '../lib/types.js';
import { percent, say } from '../lib/words.js';

const tones = {
  good: ['delivered', 'working', 'done', 'sent', 'published', 'ready', 'active', 'replayed', 'completed'],
  live: ['sending', 'publishing', 'running', 'scheduled'],
  warn: [
    'awaiting-approval',
    'slow',
    'held',
    'paused',
    'unknown',
    'waiting',
    'undriven',
    'stalled',
    'unconfirmed',
    'open',
  ],
  bad: ['rejected', 'failing', 'gone', 'failed', 'stopped', 'down', 'bounced', 'overdue'],
};

export function Status({ of }: { of: string }): VNode {
  const tone = Object.entries(tones).find(([, values]) => values.includes(of.toLowerCase()))?.[0] ?? '';
  return <span class={`badge ${tone}`}>{label(of)}</span>;
}

export function Time({ at }: { at: string | null | undefined }): VNode | null {
  const zone = useZone();
  return at ? (
    <time dateTime={at} title={zone}>
      {showTime(at, zone)}
    </time>
  ) : null;
}

export const PersonLink = ({ id, name }: { id: string; name?: string }): VNode =>
  may('see a subscriber') ? <a href={path`#/people/id/${id}`}>{name ?? id}</a> : <>{name ?? id}</>;

export const ProgressBar = ({ stats }: { stats: Stats }): VNode => (
  <div
    class="bar"
    role="progressbar"
    aria-label={say('Ход отправки', 'Progress')}
    aria-valuemax={stats.total}
    aria-valuenow={stats.total - stats.pending}
    aria-valuetext={percent(stats.total - stats.pending, stats.total)}
  >
    {(['sent', 'unknown', 'failed', 'skipped'] as const).map((part) => (
      <span key={part} class={part} style={{ width: `${(100 * stats[part]) / Math.max(1, stats.total)}%` }} />
    ))}
  </div>
);

export const Share = ({ part, whole }: { part: number; whole: number }): VNode => (
  <div class="bar" aria-hidden="true">
    <span class="sent" style={{ width: `${(100 * part) / Math.max(1, whole)}%` }} />
  </div>
);
