import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { ApiError, get, post, signedOutEvent } from './lib/api.js';
import { holdRights } from './lib/rights.js';
import { Zone } from './lib/time.js';
import type { Session } from './lib/types.js';
import { useLoad } from './lib/use-load.js';
import { Shell } from './shell.js';
import { SignIn } from './sign-in.js';
import { Loaded } from './ui/states.js';

const linkedToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

/** Null when signed out. The demo opens `/#token=…`, and the token leaves the address before anything else happens. */
async function openSession(): Promise<Session | null> {
  const token = location.hash.startsWith('#token=') ? linkedToken() : null;
  try {
    if (token !== null) {
      location.replace('#/');
      await post('/session', { token });
    }
    const session = await get<Session>('/session');
    holdRights(session.rights);
    return session;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

export function App(): VNode {
  const session = useLoad('session', openSession);
  useEffect(() => {
    addEventListener(signedOutEvent, session.reload);
    addEventListener('hashchange', () => {
      if (location.hash.startsWith('#token=')) session.reload();
    });
  }, []);
  return (
    <Loaded from={session}>
      {(found) =>
        found ? (
          <Zone.Provider value={found.timezone}>
            <Shell links={found.links} onSignedOut={session.reload} />
          </Zone.Provider>
        ) : (
          <SignIn onSignedIn={session.reload} />
        )
      }
    </Loaded>
  );
}
