import type { VNode } from 'preact';
import { path } from '../lib/api.js';
import { describeAudience, nameOf, titleOf } from '../lib/labels.js';
import type { Audience, Chat, Content, Page, Subscriber } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';

// Names for answers that hold only an id. The id stands in while a name loads, or when there is none.

export function TitleOf({ route }: { route: string }): VNode {
  const { data, error } = useGet<{ content: Content }>(route);
  return <>{data ? titleOf(data.content) : (error?.message ?? '…')}</>;
}

export function usePersonName(id: string | null | undefined): string {
  const { data } = useGet<Subscriber>(id ? path`/subscribers/${id}` : null);
  return data && data.id === id ? nameOf(data) : (id ?? '');
}

export const AudienceName = ({ of }: { of: Audience }): VNode => (
  <>{describeAudience(of, usePersonName(of.leaderId))}</>
);

export function useChats(): { chats: Chat[]; nameOfChat: (chatId: number | string) => string } {
  const chats = useGet<Page<Chat>>('/telegram/chats?limit=200').data?.items ?? [];
  const nameOfChat = (chatId: number | string): string =>
    chats.find(({ id, username }) =>
      [String(id), username && `@${username}`.toLowerCase()].includes(String(chatId).toLowerCase()),
    )?.title ?? String(chatId);
  return { chats, nameOfChat };
}
