import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { post } from '../lib/api.js';
import { describeScope, nameOf, nameOrTitle } from '../lib/labels.js';
import type { Audience, Chat, Content, List, Page, Subscriber } from '../lib/types.js';
import { useGet, useLoad } from '../lib/use-load.js';
import { isBlank, SegmentName } from '../segments/describe.js';
import { PersonLink } from './marks.js';

// Names for answers that hold only an id. The id stands in while a name loads, or when there is none.

export function TitleOf({ route }: { route: string }): VNode {
  const { data, error } = useGet<{ name?: string | null; content: Content }>(route);
  return <>{data ? nameOrTitle(data) : (error?.message ?? '…')}</>;
}

export function usePersonName(id: string | null | undefined): string {
  const found = useLoad(id === '' ? null : (id ?? null), () =>
    post<Page<Subscriber>>('/subscribers/lookup', { ids: [id] }),
  );
  const person = found.stale ? undefined : found.data?.items[0];
  return person ? nameOf(person) : (id ?? '');
}

export const NamedPerson = ({ id }: { id: string }): VNode => <PersonLink id={id} name={usePersonName(id)} />;

const KnownLists = createContext<List[]>([]);

/** Reads the lists once for a whole screen, however many of its rows name one. */
export const WithListTitles = ({ children }: { children: ComponentChildren }): VNode => (
  <KnownLists.Provider value={useGet<Page<List>>('/lists?limit=200').data?.items ?? []}>{children}</KnownLists.Provider>
);

/** Answers hold a list's permanent key, which is only its first title. */
export function useListTitles(): (key: string) => string {
  const lists = useContext(KnownLists);
  return (key) => lists.find((list) => list.key === key)?.title ?? key;
}

export const AudienceName = ({ of }: { of: Audience }): VNode => (
  <>
    {describeScope(of, usePersonName(of.leaderId), useListTitles())}
    {of.segment && !isBlank(of.segment) && (
      <>
        {' · '}
        <SegmentName of={of.segment} />
      </>
    )}
  </>
);

export function useChats(): { chats: Chat[]; nameOfChat: (chatId: number | string) => string } {
  const chats = useGet<Page<Chat>>('/telegram/chats?limit=200').data?.items ?? [];
  const nameOfChat = (chatId: number | string): string =>
    chats.find(({ id, username }) =>
      [String(id), username && `@${username}`.toLowerCase()].includes(String(chatId).toLowerCase()),
    )?.title ?? String(chatId);
  return { chats, nameOfChat };
}
