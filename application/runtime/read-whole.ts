import { StoreUnavailable } from '../ports/store-unavailable.js';
import type { App } from './app.js';

const maxTries = 3;

/**
 * Reads from read models that held the whole log throughout. Had they been dropped meanwhile, a missing row would pass
 * for something that does not exist, such as a sequence or an endpoint.
 */
export async function readWhole<Value>({ readModels }: App, read: () => Promise<Value>): Promise<Value> {
  for (let tries = 0; tries < maxTries; tries++) {
    const epoch = await readModels.epoch();
    await readModels.catchUp();
    const value = await read();
    if ((await readModels.epoch()) === epoch) return value;
  }
  throw new StoreUnavailable('The read model', 'it keeps being replaced');
}
