import type { Result } from '../../../../domain/result.js';
import type { TelegramContent } from '../../../../domain/telegram-content.js';
import type { Button, Screen } from '../screen.js';
import type { Message } from '../updates/update.js';
import type { Visit } from '../visit.js';
import type { Words } from '../words.js';

/** An unfinished wizard. Plain JSON, because it is stored. */
export interface Draft {
  flow: string;
  step: string;
  /** The id of what it will become, so that finishing twice creates one. */
  id: string;
  /** Where it goes. Only the flow, and its step that chooses it, know the shape. */
  target?: unknown;
  /** A choice of target that needs one more answer. */
  narrowing?: string;
  content?: TelegramContent;
  /** The album that is arriving, part by part. */
  album?: { id: string; parts: AlbumPart[]; refused: boolean };
  /** The author has seen this content, for this target, as the readers will. */
  previewed?: boolean;
  /** Absent for "now". */
  sendAt?: number;
}

interface AlbumPart {
  messageId: number;
  content: TelegramContent;
}

/** What a step works with. */
export interface Turn extends Visit {
  flow: Flow;
  draft: Draft;
  /** A button for one of the flow's taps. */
  offer: (action: string, ...label: Words) => Button;
}

export interface Move {
  /** A step's name; or `finish`, which hands the draft to the flow; or `cancel`. */
  to: string;
  changes?: Partial<Draft>;
  /** Shown above the next screen. */
  notice?: string;
  /** By default the screen replaces a tapped panel, and otherwise is a new message. */
  place?: 'below' | 'over-panel' | 'nowhere';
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
  claims?: (draft: Draft, message: Message) => boolean;
}

export interface Flow {
  name: string;
  /** Begins the callback data of its taps. */
  prefix: string;
  steps: Step[];
  /** The content goes out as written, with no placeholders filled in. */
  verbatim?: true;
  /** Whether the person may go on; asked at every input. */
  admit: (visit: Visit, draft: Draft) => Promise<Result<unknown>>;
  /** Where the message goes, in a few lines. */
  describe: (turn: Turn) => Promise<string>;
  /** Records the decision. It may be called again with the same draft. */
  finish: (turn: Turn) => Promise<Result<Screen>>;
}
