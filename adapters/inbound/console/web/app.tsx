import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { SetUp } from './access/set-up.js';
import { SignIn } from './access/sign-in.js';
import { ApiError, get, post, signedOutEvent } from './lib/api.js';
import { holdRights } from './lib/rights.js';
import { Zone } from './lib/time.js';
import type { Session } from './lib/types.js';
import { useLoad } from './lib/use-load.js';
import { Shell } from './shell.js';
import { Loaded } from './ui/states.js';

const linked = (name: 'token' | 'setup'): string | null =>
  location.hash.startsWith(`#${name}=`) ? new URLSearchParams(location.hash.slice(1)).get(name) : null;

/** Null when signed out. The demo opens `/#token=…`, and the token leaves the address before anything else happens. */
async function openSession(): Promise<Session | null> {
  const token = linked('token');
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

/** Someone else may have been signed in here, so nothing on the page is kept. */
function startAfresh(): void {
  history.replaceState(null, '', '#/');
  location.reload();
}

export function App(): VNode {
  const session = useLoad('session', openSession);
  const [setupToken, setSetupToken] = useState(linked('setup'));
  useEffect(() => {
    addEventListener(signedOutEvent, session.reload);
    addEventListener('hashchange', () => {
      setSetupToken(linked('setup'));
      if (linked('token') !== null) session.reload();
    });
  }, []);
  if (setupToken !== null) return <SetUp token={setupToken} onLeft={startAfresh} />;
  return (
    <Loaded from={session}>
      {(found) =>
        found ? (
          <Zone.Provider value={found.timezone}>
            <Shell session={found} onSignedOut={session.reload} />
          </Zone.Provider>
        ) : (
          <SignIn onSignedIn={session.reload} />
        )
      }
    </Loaded>
  );
}
