import type { VNode } from 'preact';
import { say } from '../lib/words.js';
import { SelectField } from '../ui/fields.js';
import { type Policy, PolicyCard } from './policy-card.js';

const routes: Record<Policy['replies'], string> = {
  inbox: say('Во «Входящие»', 'To the Inbox'),
  leader: say('Во «Входящие» и лидеру человека', 'To the Inbox, and to the person’s leader'),
  off: say('Никуда: бот их не читает', 'Nowhere: the bot does not read them'),
};

const question = say('Куда идут сообщения людей боту', 'Where people’s messages to the bot go');

export const Replies = (): VNode => (
  <PolicyCard<Pick<Policy, 'replies'>>
    name="policy.replies"
    title={say('Ответы людей', 'Replies')}
    facts={({ replies }) => [[question, routes[replies]]]}
    formOf={({ replies }) => ({ replies })}
    changesOf={({ replies }) => ({ replies })}
  >
    {({ replies }, change) => (
      <SelectField
        label={question}
        hint={say(
          'Лидер получает сообщение в боте и отвечает через «Ответить». Слово «стоп» отписывает при любом выборе.',
          'A leader gets the message in the bot, and answers with Telegram’s Reply. The word “stop” unsubscribes whatever you choose.',
        )}
        value={replies}
        onChange={(chosen) => change({ replies: chosen })}
        options={Object.entries(routes) as [Policy['replies'], string][]}
      />
    )}
  </PolicyCard>
);
