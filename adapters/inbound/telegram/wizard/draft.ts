import type { Manner, TelegramContent } from '../../../../domain/content/telegram-content.js';

/** With `tracking`, clicks on its links are counted. */
export type Options = Manner & { tracking?: boolean };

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
  options?: Options;
  /** The last message that was acted on, which comes again after a crash. */
  lastMessageId?: number;
  /** A further text, until its author says whether it adds to `content` or replaces it. */
  second?: TelegramContent;
  /** The album that is arriving, part by part. */
  album?: { id: string; parts: AlbumPart[]; refused: boolean };
  /** The author has seen this content, for this target, as the readers will. */
  previewed?: boolean;
  /** Absent for "now". */
  sendAt?: number;
  /** Each person gets it when their clock shows what the service's shows at `sendAt`. */
  local?: boolean;
}

interface AlbumPart {
  messageId: number;
  content: TelegramContent;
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

/** Notes an album as refused, so that the parts still to come get no answer of their own. */
export const refusedAlbum = (id: string): Draft['album'] => ({ id, parts: [], refused: true });
