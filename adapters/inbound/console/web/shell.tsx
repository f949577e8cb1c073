import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { Account } from './access/account.js';
import { request } from './lib/api.js';
import { may } from './lib/rights.js';
import { type Route, useRoute } from './lib/route.js';
import type { Session } from './lib/types.js';
import { say } from './lib/words.js';
import { Menu } from './menu.js';
import { sections } from './sections.js';
import { ActionButton } from './ui/buttons.js';
import { NotForYou, Screen } from './ui/layout.js';
import { WithListTitles } from './ui/names.js';
import { Preferences } from './ui/preferences.js';
import { Problem } from './ui/states.js';

/** A fault in one screen leaves the menu working. */
function Guarded({ route }: { route: Route }): VNode {
  const [fault, retry] = useErrorBoundary((error) => console.error(error)) as [Error | undefined, () => void];
  if (fault) return <Problem error={fault} retry={retry} />;
  const section = sections.find(({ name }) => name === route.parts[0]);
  if (!section) return <Screen title={say('Такой страницы нет', 'No such page')} />;
  return may(section.right) ? section.show(route) : <NotForYou />;
}

export function Shell({ session: { links, user }, onSignedOut }: { session: Session; onSignedOut: () => void }): VNode {
  const route = useRoute();
  const address = route.parts.join('/');
  useEffect(() => {
    scrollTo(0, 0);
  }, [address]);
  return (
    <div class="shell" style={{ '--links': links.length + 1 }}>
      <header>
        <a class="brand" href="#/">
          Vestnik
        </a>
        <Menu current={route.parts[0] ?? ''} />
      </header>
      <main>
        <WithListTitles key={address}>
          <Guarded route={route} />
        </WithListTitles>
      </main>
      <footer>
        {[...links, { title: 'API reference', russianTitle: 'Справочник API', url: '/docs' }].map(
          ({ title, russianTitle, url }) => (
            <a key={url} href={url} target="_blank" rel="noreferrer">
              {say(russianTitle, title)} ↗
            </a>
          ),
        )}
        <Preferences />
        {user && <Account user={user} />}
        <ActionButton label={say('Выйти', 'Sign out')} work={() => request('DELETE', '/session').then(onSignedOut)} />
      </footer>
    </div>
  );
}
