import type { Segment } from '../../domain/audiences/audience.js';
import type { Warning } from '../../domain/kernel/warning.js';
import { foldName } from '../../domain/people/field-values.js';
import type { Definition } from '../../domain/sequences/sequence.js';
import { audienceWarnings } from '../audiences/known-fields.js';
import { contentWarnings } from '../content/warnings.js';
import type { App } from '../runtime/app.js';

/** A condition may name a field that nobody has yet, so that is only a warning, and none if a step sets the field. */
export async function sequenceWarnings(app: App, { steps, exitWhen }: Definition): Promise<Warning[]> {
  const ownFields = steps.flatMap((step) => ('set' in step ? Object.keys(step.set.fields ?? {}).map(foldName) : []));
  const aboutFields = async (segment: Segment | undefined, path: string): Promise<Warning[]> =>
    (await audienceWarnings(app, { segment }, path)).filter(
      ({ details }) => !ownFields.includes(foldName(String(details?.name))),
    );
  const found = await aboutFields(exitWhen ?? undefined, 'exitWhen');
  for (const [place, step] of steps.entries()) {
    found.push(...(await aboutFields(step.if, `steps.${place}.if`)));
    const aboutContent = 'send' in step ? await contentWarnings(app, step.send.content) : [];
    found.push(...aboutContent.map((each) => ({ ...each, field: `steps.${place}.send.${each.field ?? 'content'}` })));
  }
  return found;
}
