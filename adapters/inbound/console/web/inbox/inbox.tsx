import type { VNode } from 'preact';
import type { Route } from '../lib/route.js';
import { say } from '../lib/words.js';
import { Card, Screen } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { Conversation } from './conversation.js';
import { ConversationList } from './list.js';

/** A narrow screen shows either the list or the open conversation. */
export const Inbox = ({ parts: [, id] }: Route): VNode => (
  <Screen title={say('Входящие', 'Inbox')}>
    <div class="inbox" data-open={Boolean(id)}>
      <ConversationList current={id} />
      {id ? (
        <Conversation key={id} subscriberId={id} />
      ) : (
        <Card>
          <Empty>{say('Выберите переписку.', 'Choose a conversation.')}</Empty>
        </Card>
      )}
    </div>
  </Screen>
);
