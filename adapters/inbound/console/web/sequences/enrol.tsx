import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { AudienceFields } from '../compose/audience.js';
import { hasAudience } from '../compose/draft.js';
import { path, post } from '../lib/api.js';
import type { Answer, Audience } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Dialog } from '../ui/dialog.js';
import { Problem } from '../ui/states.js';
import type { Sequence } from './form.js';

/** The count on its button is the one that is sent, and the service refuses to enrol more. */
export function Enrol({ sequence: { id }, onClose }: { sequence: Sequence; onClose: () => void }): VNode {
  const [audience, setAudience] = useState<Audience>({ lists: [] });
  const counted = useLoad(
    hasAudience(audience) ? JSON.stringify(audience) : null,
    () => post<Answer<'POST /sequences/{id}/count'>>(path`/sequences/${id}/count`, { audience }),
    { delayMs: 300 },
  );
  const count = counted.stale ? undefined : counted.data?.count;
  const shown = count === undefined ? '' : number(count);
  return (
    <Dialog
      title={say('Добавить людей в цепочку', 'Enrol people in the sequence')}
      verb={count ? say(`Добавить: ${shown}`, `Enrol ${shown}`) : say('Добавить', 'Enrol')}
      disabled={!count}
      work={(key) => post(path`/sequences/${id}/enrol`, { audience, count }, key).finally(counted.reload)}
      onClose={onClose}
    >
      <AudienceFields audience={audience} onChange={setAudience} />
      <Problem error={counted.error} retry={counted.reload} />
      {!counted.error && (
        <p class="notice live" role="status">
          {count !== undefined
            ? say(
                `Войдут: ${shown}. Первый шаг начнётся сразу. Отписавшиеся и те, кто уже входил, не считаются.`,
                `${shown} will enter, and begin the first step at once. That leaves out the unsubscribed, and whoever has entered before.`,
              )
            : hasAudience(audience)
              ? say('Считаем…', 'Counting…')
              : say('Выберите, кого добавить.', 'Choose whom to enrol.')}
        </p>
      )}
    </Dialog>
  );
}
