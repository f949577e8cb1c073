import { z } from 'zod';
import type { ChatWatch } from '../../../../../application/deals/chat-watch.js';
import { type Bookmark, followChat, type Push } from '../../../../../application/deals/follow-chat.js';
import type { Reader } from '../../../../../application/deals/member-tokens.js';
import type { Metric, Metrics } from '../../../../../application/ports/observability.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { Problem } from '../../frame/problem.js';
import { type Authentication, type Route, streamingRoute } from '../../frame/route.js';
import { dealParams, showMessage, viewerQuery } from './schemas.js';

export interface StreamOptions {
  metrics: Metrics;
  watch: ChatWatch;
  authentication: Authentication<Reader>;
  corsOrigins: readonly string[];
  maxStreams: number;
}

const streamsMetric: Metric = { name: 'messenger_chat_streams', help: 'Open server-sent event streams' };

/** So that one member's token cannot take every place. */
const maxStreamsPerMember = 100;

const eventId = ({ seq, revision }: Bookmark): string => (revision === undefined ? `${seq}` : `${seq}.${revision}`);

function bookmarkOf(field: string, id: string): Bookmark {
  const [, seq, revision] = /^(\d{1,15})(?:\.(\d{1,15}))?$/.exec(id) ?? [];
  if (seq !== undefined) return { seq: Number(seq), revision: revision === undefined ? undefined : Number(revision) };
  throw new Problem(400, 'invalid-request', `${field}: expected the id of an event, or a card's seq`, { field });
}

async function* asEvents(pushes: AsyncIterable<Push>): AsyncGenerator<string> {
  for await (const { message, bookmark } of pushes) {
    const id = bookmark ? `id: ${eventId(bookmark)}\n` : '';
    if (message) yield `${id}event: MessageReceived\ndata: ${JSON.stringify(showMessage(message))}\n\n`;
    else yield `: alive\n${id}\n`;
  }
}

export function dealStreamRoute({ metrics, watch, authentication, corsOrigins, maxStreams }: StreamOptions): Route {
  const openByMember = new Map<string | undefined, number>();
  let open = 0;

  function count(member: string | undefined, change: number): void {
    const theirs = (openByMember.get(member) ?? 0) + change;
    if (theirs > 0) openByMember.set(member, theirs);
    else openByMember.delete(member);
    metrics.set(streamsMetric, (open += change));
  }

  function admit(reader: Reader, signal: AbortSignal): void {
    const member = reader.kind === 'member' ? reader.userId : undefined;
    if (open >= maxStreams) throw new Problem(503, 'too-many-streams', `This process serves ${maxStreams} streams`);
    if (member !== undefined && (openByMember.get(member) ?? 0) >= maxStreamsPerMember) {
      throw new Problem(429, 'too-many-streams', `A member may have ${maxStreamsPerMember} streams open`);
    }
    if (signal.aborted) return;
    count(member, 1);
    signal.addEventListener('abort', () => count(member, -1));
  }

  return streamingRoute({
    method: 'GET',
    path: '/deals/{dealId}/stream',
    summary: "New and changed cards in a member's view, as server-sent events named MessageReceived",
    right: 'read deal chats without a member token',
    authentication,
    corsOrigins,
    params: dealParams,
    query: z.strictObject({
      ...viewerQuery,
      after: z.string().optional().describe("An event's id or a card's seq to go on from; Last-Event-ID overrides it"),
    }),
    produces: 'text/event-stream',
    async handle({ app, actor, params: { dealId }, query, header, signal }) {
      const lastEventId = header('Last-Event-ID');
      const resumed = lastEventId ? bookmarkOf('Last-Event-ID', lastEventId) : undefined;
      const after = resumed ?? (query.after ? bookmarkOf('after', query.after) : undefined);
      admit(actor, signal());
      const following = await followChat(app, watch, actor, { dealId, as: query.as, after, signal: signal() });
      return following.ok ? ok(asEvents(following.value)) : following;
    },
  });
}
