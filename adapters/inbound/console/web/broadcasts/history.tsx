import type { VNode } from 'preact';
import { authorName, wordAction } from '../audit/words.js';
import { get, path } from '../lib/api.js';
import type { Answer, Broadcast } from '../lib/types.js';
import { useLoad } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';

export function History({ of: { id, version, status, recall } }: { of: Broadcast }): VNode {
  // Whatever anyone does to a broadcast changes one of these, so it need not be asked on a timer.
  const history = useLoad([id, version, status, recall !== null].join(), () =>
    get<Answer<'GET /broadcasts/{id}/history'>>(path`/broadcasts/${id}/history`),
  );
  return (
    <Card title={say('История', 'History')}>
      <Loaded from={history}>
        {({ items }) => (
          <Table
            rows={items}
            columns={[
              [say('Когда', 'When'), ({ at }) => <Time at={at} />],
              [say('Что', 'What'), ({ action }) => wordAction(action)],
              [say('Кто', 'Who'), ({ actor }) => (actor ? authorName(actor) : '—')],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
