import type { ComponentChildren, VNode } from 'preact';
import { ApiError } from '../lib/api.js';
import type { Loading } from '../lib/use-load.js';
import { say } from '../lib/words.js';

export const Empty = ({ children }: { children: ComponentChildren }): VNode => <div class="empty">{children}</div>;

/** The same question would get the same answer. */
const isFinal = (error: Error): boolean => error instanceof ApiError && [400, 404, 413, 422].includes(error.status);

export const Problem = ({ error, retry }: { error?: Error; retry?: () => void }): VNode | null =>
  error ? (
    <div class="notice bad row spread" role="alert">
      <span>{error.message}</span>
      {retry && !isFinal(error) && (
        <button type="button" onClick={retry}>
          {say('Повторить', 'Try again')}
        </button>
      )}
    </div>
  ) : null;

/** A refresh that fails leaves the last answer on the screen, under the error. */
export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  const { data, error, reload } = from;
  if (data === undefined && !error)
    return (
      <div class="empty loading" role="status">
        {say('Загрузка…', 'Loading…')}
      </div>
    );
  return (
    <>
      <Problem error={error} retry={reload} />
      {data !== undefined && children(data)}
    </>
  );
}
