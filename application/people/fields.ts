import type { Actor } from '../../domain/access/actor.js';
import { forbidden, may } from '../../domain/access/may.js';
import { ok, refuse, type Result } from '../../domain/kernel/result.js';
import { foldName } from '../../domain/people/field-values.js';
import { field, setHidden } from '../../domain/people/field.js';
import { findPage, type Page, type PageRequest } from '../../projections/kernel/page.js';
import { fieldSettings } from '../../projections/people/fields.js';
import { hasField } from '../../projections/people/subscriber-terms.js';
import { fieldNames, subscribers } from '../../projections/people/subscribers.js';
import type { App } from '../runtime/app.js';
import { execute } from '../runtime/streams.js';

export interface FieldView {
  name: string;
  hidden: boolean;
}

export const peopleSampled = 1000;
export const maxValuesOffered = 100;

export async function listFields(app: App, actor: Actor, page: PageRequest): Promise<Result<Page<FieldView>>> {
  if (!may(actor, 'list fields')) return forbidden('list fields');
  await app.readModels.catchUp();
  const found = await findPage(app.documents, fieldNames, { where: [], orderBy: 'id' }, page);
  const names = found.items.map(({ id }) => id);
  const settings = await app.documents.getMany(fieldSettings, names);
  return ok({ ...found, items: names.map((name) => ({ name, hidden: settings.get(name)?.hidden ?? false })) });
}

export async function hideField(app: App, actor: Actor, { name, hidden }: FieldView): Promise<Result<FieldView>> {
  if (!may(actor, 'hide fields')) return forbidden('hide fields');
  await app.readModels.catchUp();
  if (!(await app.documents.get(fieldNames, name)))
    return refuse('not-found', 'field-not-found', 'Nobody has had such a field');
  const set = await execute(app, field, name, (state) => setHidden(state, hidden, app.clock.now()));
  return set.ok ? ok({ name, hidden }) : set;
}

/** The commonest values first, from a sample, so that it costs the same however many people there are. */
export async function commonValues(app: App, actor: Actor, name: string): Promise<Result<string[]>> {
  if (!may(actor, "list a field's values")) return forbidden("list a field's values");
  await app.readModels.catchUp();
  const where = [hasField(name)];
  const counts = new Map<string, number>();
  for (const { fields } of await app.documents.find(subscribers, { where, orderBy: 'joinKey', limit: peopleSampled })) {
    const value = String(Object.entries(fields).findLast(([each]) => foldName(each) === foldName(name))?.[1]);
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return ok(
    [...counts]
      .sort(([, a], [, b]) => b - a)
      .slice(0, maxValuesOffered)
      .map(([value]) => value),
  );
}
