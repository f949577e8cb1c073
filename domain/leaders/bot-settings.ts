import type { SegmentPreset } from '../audiences/segment-preset.js';
import { replace, replacementsIn, scan } from '../content/template-text.js';
import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';
import { differences } from '../kernel/differences.js';
import { refuse, type Refused } from '../kernel/result.js';
import { foldName } from '../people/field-values.js';

export interface BotText {
  ru: string;
  en: string;
}

/** What the owner may edit of one bot. */
export interface Editable {
  segments: SegmentPreset[];
  greeting: BotText;
  consent: BotText;
}

/** Null stands for the default, so a later change of `TELEGRAM_SEGMENTS` still counts. */
export type Edits = { [Part in keyof Editable]: Editable[Part] | null };

export interface BotSettingsChanged {
  type: 'BotSettingsChanged';
  changes: Partial<Edits>;
  at: number;
}

/** One stream for each bot, by its name. */
export const botSettings: Aggregate<Edits, BotSettingsChanged> = {
  prefix: 'botsettings',
  initial: { segments: null, greeting: null, consent: null },
  evolve: (state, { changes }) => ({ ...state, ...changes }),
};

const defaultGreeting: BotText = { ru: '👋 Здравствуйте, {{name}}!', en: '👋 Hello, {{name}}!' };
const defaultConsent: BotText = {
  ru: 'Согласны получать новости и предложения? Отказаться можно в любой момент: /stop',
  en: 'Do you agree to get news and offers? You can withdraw at any time: /stop',
};

export const withDefaults = ({ segments, greeting, consent }: Edits, defaultSegments: SegmentPreset[]): Editable => ({
  segments: segments ?? defaultSegments,
  greeting: greeting ?? defaultGreeting,
  consent: consent ?? defaultConsent,
});

/** Without a name, the comma before it goes too. */
export function addressed(text: string, name: string | null): string {
  const template = name ? text : text.replace(/,? ?(?<!\\)\{\{\s*name\s*\}\}/gi, '');
  return replace(
    template,
    replacementsIn(template, ({ fallback }) => name || fallback),
  );
}

/** Of a newcomer nothing is known but their name. */
function unfillable(text: string, field: string): Refused | undefined {
  const odd = scan(text).find(
    (token) => token.kind === 'malformed' || (token.kind === 'placeholder' && foldName(token.field) !== 'name'),
  );
  const message = `${field}: the only placeholder here is {{name}}, or {{name|friend}}`;
  return odd && refuse('invalid', 'placeholder-not-name', message, { field });
}

export function changeBotSettings(state: Edits, wanted: Partial<Edits>, at: number): Decision<BotSettingsChanged> {
  for (const part of ['greeting', 'consent'] as const) {
    for (const language of ['ru', 'en'] as const) {
      const refused = unfillable(wanted[part]?.[language] ?? '', `${part}.${language}`);
      if (refused) return refused;
    }
  }
  const changes = differences(state, wanted);
  return Object.keys(changes).length > 0 ? emit({ type: 'BotSettingsChanged', changes, at }) : emit();
}
