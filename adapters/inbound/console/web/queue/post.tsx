import type { VNode } from 'preact';
import { Amendments, leftCopies, Recall, Standing } from '../broadcasts/amendments.js';
import { Resolve } from '../broadcasts/resolve.js';
import { Votes } from '../broadcasts/votes.js';
import { ChangeContent } from '../content/change-content.js';
import { mannerFact } from '../content/manner-fields.js';
import { TelegramMessage } from '../content/telegram-message.js';
import { path, post, withQuery } from '../lib/api.js';
import { label, titleOf } from '../lib/labels.js';
import { wordReason } from '../lib/reasons.js';
import { may } from '../lib/rights.js';
import { useZone } from '../lib/time.js';
import type { PostOrSeries } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ChannelTrouble } from '../overview/channel-health.js';
import { ActionButton, ConfirmButton } from '../ui/buttons.js';
import { Card, Facts, Screen } from '../ui/layout.js';
import { Time } from '../ui/marks.js';
import { useChats } from '../ui/names.js';
import { Loaded } from '../ui/states.js';
import { ChatCheck } from './chat-check.js';
import { Clicks } from './clicks.js';
import { Move, MoveSeries } from './move.js';
import { PostTable } from './posts.js';
import { describeRepeat } from './repeat.js';

/** A post that was marked as published by hand has no message id, so it cannot be corrected or recalled. */
const isOutOfReach = ({ status, messageIds }: PostOrSeries): boolean =>
  status === 'published' && messageIds.length === 0;

function Actions({ route, of }: { route: string; of: PostOrSeries }): VNode {
  const { status, repeat, recall } = of;
  const act = (action: string) => (key: string) => post(`${route}/${action}`, undefined, key);
  const ahead = status === 'scheduled' || status === 'paused';
  const editable = ahead || status === 'failed';
  const standing = status === 'published' && !isOutOfReach(of) && (!recall || leftCopies(recall));
  return (
    <>
      {repeat ? (
        <MoveSeries route={route} of={of} offered={editable} />
      ) : (
        <Move route={route} of={of} offered={editable} />
      )}
      {ahead && repeat && (
        <ActionButton
          label={status === 'paused' ? say('Продолжить', 'Resume') : say('Пауза', 'Pause')}
          work={act(status === 'paused' ? 'resume' : 'pause')}
        />
      )}
      {status === 'failed' && <ActionButton label={say('Повторить', 'Retry')} primary work={act('retry')} />}
      {status === 'unknown' && <Resolve route={route} arrived="published" />}
      <ChangeContent route={route} of={of} editable={editable} correctable={standing} />
      {standing && <Recall route={route} again={recall !== null} />}
      {editable && (
        <ConfirmButton
          label={say('Отменить', 'Cancel')}
          danger
          work={act(repeat ? 'end' : 'cancel')}
          verb={repeat ? say('Завершить серию', 'End the series') : say('Отменить пост', 'Cancel the post')}
          title={repeat ? say('Завершить серию?', 'End this series?') : say('Отменить пост?', 'Cancel this post?')}
        >
          <p>{say('Вернуть будет нельзя.', 'It cannot be undone.')}</p>
        </ConfirmButton>
      )}
    </>
  );
}

export function PostScreen({ id }: { id: string }): VNode {
  const route = path`/publications/${id}`;
  const zone = useZone();
  const { nameOfChat } = useChats();
  return (
    <Loaded from={useGet<PostOrSeries>(route, { everyMs: 2000 })}>
      {(found) => {
        const { content, status, kind, chatId, reason, repeat, sendAt, nextTimes, seriesId, pinning } = found;
        return (
          <Screen
            title={titleOf(content)}
            note={
              <>
                <Standing of={found} />
                {label(kind)} · {nameOfChat(chatId)}
              </>
            }
            actions={may("post without Telegram's word") && <Actions route={route} of={found} />}
          >
            {reason && <p class="notice warn">{wordReason(found)}</p>}
            {status === 'scheduled' && <ChatCheck sender={found.sender} chatId={String(chatId)} />}
            {isOutOfReach(found) && (
              <p class="notice warn">
                {say(
                  'Ответ Telegram на этот пост потерялся, поэтому исправить или удалить его можно только в самом канале.',
                  'Telegram’s answer to this post was lost, so it can be corrected or deleted only in the channel itself.',
                )}
              </p>
            )}
            {status === 'publishing' && <ChannelTrouble channel="telegram" sender={found.sender} />}
            {pinning?.status === 'failed' && (
              <p class="notice warn">
                {say('Закрепить не удалось', 'It could not be pinned')}: {wordReason(pinning)}
              </p>
            )}
            <Amendments route={route} of={found} />
            <div class="columns">
              <Card title={say('Сообщение', 'Message')}>
                <TelegramMessage content={content} />
              </Card>
              <Card title={say('Расписание', 'Schedule')}>
                <Facts
                  facts={[
                    [say('Когда', 'When'), !repeat && <Time at={sendAt} />],
                    [
                      status === 'scheduled' ? say('Когда', 'When') : say('Выходила', 'Used to post'),
                      repeat && describeRepeat(repeat, zone),
                    ],
                    [
                      say('Ближайшие', 'Next'),
                      repeat && nextTimes.length === 0
                        ? say('Постов не будет', 'Nothing will be posted')
                        : nextTimes.length > 0 &&
                          nextTimes.map((at) => (
                            <div key={at}>
                              <Time at={at} />
                            </div>
                          )),
                    ],
                    [say('Часовой пояс', 'Time zone'), zone],
                    mannerFact(found),
                    [
                      label('series'),
                      seriesId && (
                        <a href={path`#/queue/post/${seriesId}`}>{say('Открыть серию', 'Open the series')}</a>
                      ),
                    ],
                  ]}
                />
              </Card>
            </div>
            {status === 'published' && content.poll && <Votes route={route} />}
            {status === 'published' && found.tracking && <Clicks route={route} />}
            {repeat && (
              <Card title={say('Посты серии', 'Posts of the series')}>
                <PostTable route={withQuery('/publications', { seriesId: id, order: 'desc' })} />
              </Card>
            )}
          </Screen>
        );
      }}
    </Loaded>
  );
}
