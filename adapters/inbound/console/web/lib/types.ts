// Names for the API's requests and answers. `npm run api-types` makes openapi.d.ts from the OpenAPI document.
import type { components, paths } from './openapi.js';

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

/** By method and path under /api/v1, as in `GET /broadcasts/{id}`. */
type Operations = {
  [
    Route in {
      [Path in keyof paths]: {
        [Verb in Method]: [Path, paths[Path][Verb]] extends [`/api/v1${infer Rest}`, { responses: object }]
          ? { name: `${Uppercase<Verb>} ${Rest}`; operation: paths[Path][Verb] }
          : never;
      }[Method];
    }[keyof paths] as Route['name']
  ]: Route['operation'];
};

type Json<Message> = Message extends { content: { 'application/json': infer Value } } ? Value : never;
type Values<Of> = Of[keyof Of];

export type Answer<Name extends keyof Operations> = Json<Values<Operations[Name]['responses']>>;
export type Body<Name extends keyof Operations> = Json<Operations[Name]['requestBody']>;
/** One of a list's `items`. */
export type Item<Name extends keyof Operations> = Answer<Name> extends Page<infer Each> ? Each : never;

/** One object with the keys of all of a union's members, each optional. */
type Merged<Union> = {
  [Key in Union extends unknown ? keyof Union : never]?: Union extends unknown
    ? Key extends keyof Union
      ? Union[Key]
      : never
    : never;
};

export interface Page<Item> {
  items: Item[];
  nextCursor?: string | null;
}

export type Problem = components['responses']['Problem']['content']['application/problem+json'];

export type Warning = NonNullable<Answer<'POST /broadcasts'>['warnings']>[number];

export type Broadcast = Answer<'GET /broadcasts/{id}'>;
export type Channel = Broadcast['channel'];
export type Category = Broadcast['category'];
export const categories: readonly Category[] = ['marketing', 'urgent', 'digest', 'report'];
export type Audience = Broadcast['audience'];
export type Segment = NonNullable<Audience['segment']>;
export type SavedSegment = Item<'GET /segments'>;
export type Condition = NonNullable<Segment['fields']>[string];
export type Stats = Broadcast['stats'];
export type Amendment = NonNullable<Broadcast['recall']>;

/** Of either channel. */
export type Content = Omit<Parts, 'media' | 'buttons'> & { media?: Media[]; buttons?: Button[][] };
type Parts = Merged<Broadcast['content']>;
export type Entity = NonNullable<Content['entities']>[number];
export type Media = Pick<Attached, 'type'> & Merged<Attached>;
type Attached = NonNullable<Parts['media']>[number];
export type Button = Pick<Key, 'text'> & Merged<Key>;
type Key = NonNullable<Parts['buttons']>[number][number];
export type Poll = NonNullable<Content['poll']>;

export type PostOrSeries = Answer<'GET /publications/{id}'>;
export type Repeat = NonNullable<Body<'POST /publications'>['repeat']>;
export type Chat = Item<'GET /telegram/chats'>;
export type Subscriber = Answer<'GET /subscribers/{id}'>;
export type List = Item<'GET /lists'>;
export type QueueItem = Item<'GET /queue'>;
export type Overview = Answer<'GET /overview'>;
export type ChannelHealth = Overview['channels'][number];
export type Decision = Overview['decisions'][number];
export type Session = Answer<'GET /session'>;
