import iconv from 'iconv-lite';

/** With more to choose from, the detector took short Western lists for Baltic, Greek or Cyrillic ones. */
const candidates = [
  'windows-1252',
  'windows-1250',
  'windows-1254',
  'koi8-r',
  'cp866',
  'mac-cyrillic',
  'mac-roman',
  'gb18030',
  'shift_jis',
];

/** The library also takes these names, but they are ways to write bytes as text. */
const notEncodings = /^(base64|hex|binary)$/i;

export const isEncoding = (name: string): boolean => !notEncodings.test(name) && iconv.encodingExists(name);

/** Names the encoding of bytes that are not Unicode. */
export async function encodingOf(bytes: Buffer): Promise<string> {
  // Addresses and ids would drown the few bytes that tell.
  const cells = bytes
    .toString('latin1')
    .split(/[,;\t\r\n]/)
    .filter((cell) => /[\x80-\xff]/.test(cell));
  const telling = Buffer.from(cells.join(' '), 'latin1');
  if (readsAsRussian(iconv.decode(telling, 'windows-1251'))) return 'windows-1251';
  // Its models take 65 MB, so only a file that needs them loads them.
  const { detect } = await import('jschardet');
  return detect(telling, { detectEncodings: candidates }).encoding?.toLowerCase() ?? 'windows-1252';
}

/** The last two forms are Latin words with a Cyrillic С or а, which look the same and get typed in by mistake. */
const russianWord = /^([А-ЯЁІЇЄЎ]?[а-яёіїєў]+|[А-ЯЁІЇЄЎ]+|С[a-z]+|[a-z]+а[a-z]+)$/;

/** Detectors take «Уфа» for Greek and «ИВАНОВ» for KOI8-R, and Windows-1251 is what our users' Excel writes. */
function readsAsRussian(text: string): boolean {
  const words = text.split(/\P{L}+/u).filter((word) => /[^a-z]/i.test(word));
  return words.filter((word) => russianWord.test(word)).length * 2 >= words.length;
}
