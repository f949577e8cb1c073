import type { VNode } from 'preact';
import { patch, path } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { say } from '../lib/words.js';
import { ConfirmButton, Opener } from '../ui/buttons.js';
import { EditDialog } from '../ui/edit.js';
import { TextArea } from '../ui/fields.js';
import { Card, Facts } from '../ui/layout.js';
import { defaultSender, useSenders } from '../ui/senders.js';
import { Loaded } from '../ui/states.js';
import { type PresetForm, presetForm, presetOf, Presets } from './presets.js';

type Found = Answer<'GET /bots/{name}/settings'>;
type Part = Found['edited'][number];
type Texts = Pick<Found, 'greeting' | 'consent'>;

interface Props {
  route: string;
  found: Found;
  onClose: () => void;
}

const titles: Record<Part, string> = {
  greeting: say('Приветствие', 'Greeting'),
  consent: say('Вопрос о согласии', 'Consent question'),
  segments: say('Сегменты для лидеров', 'Segments for leaders'),
};
const languages = [
  ['ru', say('по-русски', 'in Russian')],
  ['en', say('по-английски', 'in English')],
] as const;
const hints = {
  greeting: say('Ответ на /start. {{name}} заменится именем.', 'The answer to /start. {{name}} becomes their name.'),
  consent: say('Под ним кнопки «Да» и «Нет». Упомяните /stop.', 'Yes and No stand under it. Mention /stop.'),
};

const TextsDialog = (props: Props): VNode => (
  <EditDialog<Found, Texts>
    {...props}
    name="texts"
    title={say('Тексты бота', 'The bot’s texts')}
    formOf={({ greeting, consent }) => ({ greeting, consent })}
    save={({ changes, current }) => patch(props.route, changes, current)}
  >
    {(form, change) =>
      (['greeting', 'consent'] as const).flatMap((part) =>
        languages.map(([language, name]) => (
          <TextArea
            key={part + language}
            label={`${titles[part]} ${name}`}
            hint={hints[part]}
            names={new RegExp(`^${part}\\.${language}`)}
            value={form[part][language]}
            onChange={(text) => change({ [part]: { ...form[part], [language]: text } })}
          />
        )),
      )
    }
  </EditDialog>
);

const SegmentsDialog = (props: Props): VNode => (
  <EditDialog<Found, { presets: PresetForm[] }>
    {...props}
    name="segments"
    title={titles.segments}
    formOf={({ segments }) => ({ presets: segments.map(presetForm) })}
    save={({ changes: { presets }, current }) => patch(props.route, { segments: presets?.map(presetOf) }, current)}
  >
    {({ presets }, change) => <Presets presets={presets} onChange={(changed) => change({ presets: changed })} />}
  </EditDialog>
);

function Actions({ route, found }: Omit<Props, 'onClose'>): VNode {
  const defaults = Object.fromEntries(found.edited.map((part) => [part, null]));
  return (
    <div class="row">
      <Opener label={say('Изменить тексты', 'Edit the texts')}>
        {(close) => <TextsDialog route={route} found={found} onClose={close} />}
      </Opener>
      <Opener label={say('Изменить сегменты', 'Edit the segments')}>
        {(close) => <SegmentsDialog route={route} found={found} onClose={close} />}
      </Opener>
      {found.edited.length > 0 && (
        <ConfirmButton
          label={say('Вернуть стандартные', 'Restore the defaults')}
          title={say('Вернуть стандартные?', 'Restore the defaults?')}
          danger
          work={() => patch(route, defaults, found)}
        >
          <p>
            {say('Ваши правки пропадут', 'Your edits are lost')}: {found.edited.map((part) => titles[part]).join(', ')}.
          </p>
        </ConfirmButton>
      )}
    </div>
  );
}

function Bot({ name }: { name: string }): VNode {
  const route = path`/bots/${name}/settings`;
  const loading = useGet<Found>(route);
  const own = ({ ru, en }: Found['greeting']): VNode => <span class="lines">{say(ru, en)}</span>;
  return (
    <Card
      title={say('Бот', 'The bot') + (name === defaultSender ? '' : ` ${name}`)}
      actions={loading.data && may("change a bot's settings") && <Actions route={route} found={loading.data} />}
    >
      <Loaded from={loading}>
        {({ greeting, consent, segments }) => (
          <Facts
            facts={[
              [titles.greeting, own(greeting)],
              [titles.consent, own(consent)],
              [titles.segments, segments.map(({ title }) => say(title.ru, title.en)).join(' · ')],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export const Bots = (): VNode => (
  <>
    {useSenders('telegram')?.map((name) => (
      <Bot key={name} name={name} />
    ))}
  </>
);
