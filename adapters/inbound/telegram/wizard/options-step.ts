import type { Step, Turn } from '../feature.js';
import { lines, type Words } from '../words.js';
import type { Options } from './draft.js';

const usual: Required<Options> = { silent: false, linkPreview: true, tracking: false };

const switches: Record<keyof Options, { label: Words; unusual: Words }> = {
  silent: { label: ['Без звука', 'Silent'], unusual: ['🔕 Придёт без звука', '🔕 Arrives without a sound'] },
  linkPreview: { label: ['Превью ссылок', 'Link previews'], unusual: ['🚫 Без превью ссылок', '🚫 No link previews'] },
  tracking: { label: ['Считать переходы', 'Count clicks'], unusual: ['🖱 Переходы считаются', '🖱 Clicks are counted'] },
};

const names = Object.keys(switches) as (keyof Options)[];

/** A button names the state that it leads to, so a double tap does not switch back. */
const actionOf = (name: keyof Options, on: boolean): string => `option:${name}:${on ? 'on' : 'off'}`;

const valueOf = ({ draft }: Turn, name: keyof Options): boolean => draft.options?.[name] ?? usual[name];

/** A line for each option that is not as usual. */
export const optionLines = (turn: Turn): string[] =>
  names.filter((name) => valueOf(turn, name) !== usual[name]).map((name) => turn.say(...switches[name].unusual));

const set =
  (name: keyof Options, on: boolean): NonNullable<Step['taps']>[string] =>
  ({ draft }) =>
    draft.step === 'options'
      ? { to: 'options', changes: { options: { ...draft.options, [name]: on }, previewed: false } }
      : undefined;

export const optionsStep: Step = {
  name: 'options',
  screen(turn) {
    const { app, say, offer } = turn;
    // A counted link leads through the service's public address.
    const offered = names.filter((name) => name !== 'tracking' || app.publicUrl || valueOf(turn, name));
    return {
      text: lines(
        say('⚙️ Нажмите, чтобы включить или выключить:', '⚙️ Tap to switch on or off:'),
        valueOf(turn, 'tracking') &&
          say(
            'Ссылки поведут через адрес сервиса, и Telegram покажет его перед переходом.',
            "Links will lead through the service's address, which Telegram shows before it opens one.",
          ),
      ),
      buttons: [
        ...offered.map((name) => {
          const [on, [ru, en]] = [valueOf(turn, name), switches[name].label];
          const mark = on ? '✅' : '⬜';
          return [offer(actionOf(name, !on), `${mark} ${ru}`, `${mark} ${en}`)];
        }),
        [offer('preview', '👁 Предпросмотр', '👁 Preview')],
      ],
    };
  },
  taps: {
    options: ({ draft }) => (draft.content && draft.target !== undefined ? { to: 'options' } : undefined),
    ...Object.fromEntries(names.flatMap((name) => [true, false].map((on) => [actionOf(name, on), set(name, on)]))),
  },
};
