import type { VNode } from 'preact';
import { nameOrTitle } from '../lib/labels.js';
import { showTime, useZone } from '../lib/time.js';
import type { Broadcast, Segment } from '../lib/types.js';
import { say } from '../lib/words.js';
import { SelectField } from '../ui/fields.js';
import { type Behaviour, describeBehaviour } from './describe.js';

type Engagement = NonNullable<Segment['engagement']>;

const behaviours: Behaviour[] = [
  { received: true },
  { received: false },
  { opened: true },
  { received: true, opened: false },
  { clicked: true },
  { received: true, clicked: false },
  { opened: true, clicked: false },
];

/** What people did with one of the `earlier` broadcasts. */
export function BehaviourFields({
  engagement: { broadcastId, ...behaviour },
  earlier,
  onChange,
}: {
  engagement: Engagement;
  earlier: Broadcast[];
  onChange: (engagement?: Engagement) => void;
}): VNode {
  const zone = useZone();
  const tracking = earlier.find(({ id }) => id === broadcastId)?.tracking ?? { opens: true, clicks: true };
  const known = behaviours.filter(
    ({ opened, clicked }) => (opened === undefined || tracking.opens) && (clicked === undefined || tracking.clicks),
  );
  const offered = new Map([...known, behaviour].map((each) => [describeBehaviour(each), each]));
  const titles = new Map([[broadcastId, say('Давняя рассылка', 'An older broadcast')]]);
  for (const { id, name, content, startedAt, sendAt, createdAt, ledgerExpiredAt } of earlier) {
    if (ledgerExpiredAt && id !== broadcastId) continue;
    titles.delete(id);
    titles.set(id, `${nameOrTitle({ name, content })} · ${showTime(startedAt ?? sendAt ?? createdAt, zone)}`);
  }
  return (
    <div class="inputs" role="group" aria-label={say('Отклик на рассылку', 'Response to a broadcast')}>
      <SelectField
        label={say('В рассылке', 'In the broadcast')}
        value={broadcastId}
        options={[...titles]}
        onChange={(id) => onChange({ ...behaviour, broadcastId: id })}
      />
      <SelectField
        label={say('Те, кто', 'Those who')}
        value={describeBehaviour(behaviour)}
        options={[...offered.keys()].map((words) => [words, words])}
        onChange={(words) => onChange({ ...offered.get(words), broadcastId })}
      />
      <button type="button" onClick={() => onChange()}>
        {say('Убрать', 'Remove')}
      </button>
    </div>
  );
}
