import type { VNode } from 'preact';
import { RecipientRows } from '../broadcasts/ledger.js';
import { path } from '../lib/api.js';
import type { Item } from '../lib/types.js';
import { say } from '../lib/words.js';
import { Card, Screen } from '../ui/layout.js';
import { Paged } from '../ui/paged.js';
import type { Sequence } from './form.js';
import { stepNumbered } from './words.js';

export function StepLedger({ sequence: { id, name, steps }, stepId }: { sequence: Sequence; stepId: string }): VNode {
  const place = steps.findIndex((step) => step.id === stepId);
  return (
    <Screen
      title={place < 0 ? say('Убранный шаг', 'A removed step') : stepNumbered(place)}
      note={<a href={path`#/sequences/${id}`}>{name}</a>}
    >
      <Card title={say('Получатели', 'Recipients')}>
        <Paged<Item<'GET /sequences/{id}/steps/{stepId}/recipients'>>
          route={path`/sequences/${id}/steps/${stepId}/recipients`}
          empty={say('До этого шага ещё никто не дошёл.', 'Nobody has reached this step yet.')}
          everyMs={5000}
        >
          {(rows) => <RecipientRows rows={rows} />}
        </Paged>
      </Card>
    </Screen>
  );
}
