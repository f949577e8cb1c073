import { type Audience, type FieldCondition, partsOf } from '../../domain/audiences/audience.js';
import { refuse, type Refused } from '../../domain/kernel/result.js';
import type { Warning } from '../../domain/kernel/warning.js';
import { foldName } from '../../domain/people/field-values.js';
import { storedFieldNames } from '../people/queries.js';
import type { App } from '../runtime/app.js';

/** An audience, or anything else that has a segment. */
type Narrowed = Pick<Audience, 'segment'>;

interface NamedField {
  name: string;
  path: string;
  asksForAbsence: boolean;
}

const isAbsence = (condition: FieldCondition): boolean =>
  typeof condition === 'object' && 'present' in condition && !condition.present;

const fieldsIn = (narrowed: Narrowed | undefined, root?: string): NamedField[] =>
  partsOf(narrowed?.segment, root).flatMap(({ path, part }) =>
    Object.entries(part.fields ?? {}).map(([name, condition]) => ({
      name,
      path: `${path}.fields.${name}`,
      asksForAbsence: isAbsence(condition),
    })),
  );

/** The fields in a segment's conditions that nobody has had. Whatever else may come to set a field belongs here. */
async function unknownFields(app: App, narrowed: Narrowed, root: string): Promise<NamedField[]> {
  const named = fieldsIn(narrowed, root);
  if (named.length === 0) return [];
  await app.readModels.catchUp();
  const known = new Set((await storedFieldNames(app)).map(foldName));
  return named.filter(({ name }) => !known.has(foldName(name)));
}

const about = ({ name, path, asksForAbsence }: NamedField): Warning => ({
  code: 'field-unknown',
  message: `Nobody has had a field named "${name}", so this condition matches ${asksForAbsence ? 'everyone' : 'nobody'}`,
  field: path,
  details: { name },
});

/**
 * Everyone lacks a misspelt field. A condition that `stored` has already is never refused. `root` is the segment's path
 * in the input.
 */
export async function widensByMistake(
  app: App,
  narrowed: Narrowed,
  stored?: Narrowed,
  root = 'audience.segment',
): Promise<Refused | undefined> {
  const accepted = fieldsIn(stored).filter(({ asksForAbsence }) => asksForAbsence);
  const widening = (await unknownFields(app, narrowed, root)).find(
    ({ name, asksForAbsence }) => asksForAbsence && !accepted.some((each) => each.name === name),
  );
  if (!widening) return undefined;
  const { code, message, ...more } = about(widening);
  return refuse('invalid', code, message, more);
}

export const audienceWarnings = async (app: App, narrowed: Narrowed, root = 'audience.segment'): Promise<Warning[]> =>
  (await unknownFields(app, narrowed, root)).map(about);
