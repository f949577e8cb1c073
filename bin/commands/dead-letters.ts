import { type Command, Option } from 'commander';
import { type LetterView, viewLetter, viewOriginal } from '../../application/deals/dead-letter-view.js';
import {
  discardDeadLetter,
  getDeadLetter,
  listDeadLetters,
  replayDeadLetter,
} from '../../application/deals/dead-letters.js';
import { openDesk } from '../../application/deals/desk.js';
import type { App } from '../../application/runtime/app.js';
import { operator } from '../../domain/access/actor.js';
import { type LetterStatus, letterStatuses } from '../../domain/deals/dead-letter.js';
import { ok, type Result } from '../../domain/kernel/result.js';
import { withExistingApp } from './support/command.js';
import { valueOf } from './support/value-of.js';
import { print } from './support/print.js';
import { UsageError } from '../settings/usage-error.js';

interface ListFlags {
  status: LetterStatus | 'all';
  json?: boolean;
}

/** After an upgrade the deals' read models may take longer to build than a query would wait. */
const withDeals: typeof withExistingApp = (body, ifEmpty) =>
  withExistingApp(async (context) => {
    await context.app.readModels.catchUpPatiently(['deals']);
    return body(context);
  }, ifEmpty);

export function register(program: Command): void {
  const command = program
    .command('dead-letters')
    .description('list, show, replay or discard CRM events that could not be handled')
    .addHelpText(
      'after',
      '\nExamples:\n  vestnik dead-letters\n  vestnik dead-letters show <id>\n  vestnik dead-letters replay <id>',
    );

  command
    .command('list', { isDefault: true })
    .description('list dead letters, oldest first')
    .addOption(new Option('--status <status>', 'which ones').choices([...letterStatuses, 'all']).default('open'))
    .option('--json', 'print them as a JSON array')
    .action((flags: ListFlags) =>
      withDeals(
        ({ app }) => list(letters(app, flags.status === 'all' ? undefined : flags.status), flags),
        () => list([], flags),
      ),
    );

  command
    .command('show')
    .description('print a dead letter as JSON, with its original record in base64')
    .argument('<id>')
    .option('--value', "print only the record's original bytes")
    .action((id: string, { value }: { value?: boolean }) =>
      withDeals(async ({ app }) => {
        const found = await getDeadLetter(app, operator, id);
        if (!found.ok) throw new Error(`${id}: ${found.refusal.message}`);
        const { letter, original } = found.value;
        if (value) process.stdout.write(original.value ?? '');
        else print(JSON.stringify({ ...viewLetter(letter), original: viewOriginal(original) }, null, 2));
        return 0;
      }),
    );

  forEachLetter(command.command('replay').description('handle dead letters again'), async (app, id) => {
    const replayed = await replayDeadLetter(openDesk(app), operator, id);
    return replayed.ok ? ok(replayed.value.outcome) : replayed;
  });
  forEachLetter(command.command('discard').description('take dead letters off the open list'), async (app, id) => {
    const discarded = await discardDeadLetter(app, operator, id);
    return discarded.ok ? ok('discarded') : discarded;
  });
}

async function list(found: AsyncIterable<LetterView> | LetterView[], { status, json }: ListFlags): Promise<number> {
  let count = 0;
  for await (const letter of found) {
    print(json ? `${count === 0 ? '[' : ','}${JSON.stringify(letter)}` : describe(letter));
    count++;
  }
  if (json) print(count === 0 ? '[]' : ']');
  else if (count === 0) print(`No ${status === 'all' ? '' : `${status} `}dead letters.`);
  return 0;
}

function forEachLetter(command: Command, act: (app: App, id: string) => Promise<Result<string>>): void {
  command
    .argument('[ids...]')
    .option('--all', 'every open one, oldest first')
    .action((ids: string[], { all = false }: { all?: boolean }) => {
      if (all === ids.length > 0) throw new UsageError('Name dead letters by id, or give --all');
      return withDeals(async ({ app }) => {
        let status = 0;
        for await (const { id } of all ? letters(app, 'open') : ids.map((each) => ({ id: each }))) {
          const result = await act(app, id);
          print(`${id} ${result.ok ? result.value : `refused: ${result.refusal.message}`}`);
          if (!result.ok) status = 1;
        }
        return status;
      });
    });
}

async function* letters(app: App, status: LetterStatus | undefined): AsyncGenerator<LetterView> {
  let cursor: string | undefined;
  do {
    const page = valueOf(await listDeadLetters(app, operator, { status, limit: 500, cursor }));
    yield* page.items.map(viewLetter);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
}

function describe({ id, createdAt, status, code, origin, reason }: LetterView): string {
  const place = origin.offset === null ? 'HTTP' : `${origin.partition ?? ''}@${origin.offset}`;
  return [id, createdAt, status, code, `${origin.topic} ${place}`, reason].join('  ');
}
