import type { VNode } from 'preact';
import { label } from '../lib/labels.js';
import type { Warning } from '../lib/types.js';
import { say } from '../lib/words.js';

function word({ code, message, details = {} }: Warning): string {
  const { found = '', name = '', count = 0, what, kilobytes = 0, limit = 0 } = details;
  const russian: Partial<Record<string, string>> = {
    'link-incomplete': `«${found}» никуда не ведёт: нужен полный адрес, например https://example.org`,
    'image-unsupported': `«${found}» не покажется в большинстве почтовых программ: возьмите PNG, JPEG или GIF`,
    'image-private': `«${found}» — закрытый файл, читатели его не увидят. Загрузите его как обычный`,
    'mail-clipped': `В письме около ${kilobytes} кБ HTML, а Gmail обрезает письма больше ${limit} кБ. Сократите его`,
    'foreign-tag': `«${found}» — метка другого сервиса, она уйдёт как есть. Пишите {{name}} или {{ПОЛЕ}}`,
    'custom-emoji': `«${found}» — особый эмодзи. Он станет обычным, если у бота нет имени с Fragment или, кроме каналов, владельца с Premium`,
    'reaches-unsubscribed': `Эта категория уйдёт и тем, кто отписался от рекламы: здесь таких ${count}. Для обычной рассылки выберите «${label('marketing')}»`,
    'not-tracked': `В той рассылке не считали ${what === 'opens' ? 'открытия' : 'переходы'}, поэтому условие никого не различает`,
    'field-unknown': `Поля «${name}» нет ни у кого. Проверьте это условие`,
  };
  return say(russian[code] ?? message, message);
}

/** The API's warnings, which stop nothing. */
export const Warnings = ({ of = [] }: { of?: Warning[] }): VNode => (
  <>
    {of.map((warning) => (
      <p key={warning.message} class="notice warn">
        {word(warning)}
      </p>
    ))}
  </>
);
