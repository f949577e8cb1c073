import type { VNode } from 'preact';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { number, percent, say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { Share } from '../ui/marks.js';
import { Loaded } from '../ui/states.js';

type Statistics = Pick<Answer<'GET /broadcasts/{id}/statistics'>, 'poll'>;

/** `route` is that of a broadcast or a post. */
export const Votes = ({ route }: { route: string }): VNode => (
  <Card title={say('Итоги опроса', 'Poll results')}>
    <Loaded from={useGet<Statistics>(`${route}/statistics`, { everyMs: 5000 })}>
      {({ poll }) =>
        poll && (
          <>
            {poll.options.map(({ text, votes }, place) => (
              <div key={place} class="stack tight">
                <div class="row spread">
                  <span>{text}</span>
                  <span>
                    <strong>{number(votes)}</strong> <small class="muted">{percent(votes, poll.voters)}</small>
                  </span>
                </div>
                <Share part={votes} whole={poll.voters} />
              </div>
            ))}
            <p class="muted">
              {say('Проголосовали', 'Voted')}: {number(poll.voters)}
            </p>
          </>
        )
      }
    </Loaded>
  </Card>
);
