import { useEffect, useState } from 'preact/hooks';

export interface Route {
  /** `#/people/id/u-17` gives `people`, `id` and `u-17`. */
  parts: string[];
  query: Partial<Record<string, string>>;
}

function currentRoute(): Route {
  const [address = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  // Unlike decodeURIComponent, this does not throw on a mistyped address.
  const parts = address.split('/').map((part) => new URLSearchParams(`part=${part}`).get('part') ?? '');
  return { parts, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

export function goTo(hash: string): void {
  location.hash = hash;
}
