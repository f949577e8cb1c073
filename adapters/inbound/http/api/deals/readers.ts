import { holderOf, looksLikeMemberToken, type Reader } from '../../../../../application/deals/member-tokens.js';
import type { App } from '../../../../../application/runtime/app.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import type { Authentication } from '../../frame/route.js';

/** Only a member token may travel in the query, where proxies log it: the operator's never expires. */
export function operatorOrMember(app: App, operator: Authentication<Actor>): Authentication<Reader> {
  return {
    async identify(credentials) {
      const { header, query } = credentials;
      const bearer = /^Bearer +(\S+)$/i.exec(header('authorization') ?? '')?.[1];
      const inQuery = query.get('token') ?? query.get('access_token');
      // A member token in the query narrows the request, whatever else it carries.
      if (inQuery !== null) return holderOf(app, inQuery);
      // An expired member token must not count as a wrong guess at the operator's: that would lock out everyone behind
      // the proxy.
      return bearer && looksLikeMemberToken(bearer) ? holderOf(app, bearer) : operator.identify(credentials);
    },
    actorOf: (reader) => (reader.kind === 'member' ? undefined : reader),
    needs: `a member token that has not expired, or ${operator.needs}`,
    schemes: {
      ...operator.schemes,
      memberToken: { type: 'http', scheme: 'bearer' },
      memberTokenInQuery: { type: 'apiKey', in: 'query', name: 'token' },
    },
  };
}
