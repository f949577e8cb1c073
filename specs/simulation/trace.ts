import type { Stage } from './stage.js';

/** What was recorded, received and suffered, in order of simulated time. */
export function traceOf({ events, outside, receivers, mishaps, clockSteps }: Stage) {
  const lines: [at: number, text: string][] = [
    ...events.map(({ at, stream, event }): [number, string] => [
      at,
      `${stream} ${JSON.stringify(event).slice(0, 160)}`,
    ]),
    ...outside.arrivals.map(({ at, node, type, address, job, version, answer, leftAt }): [number, string] => [
      at,
      `>> ${type} of ${job} v${version} to ${address}, left node ${node} at ${Math.floor(leftAt)}: ${answer}`,
    ]),
    ...receivers.posted.map(({ at, id, url, answer }): [number, string] => [
      at,
      `>> webhook ${id} to ${url}: ${answer}`,
    ]),
    ...mishaps.map(({ from, to, node }): [number, string] => [from, `!! node ${node}, until ${Math.floor(to)}`]),
    ...clockSteps.map(({ at, ms }): [number, string] => [at, `!! the clock is set back ${ms} ms`]),
  ];
  return lines
    .sort(([a], [b]) => a - b)
    .map(([at, text]) => `${String(Math.floor(at)).padStart(6)} ${text}`)
    .join('\n');
}
