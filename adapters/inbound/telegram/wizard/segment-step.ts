import { choicesOf, type SegmentChoice } from '../../../../application/audiences/segment-presets.js';
import { canonicalJson } from '../../../../application/runtime/versions.js';
import type { Segment } from '../../../../domain/audiences/audience.js';
import type { SegmentPreset } from '../../../../domain/audiences/segment-preset.js';
import { editedIn } from '../edited.js';
import type { Step, Visit } from '../feature.js';
import { button, type Button } from '../screen.js';
import type { Say } from '../words.js';
import type { Move } from './draft.js';

const period = (days: number, say: Say): string => say(`${days} дн.`, `${days} days`);

export const segmentTitle = ({ title, days }: SegmentChoice, say: Say): string =>
  say(title.ru, title.en) + (days === undefined ? '' : ` · ${period(days, say)}`);

/** The title of the preset that gives this segment. The owner may have changed the presets since it was chosen. */
export function nameOfSegment(presets: SegmentPreset[], segment: Segment | undefined, say: Say): string {
  const choice = presets
    .flatMap(choicesOf)
    .find((each) => canonicalJson(each.segment ?? {}) === canonicalJson(segment ?? {}));
  if (choice) return segmentTitle(choice, say);
  return segment ? say('👥 Часть структуры', '👥 Part of the structure') : say('👥 Структура', '👥 The structure');
}

/** What `chooseSegment` takes. */
const argumentOf = (key: string, days?: number): string => (days ? `${key}:${days}` : key);

export const segmentData = (key: string, days?: number): string => `bc:seg:${argumentOf(key, days)}`;

/** A shortcut into the wizard for another screen; none if the owner's presets lack that key. */
export const segmentButtons = async ({ bot }: Visit, key: string, label: string): Promise<Button[]> =>
  (await editedIn(bot)).segments.some((preset) => preset.key === key) ? [button(label, segmentData(key))] : [];

export const askSegment: Move = {
  to: 'segment',
  changes: { target: undefined, narrowing: undefined, previewed: false },
};

/** `argument` is `<key>` or `<key>:<days>`. Only a preset can come of it, whatever a forged button says. */
export function chooseSegment(presets: SegmentPreset[], argument: string): Move | undefined {
  for (const preset of presets) {
    const target = choicesOf(preset).find(({ days }) => argument === argumentOf(preset.key, days));
    if (target) return { to: 'content', changes: { target, previewed: false } };
    if (argument === preset.key) return { to: 'segment', changes: { ...askSegment.changes, narrowing: preset.key } };
  }
  return undefined;
}

export const segmentStep: Step = {
  name: 'segment',
  async screen({ bot, say, offer, draft }) {
    const { segments } = await editedIn(bot);
    const asked = segments.find(({ key }) => key === draft.narrowing);
    if (asked?.days) {
      return {
        text: `${say(asked.title.ru, asked.title.en)}\n${say('Сколько дней без активности?', 'Inactive for how many days?')}`,
        buttons: [
          asked.days.map((days) => button(period(days, say), segmentData(asked.key, days))),
          [offer('restart', '← Назад', '← Back')],
        ],
      };
    }
    return {
      text: say(
        '📣 Новая рассылка\nКому из вашей структуры написать?',
        '📣 New broadcast\nWho in your structure is it for?',
      ),
      buttons: segments.map(({ key, title }) => [offer(`seg:${key}`, title.ru, title.en)]),
    };
  },
};
