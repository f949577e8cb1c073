import { ApiError, find, get, path, post } from '../lib/api.js';
import { label, titleOf } from '../lib/labels.js';
import type { Broadcast, PostOrSeries } from '../lib/types.js';
import type { Unsaved } from '../lib/unsaved.js';
import { say } from '../lib/words.js';
import { ask } from '../ui/ask.js';

type Made = Broadcast | PostOrSeries;
type Collection = '/broadcasts' | '/publications';

const isWaiting = ({ status }: Made): boolean => status === 'draft' || status === 'scheduled';

/**
 * An earlier try has created what is at `route`. Asks whether to keep or replace it, and cancels it if it is replaced.
 */
async function settleEarlierTry(route: string): Promise<void> {
  const earlier = await find<Made>(route);
  if (!earlier || earlier.status === 'cancelled') return;
  const title = say('Прошлая попытка сработала', 'Your earlier try went through');
  const text = (
    <>
      <p>
        {say(
          'Ответ на неё потерялся, и ваших последних правок в ней нет.',
          'Its answer was lost, and it lacks your latest changes.',
        )}
      </p>
      <p class="notice live">
        {titleOf(earlier.content)} · {label(earlier.status)}
      </p>
    </>
  );
  if (!isWaiting(earlier)) {
    await ask(title, text, { both: say('Отправить и эту версию', 'Send this version too') });
    return;
  }
  const answers = { both: say('Оставить обе', 'Keep both'), replace: say('Заменить её', 'Replace it') };
  if ((await ask(title, text, answers)) === 'both') return;
  // It may have started while the question was open.
  await (isWaiting(await get<Made>(route)) ? post(`${route}/cancel`) : settleEarlierTry(route));
}

/** Makes one broadcast or post of the typed work, however many tries and edits it takes to get an answer. */
export async function create(
  collection: Collection,
  body: object,
  { key, renewKey }: Pick<Unsaved<object>, 'key' | 'renewKey'>,
): Promise<Made> {
  try {
    return await post<Made>(collection, body, key);
  } catch (error) {
    const { code, details } = error instanceof ApiError ? error.particulars : {};
    if (code !== 'idempotency-key-reused') throw error;
    await settleEarlierTry(collection + path`/${String(details?.id)}`);
    return post<Made>(collection, body, renewKey());
  }
}
