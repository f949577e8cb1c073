import type { VNode } from 'preact';
import { Pace } from '../broadcasts/pace.js';
import { path } from '../lib/api.js';
import { nameOrTitle } from '../lib/labels.js';
import type { Broadcast, QueueItem } from '../lib/types.js';
import { ProgressBar } from '../ui/marks.js';
import { senderLabel } from '../ui/senders.js';

export const Sending = ({ broadcast, queue }: { broadcast: Broadcast; queue?: QueueItem[] }): VNode => (
  <li>
    <div class="row spread">
      <a href={path`#/broadcasts/${broadcast.id}`}>{nameOrTitle(broadcast)}</a>
      <span class="muted">{senderLabel(broadcast.channel, broadcast.sender)}</span>
    </div>
    <ProgressBar stats={broadcast.stats} />
    <Pace broadcast={broadcast} queue={queue} />
  </li>
);
