import { useEffect, useReducer, useState } from 'preact/hooks';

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

/**
 * A filter that lives in the address, so that Back and a reload find it as it was left. The `usual` value is left out of
 * the address, unless it `drifts`, as today's date does.
 */
export function useFilter(name: string, usual = '', { drifts = false } = {}): [string, (value: string) => void] {
  // Replacing the address raises no event, so it is read afresh at each drawing.
  const value = currentRoute().query[name] ?? usual;
  const [, redraw] = useReducer((count: number, _: string) => count + 1, 0);
  function set(next: string): void {
    const [address = '', query] = location.hash.split('?');
    const filters = new URLSearchParams(query);
    if (next === usual && !drifts) filters.delete(name);
    else filters.set(name, next);
    history.replaceState(null, '', filters.size > 0 ? `${address}?${filters.toString()}` : address);
    redraw(next);
  }
  return [value, set];
}

/** A search box's text, which lives in the address. `q` follows it after a pause in typing. */
export function useSearch(): { typed: string; setTyped: (text: string) => void; q: string } {
  const [typed, setTyped] = useFilter('q');
  const [q, setQ] = useState(typed.trim());
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.trim()), 250);
    return () => clearTimeout(timer);
  }, [typed]);
  return { typed, setTyped, q };
}

export function goTo(hash: string): void {
  location.hash = hash;
}
