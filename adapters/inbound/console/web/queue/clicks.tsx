import type { VNode } from 'preact';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';

export const Clicks = ({ route }: { route: string }): VNode => (
  <Card title={say('Переходы', 'Clicks')}>
    <Loaded from={useGet<Answer<'GET /publications/{id}/statistics'>>(`${route}/statistics`, { everyMs: 5000 })}>
      {({ links }) =>
        links.length === 0 ? (
          <Empty>{say('В этом посте нет ссылок.', 'This post has no links.')}</Empty>
        ) : (
          <Table
            rows={links}
            columns={[
              [say('Ссылка', 'Link'), ({ url }) => url],
              [say('Переходов', 'Clicks'), ({ clicks }) => number(clicks), 'number'],
            ]}
          />
        )
      }
    </Loaded>
  </Card>
);
