import type { Lane } from '../../../application/delivery/pacing/lane.js';
import type { Person } from '../../../application/people/telegram-people.js';
import type { App } from '../../../application/runtime/app.js';
import type { Actor } from '../../../domain/access/actor.js';
import type { SegmentPreset } from '../../../domain/audiences/segment-preset.js';
import type { Refusal, Result } from '../../../domain/kernel/result.js';
import type { Call } from './bot-api.js';
import type { Button, Screen } from './screen.js';
import type { Message, Sender } from './updates/update.js';
import type { Draft, Move } from './wizard/draft.js';
import type { Say, Words } from './words.js';

/** One update from one person, and the ways to answer it. */
export interface Visit {
  bot: Bot;
  app: App;
  sender: Sender;
  /** Absent until they join. */
  person: Person | undefined;
  actor: Extract<Actor, { kind: 'person' }>;
  say: Say;
  /** The id of the message whose button was tapped. */
  tapped: number | undefined;
  /** Sends a screen, or edits the message `over` into it. Gives the message's id, or undefined if it was not shown. */
  show: (screen: Screen, over?: number) => Promise<number | undefined>;
  /** A passing note: over the chat after a tap, else as a message. */
  tell: (text: string) => Promise<void>;
  refuse: (refusal: Refusal) => Promise<void>;
}

/** What a step works with. */
export interface Turn extends Visit {
  flow: Flow;
  draft: Draft;
  /** A button for one of the flow's taps. */
  offer: (action: string, ...label: Words) => Button;
}

/** Undefined means that the input does not apply to the draft as it is now. */
type Moved = Move | undefined | Promise<Move | undefined>;

/** From draft and input to draft and screen. A step knows no flow, so flows share steps. */
export interface Step {
  name: string;
  screen: (turn: Turn) => Screen | Promise<Screen>;
  /** By callback data after the flow's prefix. They are offered whichever step is current. */
  taps?: Record<string, (turn: Turn) => Moved>;
  /** Offered messages while the step is current, and those that it `claims` at any time. */
  capture?: (turn: Turn, message: Message) => Moved;
  /** Offered the messages that the current step has no use for. */
  leftover?: (turn: Turn, message: Message) => Move | undefined;
  claims?: (draft: Draft, message: Message) => boolean;
}

export interface Flow {
  name: string;
  /** Begins the callback data of its taps. */
  prefix: string;
  steps: Step[];
  /** The content goes out as written, with no placeholders filled in. */
  verbatim?: true;
  /** Its time may be read on each person's own clock. */
  offersLocalTime?: true;
  /** Whether the person may go on; asked at every input. */
  admit: (visit: Visit, draft: Draft) => Promise<Result<unknown>>;
  /** Where the message goes, in a few lines. */
  describe: (turn: Turn) => Promise<string>;
  /** Records the decision. It may be called again with the same draft. */
  finish: (turn: Turn) => Promise<Result<Screen>>;
}

export interface BotSettings {
  /** The sender's name. */
  name: string;
  updates: 'polling' | 'webhook' | 'forwarded' | 'off';
  adminTelegramIds: number[];
  timezone: string;
  publicUrl?: string;
  /** The defaults. `editedIn` gives those in force. */
  segments: SegmentPreset[];
}

export interface Bot {
  app: App;
  lane: Lane;
  call: Call;
  settings: BotSettings;
  features: readonly Feature[];
  username: () => Promise<string>;
}

/** Without updates a tap would never arrive, so the bot must offer no buttons. */
export const takesTaps = ({ settings }: Bot): boolean => settings.updates !== 'off';

/** `argument` is what follows a command, or the callback data after its prefix. */
export type Handler = (visit: Visit, argument: string) => Promise<void>;

/** Says whether it took the message. */
type MessageTaker = (visit: Visit, message: Message) => Promise<boolean>;

export interface Command {
  name: string;
  description: Words;
  run: Handler;
  /** Hidden from, and refused to, everyone else. */
  adminOnly?: true;
  /** Keyboard labels that stand for the command. */
  labels?: Words;
  /** In forwarded mode the owner's bot answers it, so it shows nothing. */
  navigation?: true;
  endsWizard?: true;
  /** In forwarded mode it is left to the owner's bot, unless a wizard is open. */
  forWizard?: true;
}

/** All that one screen or flow adds to the bot. Its module binds it. */
export interface Feature {
  commands?: Command[];
  /** By callback data. A key that ends in a colon is a prefix, and the longest one wins. */
  callbacks?: Record<string, Handler>;
  /** Likewise, for a tap in a channel or group. Such a handler can only `tell`. */
  postCallbacks?: Record<string, Handler>;
  menu?: { label: Words; callback: string; leadersOnly?: true }[];
  flows?: Flow[];
  /** Offered each message that is no command, before the wizard. */
  claimsMessage?: MessageTaker;
  /** Offered what no command or wizard took, in the order of the modules. Never called in forwarded mode. */
  takesFreeText?: MessageTaker;
}
