import { retentionLease } from '../../application/retention/worker.js';
import { type Check, fine, problem } from './check.js';
import { formatCheck } from './format.js';
import { readModelsCheck } from './stores.js';

export const retentionCheck: Check = {
  subject: 'Retention',
  needs: [readModelsCheck.subject, formatCheck.subject],
  async run({ app, settings: { retentionDays } }) {
    const trouble = (await app.leases.inspect(retentionLease))?.note;
    if (trouble) return [problem(`it is stuck. ${trouble}`, 'remove that cause; it goes on by itself')];
    return [fine(retentionDays ? `detail is kept for ${retentionDays} d` : 'everything is kept')];
  },
};
