import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import { wordReason } from '../lib/reasons.js';
import type { Decision } from '../lib/types.js';
import { number, people, say } from '../lib/words.js';
import { Card } from '../ui/layout.js';
import { TitleOf } from '../ui/names.js';
import { Empty } from '../ui/states.js';

function explain({ kind, id, count }: Decision): [words: string, href: string] {
  const [broadcast, post] = [path`#/broadcasts/${id ?? ''}`, path`#/queue/post/${id ?? ''}`];
  switch (kind) {
    case 'broadcast-awaiting-approval':
      return [say('Рассылка лидера ждёт согласования', 'A leader’s broadcast awaits approval'), broadcast];
    case 'broadcast-failed':
      return [say('Рассылка остановлена ошибкой', 'A broadcast has stopped on an error'), broadcast];
    case 'broadcast-paused':
      return [say('Рассылка стоит на паузе', 'A broadcast is paused'), broadcast];
    case 'sequence-stopped':
      return [say('Цепочка остановлена', 'A sequence has stopped'), path`#/sequences/${id ?? ''}`];
    case 'recipients-unknown':
      return [
        `${say('Неизвестно, дошло ли сообщение', 'A message may not have arrived')}: ${people(count)}`,
        `${broadcast}?show=unknown`,
      ];
    case 'publication-unknown':
      return [say('Неизвестно, вышел ли пост', 'A post may not have appeared'), post];
    case 'publication-failed':
      return [say('Пост не вышел', 'A post has failed'), post];
    case 'dead-letters':
      return [
        `${say('Необработанные события CRM', 'Dead letters from the CRM')}: ${number(count)}`,
        '#/deals/dead-letters',
      ];
    case 'webhook-troubled':
      return [
        `${say('Вебхук не доставляется вовремя. Событий ждёт', 'A webhook is not getting through. Events waiting')}: ${number(count)}`,
        path`#/webhooks/${id ?? ''}`,
      ];
    case 'conversations-unread':
      return [`${say('Непрочитанные переписки', 'Unread conversations')}: ${number(count)}`, '#/inbox'];
    default:
      return [kind, '#/'];
  }
}

function collectionOf({ kind }: Decision): string {
  if (kind === 'sequence-stopped') return '/sequences';
  return kind.startsWith('publication') ? '/publications' : '/broadcasts';
}

export const Decisions = ({ decisions }: { decisions: Decision[] }): VNode => (
  <Card title={say('Ждёт вашего решения', 'Needs your decision')}>
    {decisions.length === 0 ? (
      <Empty>{say('Решать нечего.', 'Nothing to decide.')}</Empty>
    ) : (
      <ul class="items">
        {decisions.map((decision) => {
          const [words, href] = explain(decision);
          return (
            <li key={words + href}>
              <a href={href}>{words}</a>
              {decision.id && decision.kind !== 'webhook-troubled' && (
                <p class="muted">
                  <TitleOf route={collectionOf(decision) + path`/${decision.id}`} />
                </p>
              )}
              {decision.reason && <p class="muted">{wordReason(decision)}</p>}
            </li>
          );
        })}
      </ul>
    )}
  </Card>
);
