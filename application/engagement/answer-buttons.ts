import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { foldName } from '../../domain/people/field-values.js';
import { readAnswerButton, type Tapper } from '../content/telegram/answer-buttons.js';
import { amend } from '../people/commands.js';
import type { App } from '../runtime/app.js';

/** The button's signature is the right to set those fields. Safe to repeat, and a later tap replaces an earlier one. */
export async function tapAnswerButton(
  app: App,
  subscriberId: string,
  data: string,
  tapper: Tapper,
): Promise<Result<null>> {
  const set = await readAnswerButton(app, data, tapper);
  if (!set) return refuse('forbidden', 'button-unknown', 'This button does not work');
  const saved = await amend(app, subscriberId, ({ fields }) => {
    // A field that they have in another case is the same field.
    const ownSpelling = (name: string): string =>
      Object.keys(fields).find((own) => foldName(own) === foldName(name)) ?? name;
    return {
      profile: { fields: Object.fromEntries(Object.entries(set).map(([name, value]) => [ownSpelling(name), value])) },
    };
  });
  return saved.ok ? ok(null) : saved;
}
