import type { VNode } from 'preact';
import { uploadAsset } from '../content/upload.js';
import { patch, path } from '../lib/api.js';
import { may } from '../lib/rights.js';
import type { Change } from '../lib/storage.js';
import type { Answer } from '../lib/types.js';
import { useGet } from '../lib/use-load.js';
import { useUpload } from '../lib/use-upload.js';
import { say } from '../lib/words.js';
import { Opener } from '../ui/buttons.js';
import { type Edit, EditDialog } from '../ui/edit.js';
import { Field, FileButton, TextArea, TextField } from '../ui/fields.js';
import { Card, type Fact, Facts } from '../ui/layout.js';
import { Loaded, Problem } from '../ui/states.js';

type Brand = Answer<'GET /brand'>;
type Form = Record<Exclude<keyof Brand, 'version'>, string>;

const title = say('Оформление писем', 'Brand');
const words: Form = {
  name: say('Название', 'Name'),
  logo: say('Логотип', 'Logo'),
  color: say('Цвет', 'Colour'),
  footer: say('Подвал', 'Footer'),
  address: say('Почтовый адрес', 'Postal address'),
};

const formOf = ({ name, logo, color, footer, address }: Brand): Form => ({
  name: name ?? '',
  logo: logo ?? '',
  color,
  footer: footer ?? '',
  address: address ?? '',
});

function save({ changes, current }: Edit<Brand, Form>): Promise<unknown> {
  const parts = Object.entries(changes).map(([part, value]) => [part, value.trim() || null]);
  return patch('/brand', Object.fromEntries(parts), current);
}

const Logo = ({ id }: { id: string }): VNode => <img class="logo" src={path`/assets/${id}`} alt={words.logo} />;

function BrandFields({ form, change }: { form: Form; change: Change<Form> }): VNode {
  const upload = useUpload();
  return (
    <>
      <TextField
        label={words.name}
        names={/^name$/}
        hint={say(
          'Видно, если логотипа нет или картинки выключены.',
          'Shown without a logo, and where pictures are off.',
        )}
        value={form.name}
        onChange={(name) => change({ name })}
      />
      <div class="row">
        {form.logo && <Logo id={form.logo} />}
        <FileButton
          label={say('Загрузить логотип', 'Upload a logo')}
          accept="image/png,image/jpeg,image/gif"
          busy={upload.busy}
          onPick={([file]) => upload.run(async () => change({ logo: (await uploadAsset(file)).id }))}
        />
        {form.logo && (
          <button type="button" onClick={() => change({ logo: '' })}>
            {say('Убрать', 'Remove')}
          </button>
        )}
      </div>
      <Problem error={upload.error} />
      <Field label={words.color} hint={say('Для ссылок, кнопок и шапки.', 'Of links, buttons and the banner.')}>
        {(wiring) => (
          <input
            {...wiring}
            type="color"
            value={form.color}
            onInput={(event) => change({ color: event.currentTarget.value })}
          />
        )}
      </Field>
      <TextArea
        label={words.footer}
        names={/^footer$/}
        hint={say(
          'Ссылка пишется так: [наш сайт](https://example.org). Ссылка для отписки добавится сама.',
          'Write a link as [our site](https://example.org). The unsubscribe link is added for you.',
        )}
        value={form.footer}
        onChange={(footer) => change({ footer })}
      />
      <TextArea
        label={words.address}
        names={/^address$/}
        value={form.address}
        onChange={(address) => change({ address })}
      />
    </>
  );
}

const factsOf = ({ name, logo, color, footer, address }: Brand): Fact[] => [
  [words.name, name ?? '—'],
  [words.logo, logo ? <Logo id={logo} /> : '—'],
  [
    words.color,
    <>
      <span class="swatch" style={{ background: color }} /> {color}
    </>,
  ],
  [words.footer, <span class="lines">{footer ?? '—'}</span>],
  [words.address, <span class="lines">{address ?? '—'}</span>],
];

export function BrandCard(): VNode {
  const loading = useGet<Brand>('/brand');
  const { data: found } = loading;
  const edit = found && may('change the brand') && (
    <Opener label={say('Изменить оформление', 'Edit the brand')}>
      {(close) => (
        <EditDialog {...{ title, found, formOf, save }} route="/brand" name="brand" onClose={close}>
          {(form, change) => <BrandFields form={form} change={change} />}
        </EditDialog>
      )}
    </Opener>
  );
  return (
    <Card title={title} actions={edit}>
      <p class="muted">
        {say('Окружает каждое письмо, написанное без HTML.', 'It surrounds every mail that is written without HTML.')}
      </p>
      <Loaded from={loading}>{(brand) => <Facts facts={factsOf(brand)} />}</Loaded>
    </Card>
  );
}
