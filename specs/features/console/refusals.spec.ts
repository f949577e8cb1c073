import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { actions, forbidden } from '../../../domain/access/may.js';
import { contentRefusalCodes } from '../../../domain/content/telegram-limits.js';

/**
 * A code that is put together from a status, such as `broadcast-done`, is worded by `details.status` if not by itself.
 */
const spellings = [
  /\b(?:refuse|new Problem)\(\s*[^,()]+,\s*'([\w-]+)'/g,
  /\b(?:refuseContent|new BadTemplate)\(\s*'([\w-]+)'/g,
  /\bconst invalid\w*Code = '([\w-]+)'/g,
];

function codesInSource(): Set<string> {
  const sources = ['domain', 'application', 'adapters/inbound/http', 'adapters/inbound/console/server'].flatMap(
    (folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.ts'))
        .map((name) => readFileSync(join(folder, name), 'utf8')),
  );
  const spelt = sources.flatMap((source) => spellings.flatMap((spelling) => [...source.matchAll(spelling)]));
  return new Set([
    ...spelt.map(([, code]) => code!),
    ...contentRefusalCodes,
    ...actions.map((action) => forbidden(action).refusal.code),
  ]);
}

/** These always name a fault, and the compiler asks for the Russian of every fault. */
const wordedByFault = ['html-invalid', 'unreadable-csv'];

const neverInConsole = {
  'only the bot or a public page meets it': [
    'button-unknown',
    'button-unreadable',
    'chat-required',
    'leader-replies-off',
    'link-spent',
    'not-an-editor',
    'not-joined',
    'not-own-conversation',
    'not-own-structure',
    'paused-by-another',
  ],
  'the console does not call its route, or not in that way': [
    'cursor-invalid',
    'document-not-found',
    'link-not-found',
    'not-ready',
    'not-yourself',
    'too-many-streams',
    'topic-not-found',
  ],
  'the console forms its requests well': [
    'malformed-json',
    'malformed-url',
    'method-not-allowed',
    'unsupported-encoding',
    'unsupported-media-type',
  ],
};

/** The console reads its language from the browser's storage once, as it loads. */
async function loadInRussian() {
  const browser = { localStorage: { getItem: () => '"ru"' }, navigator: { language: 'ru' } };
  const before = Object.getOwnPropertyDescriptors(globalThis);
  for (const [name, value] of Object.entries(browser))
    Object.defineProperty(globalThis, name, { value, configurable: true });
  try {
    return await import('../../../adapters/inbound/console/web/lib/refusals.js');
  } finally {
    for (const name of Object.keys(browser)) {
      if (before[name]) Object.defineProperty(globalThis, name, before[name]);
      else Reflect.deleteProperty(globalThis, name);
    }
  }
}

describe("the console's wording of refusals", () => {
  it('is Russian for every code in the source that can reach it', async () => {
    const { wordRefusal } = await loadInRussian();
    const detail = 'The sentence of the API';
    const unworded = [...codesInSource()].filter((code) => wordRefusal({ code, detail }).includes(detail));
    assert.deepEqual(unworded.sort(), [...wordedByFault, ...Object.values(neverInConsole).flat()].sort());
  });

  it("fills in a rare refusal's values", async () => {
    const { wordRefusal } = await loadInRussian();
    assert.equal(
      wordRefusal({ code: 'segment-not-found', detail: '', details: { name: 'VIP' } }),
      'Сегмента «VIP» нет',
    );
  });
});
