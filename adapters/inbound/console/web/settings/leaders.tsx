import type { VNode } from 'preact';
import type { Change } from '../lib/storage.js';
import { useZone } from '../lib/time.js';
import type { Broadcast, Page } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Check, NumberField } from '../ui/fields.js';
import { PolicyCard } from './policy-card.js';

interface Form {
  approval: boolean;
  perDay: number | null;
}

const approvalTitle = say('Согласование рассылок', 'Approval of broadcasts');
const quotaTitle = say('Рассылок в день на лидера', 'Broadcasts a day for each leader');

function Fields({ form, change }: { form: Form; change: Change<Form> }): VNode {
  const zone = useZone();
  const { data } = useGet<Page<Broadcast>>('/broadcasts?status=awaiting-approval&limit=20');
  const awaiting = data?.items.length ? `${data.items.length}${data.nextCursor ? '+' : ''}` : undefined;
  return (
    <>
      <Check
        label={approvalTitle}
        hint={say(
          'Рассылка лидера и любое её изменение ждут администратора: здесь или в боте. Уже запланированные и идущие тоже.',
          'A leader’s broadcast, and any change to it, waits for an administrator, here or in the bot. So do those already scheduled or running.',
        )}
        value={form.approval}
        onChange={(approval) => change({ approval })}
      />
      {!form.approval && awaiting && (
        <p class="notice warn" role="status">
          {say(
            `Сейчас ждут согласования: ${awaiting}. Без него они уйдут непроверенными, поэтому ненужные сначала отклоните.`,
            `Awaiting approval now: ${awaiting}. Without it they go out unchecked, so first reject any that are not wanted.`,
          )}
        </p>
      )}
      <NumberField
        label={quotaTitle}
        hint={say(
          `Пусто — без ограничения. День считается по ${zone}.`,
          `Empty for no limit. Days are those of ${zone}.`,
        )}
        names={/^leaders\.perDay/}
        value={form.perDay ?? undefined}
        onChange={(perDay) => change({ perDay: perDay ?? null })}
      />
    </>
  );
}

export const LeaderRules = (): VNode => (
  <PolicyCard<Form>
    name="leaders"
    title={say('Что может лидер', 'What a leader may do')}
    facts={({ leaders: { approval, perDay } }) => [
      [approvalTitle, approval ? say('Нужно', 'Needed') : say('Не нужно', 'Not needed')],
      [quotaTitle, perDay === null ? say('Без ограничения', 'No limit') : number(perDay)],
    ]}
    formOf={({ leaders }) => ({ approval: leaders.approval ?? false, perDay: leaders.perDay })}
    changesOf={({ approval, perDay }) => ({ leaders: { approval: approval || null, perDay } })}
  >
    {(form, change) => <Fields form={form} change={change} />}
  </PolicyCard>
);
