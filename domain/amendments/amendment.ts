import type { TelegramContent } from '../content/telegram-content.js';
import type { Chunk, DeliveryEvent } from '../delivery/delivery.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import type { Reason } from '../kernel/reason.js';
import { ok, refuse, type Result } from '../kernel/result.js';

/** What a broadcast or a post keeps of the recall and corrections that were asked of it. */
export interface Amended {
  recalled?: true;
  /** The content version that the latest correction made. */
  correctedTo?: number;
  /** What sent copies should say. A later change is for unsent copies only. */
  correctedContent?: TelegramContent;
  /** The latest correction came after the recall, and is for the copies which that left. */
  correctedAfterRecall?: true;
}

/** The version that a correction has made, unless a recall has overtaken that correction. */
export const standingCorrection = ({ recalled, correctedTo, correctedAfterRecall }: Amended): number | undefined =>
  recalled && !correctedAfterRecall ? undefined : correctedTo;

/** Whether a correction to `content` has been asked for already, and still stands. */
export const isCorrectedTo = (
  state: Amended & { content: object; contentVersion: number },
  content: TelegramContent,
): boolean =>
  standingCorrection(state) === state.contentVersion && JSON.stringify(content) === JSON.stringify(state.content);

/** In the event that asks for a recall or a correction. `supersedes` is the `correctedTo` before it. */
export interface AmendmentRequest {
  supersedes?: number;
  /** The bot that sent the copies, which alone can change them. */
  sender?: string;
  at: number;
}

export const recallJob = (source: string): string => `${source}.recall`;

export const correctionJob = (source: string, version: number): string => `${source}.correction.${version}`;

/** `version` is undefined for a recall. */
export function parseAmendmentJob(job: string): { source: string; version: number | undefined } {
  const [, source = '', version] = /^(.*)\.(?:recall|correction\.(\d+))$/.exec(job) ?? [];
  return { source, version: version === undefined ? undefined : Number(version) };
}

/** Omitted parts are kept, and `buttons: []` removes them. Media cannot be replaced in a sent message. */
export function corrected(current: TelegramContent, correction: TelegramContent): Result<TelegramContent> {
  if (correction.media && JSON.stringify(correction.media) !== JSON.stringify(current.media)) {
    return refuse(
      'invalid',
      'media-not-correctable',
      'A correction changes the text, caption or buttons, not the media',
      {
        field: 'content.media',
      },
    );
  }
  if (correction.poll && JSON.stringify(correction.poll) !== JSON.stringify(current.poll)) {
    return refuse('invalid', 'poll-not-changeable', 'A poll that was sent cannot be changed, only its buttons', {
      field: 'content.poll',
    });
  }
  if (correction.text === undefined && !correction.entities && !correction.buttons) {
    return refuse('invalid', 'correction-empty', 'Give the new text, html, entities or buttons', { field: 'content' });
  }
  const { text = current.text, entities = correction.text === undefined ? current.entities : undefined } = correction;
  const { buttons = current.buttons, captionAbove = current.captionAbove } = correction;
  return ok({
    text,
    entities,
    media: current.media,
    buttons: buttons?.length ? buttons : undefined,
    ...(captionAbove && { captionAbove }),
    ...(current.poll && { poll: current.poll }),
  });
}

/** An amendment needs a stream of its own only to say why it stopped, and that it was asked for again. */
export type AmendmentEvent = { type: 'AmendmentFailed'; cause: Reason } | { type: 'AmendmentResumed' };

export const amendment: Aggregate<{ failed: boolean }, AmendmentEvent> = {
  prefix: 'amendment',
  initial: { failed: false },
  evolve: (_, event) => ({ failed: event.type === 'AmendmentFailed' }),
};

export const failAmendment = ({ failed }: { failed: boolean }, cause: Reason): Decision<AmendmentEvent> =>
  failed ? emit() : emit({ type: 'AmendmentFailed', cause });

export const resumeAmendment = ({ failed }: { failed: boolean }): Decision<AmendmentEvent> =>
  failed ? emit({ type: 'AmendmentResumed' }) : emit();

/** Tries the failed copies again, and those in doubt too, since editing or deleting twice does no harm. */
export const retryCopies = (chunk: Chunk): Decision<DeliveryEvent> =>
  emit(
    ...(['failed', 'unknown'] as const).flatMap((from): DeliveryEvent[] => {
      const targets = chunk.targets.filter(({ state }) => state === from).map(({ id }) => id);
      return targets.length > 0 ? [{ type: 'RecipientsRequeued', targets, from }] : [];
    }),
  );
