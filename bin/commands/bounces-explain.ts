import { maxMailBytes, readMail } from '../../adapters/inbound/mailbox/read-mail.js';
import type { Reading } from '../../adapters/inbound/mailbox/reading.js';
import { logExplainer, type LoggedBounce } from '../../adapters/inbound/postfix/explain.js';
import { parseLine } from '../../adapters/inbound/postfix/line.js';
import { savedLines } from '../../adapters/inbound/postfix/saved-lines.js';
import { asError } from '../../application/ports/observability.js';
import type { BounceClass } from '../../domain/delivery/bounce.js';
import { openInput } from './support/open-input.js';
import { print } from './support/print.js';

interface Explanation {
  bounces: LoggedBounce[];
  /** What was read and is no bounce. */
  remarks: string[];
  /** What could not be read. */
  refusals: string[];
}

interface Format {
  take: (line: string) => Promise<void> | undefined;
  end: () => Promise<void> | undefined;
}

const meaning: Record<BounceClass, string> = {
  dead: 'no such address; it would be suppressed',
  full: 'the mailbox is full; the person is kept',
  blocked: 'our server or mail was refused; the person is kept',
  temporary: 'a passing fault outlasted the retries; the person is kept',
  other: 'nothing shows that the address is gone; the person is kept',
};

const notABounce: Record<Exclude<Reading['kind'], 'bounce'>, string> = {
  complaint: 'is a spam complaint, not a bounce; its sender would be suppressed',
  delivery: 'is a notice of a delivery, not a bounce',
  notice: 'is a notice of a delay or a delivery, not a bounce',
  'auto-reply': 'is an automatic reply, not a bounce',
  ordinary: 'is not a bounce',
};

/** Gives the exit status. */
export async function explainBounces(file: string, json: boolean): Promise<number> {
  const input =
    file === '-' ? process.stdin : (await openInput(file, 'a Postfix log, a mail or an mbox')).createReadStream();
  const { bounces, remarks, refusals } = await explain(input).catch((error: unknown) => {
    throw new Error(`Cannot read ${file}: ${asError(error).message}`);
  });
  const rows = bounces.map(({ recipient, status, class: found }) =>
    [recipient?.replace(/\p{Cc}/gu, '?') ?? '(not named)', status, `${found}: ${meaning[found]}`].join('  '),
  );
  if (rows.length + refusals.length + remarks.length === 0) remarks.push('No final bounces.');
  if (rows.length > 0 || (json && refusals.length === 0)) {
    print(json ? JSON.stringify(bounces) : rows.join('\n'));
  }
  for (const remark of remarks) (json ? process.stderr : process.stdout).write(`${remark}\n`);
  for (const refusal of refusals) process.stderr.write(`${refusal}\n`);
  return refusals.length > 0 ? 1 : 0;
}

export async function explain(input: AsyncIterable<Buffer>): Promise<Explanation> {
  const found: Explanation = { bounces: [], remarks: [], refusals: [] };
  let format: Format | undefined;
  for await (const lines of savedLines(input)) {
    for (const line of lines) {
      if (!format && line.trim() === '') continue;
      format ??= startsMail(line) ? mails(found, line.startsWith('From ')) : log(found);
      const taking = format.take(line);
      if (taking) await taking;
    }
  }
  if (format) await format.end();
  else found.remarks.push('The file is empty.');
  return found;
}

const postfixLine = /^(?:\S+ +){0,6}[\w.-]+(?:\/[\w-]+)+\[\d+\]: |^[0-9A-F]{5,}: /;

const startsMail = (line: string): boolean =>
  /^(?:From |[A-Za-z][\w-]*:)/.test(line) && !postfixLine.test(line) && !parseLine(line);

function log(found: Explanation): Format {
  const bouncesIn = logExplainer();
  let recognised = false;
  return {
    take(bytes) {
      // Lines copied from a web page have no-break spaces.
      const line = Buffer.from(bytes, 'latin1').toString().replaceAll('\u00A0', ' ');
      recognised ||= postfixLine.test(line) || parseLine(line) !== undefined;
      found.bounces.push(...bouncesIn(line));
      return undefined;
    },
    end() {
      if (!recognised) found.refusals.push('This is neither a Postfix log nor a mail with its headers.');
      return undefined;
    },
  };
}

function mails(found: Explanation, mbox: boolean): Format {
  let [source, count, previous] = ['', 0, ''];
  async function end(): Promise<void> {
    const read = await readMail(Buffer.from(source, 'latin1'));
    const which = mbox ? `Mail ${++count}` : 'This mail';
    if (!read.ok) found.refusals.push(`${which} cannot be read: ${read.refusal.message}.`);
    else if (read.value.kind !== 'bounce') found.remarks.push(`${which} ${notABounce[read.value.kind]}.`);
    else for (const { originalRecipient, ...bounce } of read.value.failures) found.bounces.push(bounce);
    source = '';
  }
  return {
    take(line) {
      const next = mbox && source !== '' && previous === '' && /^From \S+ +\w{3},? .*\d\d:\d\d/.test(line);
      previous = line;
      if (next) return end();
      if (source.length < maxMailBytes) source += `${line}\n`;
      return undefined;
    },
    end,
  };
}
