import type { App } from './app.js';

export interface Allowance {
  name: string;
  requests: number;
  windowMs: number;
}

interface Window {
  used: number;
  endsAt: number;
}

const keyOf = async (app: App, { name }: Allowance, who: string): Promise<string> =>
  `allowance:${name}:${(await app.installation()).sign('allowance', who)}`;

/** Counts one request against `who`, across processes. False when their allowance is used up. */
export async function admit(app: App, allowance: Allowance, who: string): Promise<boolean> {
  const { requests, windowMs } = allowance;
  const key = await keyOf(app, allowance, who);
  // Each lost race is a request that was admitted, so the allowance runs out before the attempts do.
  for (let attempts = 0; attempts <= requests; attempts++) {
    const entry = await app.workingState.get(key);
    const now = app.clock.now();
    const stored = entry?.value as Window | undefined;
    const { used, endsAt } = stored && stored.endsAt > now ? stored : { used: 0, endsAt: now + windowMs };
    if (used >= requests) return false;
    if (await app.workingState.put(key, { used: used + 1, endsAt }, entry?.version, endsAt - now)) return true;
  }
  return false;
}

/** Takes back a request that turned out not to count. If it loses a race, the request stays counted. */
export async function giveBack(app: App, allowance: Allowance, who: string): Promise<void> {
  const key = await keyOf(app, allowance, who);
  const entry = await app.workingState.get(key);
  if (!entry) return;
  const { used, endsAt } = entry.value as Window;
  const leftMs = endsAt - app.clock.now();
  if (leftMs > 0) await app.workingState.put(key, { used: used - 1, endsAt }, entry.version, leftMs);
}
