import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import { refuse, type Refused } from '../kernel/result.js';

export interface List {
  title: string;
  /** Anyone may sign up through its form. */
  public: boolean;
}

export type ListEvent =
  | ({ type: 'ListCreated'; at: number } & List)
  | { type: 'ListChanged'; changes: Partial<List>; at: number }
  /** This name is, or once was, the title of the list `key`. */
  | { type: 'ListTitleClaimed'; key: string; at: number }
  /** Frees the name. It goes on the stream of each of the list's titles too. */
  | { type: 'ListDeleted'; at: number };

/** `titles` are all that it has had. */
type ListState = (List & { titles: string[] }) | { titleOf: string } | undefined;

/** Named by a list's key or by one of its titles, so that a name never means two lists. */
export const list: Aggregate<ListState, ListEvent> = {
  prefix: 'list',
  initial: undefined,
  evolve(state, event) {
    if (event.type === 'ListTitleClaimed') return { titleOf: event.key };
    if (event.type === 'ListCreated') return { title: event.title, public: event.public, titles: [event.title] };
    if (event.type === 'ListDeleted') return undefined;
    if (!state || 'titleOf' in state) return state;
    const { title = state.title } = event.changes;
    return { ...state, ...event.changes, titles: [...new Set([...state.titles, title])] };
  },
};

export const keyOf = (name: string, state: ListState): string => (state && 'titleOf' in state ? state.titleOf : name);

export const noSuchList = (): Refused => refuse('not-found', 'list-not-found', 'There is no such list');

const nameTaken = (field: string, key: string): Refused =>
  refuse('conflict', 'list-name-taken', `This ${field} belongs to the list "${key}"`, { field, details: { key } });

export const open = (state: ListState, title: string, at: number): Decision<ListEvent> =>
  state ? emit() : emit({ type: 'ListCreated', title, public: false, at });

export function create(state: ListState, key: string, wanted: List, at: number): Decision<ListEvent> {
  if (!state) return emit({ type: 'ListCreated', ...wanted, at });
  const same = 'title' in state && state.title === wanted.title && state.public === wanted.public;
  return same ? emit() : nameTaken('name', keyOf(key, state));
}

/** `state` is that of the stream named `title`. */
export function claimTitle(state: ListState, title: string, key: string, at: number): Decision<ListEvent> {
  if (title === key) return emit();
  if (!state) return emit({ type: 'ListTitleClaimed', key, at });
  return keyOf(title, state) === key ? emit() : nameTaken('title', keyOf(title, state));
}

/** `state` is that of the stream `name`, which is the list's key or one of its titles. */
export const freeName = (state: ListState, name: string, key: string, at: number): Decision<ListEvent> =>
  state && keyOf(name, state) === key ? emit({ type: 'ListDeleted', at }) : emit();

export function change(state: ListState, wanted: Partial<List>, at: number): Decision<ListEvent> {
  if (!state || 'titleOf' in state) return noSuchList();
  const changes = differences(state, { title: wanted.title, public: wanted.public });
  return Object.keys(changes).length === 0 ? emit() : emit({ type: 'ListChanged', changes, at });
}
