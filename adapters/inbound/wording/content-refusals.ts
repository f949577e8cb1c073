import type { ContentRefusalCode } from '../../../domain/content/telegram-limits.js';

/** `<key>` stands for that entry of the refusal's `details`. */
export const contentRefusals: Record<ContentRefusalCode, readonly [ru: string, en: string]> = {
  'content-empty': ['В сообщении нет ни текста, ни вложения.', 'The message has no text or media.'],
  'text-too-long': [
    'Текст слишком длинный: <length> симв., а Telegram принимает до <limit>.',
    'The text is too long: <length> characters, and Telegram takes <limit>.',
  ],
  'caption-too-long': [
    'Подпись слишком длинная: <length> симв., а от бота Telegram принимает до <limit>.',
    'The caption is too long: <length> characters, and Telegram takes <limit> from a bot.',
  ],
  'copy-too-large': [
    'После подстановки полей сообщение выросло бы на <length> симв., а можно на <limit>.',
    'The fields would add <length> characters to the message, and the limit is <limit>.',
  ],
  'text-malformed': ['В тексте есть повреждённый символ.', 'The text holds a damaged character.'],
  'too-many-entities': [
    'Слишком много форматирования: фрагментов <count>, а можно до <limit>.',
    'Too much formatting: <count> pieces, and the limit is <limit>.',
  ],
  'entities-too-long': [
    'Ссылки в тексте слишком длинные: вместе <bytes> байт, а можно около <limit>.',
    'The links in the text are too long: <bytes> bytes together, and the limit is about <limit>.',
  ],
  'entity-invalid': ['Бот не может отправить форматирование «<type>».', 'A bot cannot send "<type>" formatting.'],
  'url-invalid': [
    'Telegram не примет ссылку «<url>». Напишите её полностью: https://example.org/page',
    'Telegram will not take the link "<url>". Write it in full: https://example.org/page',
  ],
  'album-too-large': [
    'В альбоме слишком много файлов: <count>, а можно до <limit>.',
    'The album has too many items: <count>, and the limit is <limit>.',
  ],
  'album-mixed': [
    'В альбоме могут быть фото и видео, либо только документы, либо только аудио.',
    'An album holds photos and videos, or only documents, or only audio.',
  ],
  'album-with-buttons': ['Telegram не показывает кнопки под альбомом.', 'Telegram shows no buttons under an album.'],
  'text-not-allowed': [
    'У стикера, видеосообщения и опроса не бывает подписи.',
    'A sticker, a video message or a poll cannot have a caption.',
  ],
  'media-not-visual': [
    'Спойлер и подпись сверху бывают только у фото, видео и GIF.',
    'Only a photo, video or GIF can be a spoiler, or have its caption above.',
  ],
  'video-note-by-url': ['Видеосообщение нельзя отправить по ссылке.', 'A video message cannot be sent from a link.'],
  'button-field-invalid': [
    'Кнопка не может записать такой ответ в поле «<name>».',
    'A button cannot save that answer in the field "<name>".',
  ],
  'poll-with-media': ['К опросу нельзя прикрепить файл.', 'A poll cannot have media.'],
  'poll-incomplete': ['В опросе нужны вопрос и варианты ответа.', 'A poll needs a question and options.'],
  'poll-text-too-long': [
    'Строка опроса слишком длинная: <length> симв., а можно до <limit>.',
    'A line of the poll is too long: <length> characters, and the limit is <limit>.',
  ],
  'too-many-options': [
    'В опросе слишком много вариантов: <count>, а можно до <limit>.',
    'The poll has too many options: <count>, and the limit is <limit>.',
  ],
  'asset-not-found': ['Такого файла нет: загрузите его заново.', 'There is no such file: upload it again.'],
  'asset-wrong-kind': ['Такой файл можно отправить только как документ.', 'This file can go only as a document.'],
  'photo-dimensions': [
    'Фото слишком крупное или узкое: отправьте его как документ.',
    'The photo is too large or too narrow: send it as a document.',
  ],
  'asset-too-large': [
    'Фото слишком большое: отправьте его как документ.',
    'The photo is too big: send it as a document.',
  ],
  'too-many-buttons': [
    'Слишком много кнопок: <count>, а можно до <limit>.',
    'Too many buttons: <count>, and the limit is <limit>.',
  ],
  'button-row-too-long': [
    'Слишком много кнопок в ряду: <count>, а можно до <limit>.',
    'Too many buttons in a row: <count>, and the limit is <limit>.',
  ],
  'button-empty': ['У кнопки нет надписи.', 'A button has no label.'],
  'placeholder-malformed': [
    'Подстановка <placeholder> написана с ошибкой. Пишите так: {{name}} или {{name|друг}}.',
    'The placeholder <placeholder> is malformed. Write {{name}} or {{name|friend}}.',
  ],
  'placeholder-misplaced': [
    'Подстановка <placeholder> не может стоять в этом месте.',
    'The placeholder <placeholder> cannot stand there.',
  ],
  'placeholder-unknown': [
    'Неизвестная подстановка {{<name>}}. Доступны: <known>.',
    'Unknown placeholder {{<name>}}. Available: <known>.',
  ],
};
