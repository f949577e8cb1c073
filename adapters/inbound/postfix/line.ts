type Said =
  /** A mail starts or ends under this id, so whatever held the id before is gone. */
  | { kind: 'released' }
  | { kind: 'identified'; messageId: string }
  | { kind: 'queued'; recipients: number }
  | { kind: 'sent' | 'deferred' | 'bounced'; recipient: string; status: string | undefined; text: string }
  | { kind: 'expired' };

export interface LogLine {
  /** The host and the syslog name; empty when the line has no prefix. */
  origin: string;
  queueId: string;
  /** As written. */
  stamp: string;
  said: Said;
}

/** Short ids are hexadecimal; long ones have no vowels, and a `z` before the inode. */
const queueIdPattern = /^(?:[0-9A-F]{5,32}|[0-9B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z]{10,32})$/;
/** A quoted local part may hold anything, even what looks like the fields that follow. */
const address = String.raw`(?:<((?:"(?:[^"\\]|\\.)*"|[^">])*)>|([^\s,<]+))`;
const recipientPattern = new RegExp(`^to=${address}(?:, orig_to=${address})?`);
const senderPattern = new RegExp(`^from=${address}`);
const maxLineLength = 8192;

/** `STAMP HOST NAME/DAEMON[pid]: QID: text`, with any stamp or none. Undefined for a line that tells nothing of a mail's fate. */
export function parseLine(whole: string): LogLine | undefined {
  const line = whole.slice(0, maxLineLength).trim();
  const prefixEnd = line.indexOf(': ');
  if (prefixEnd < 0) return undefined;
  const tagStart = line.lastIndexOf(' ', prefixEnd) + 1;
  const slash = line.indexOf('/', tagStart);
  const bare = slash < 0 || slash > prefixEnd;
  const idStart = bare ? 0 : prefixEnd + 2;
  const idEnd = line.indexOf(': ', idStart);
  const queueId = line.slice(idStart, idEnd);
  if (idEnd < 0 || !queueIdPattern.test(queueId)) return undefined;
  const said = parseText(line.slice(idEnd + 2));
  if (!said) return undefined;
  if (bare) return { origin: '', queueId, stamp: '', said };
  const before = line.slice(0, tagStart).trimEnd();
  const hostStart = before.lastIndexOf(' ') + 1;
  const origin = `${before.slice(hostStart)} ${line.slice(tagStart, slash)}`;
  return { origin, queueId, stamp: before.slice(0, hostStart).trimEnd(), said };
}

function parseText(text: string): Said | undefined {
  if (text.startsWith('to=')) return parseDelivery(text);
  if (text.startsWith('from=')) return parseQueueManager(text);
  if (text.startsWith('message-id=')) {
    return { kind: 'identified', messageId: /<([^<>]*)>/.exec(text)?.[1] ?? text.slice('message-id='.length) };
  }
  // A mail that cleanup turns down gets no `removed`. A `reject` may concern one recipient only.
  return /^(?:removed\b|client=|uid=|(?:milter-)?(?:reject|discard): (?:header|body|END-OF-MESSAGE) )/.test(text)
    ? { kind: 'released' }
    : undefined;
}

function parseDelivery(text: string): Said | undefined {
  const to = recipientPattern.exec(text);
  if (!to) return undefined;
  const fields = text.slice(to[0].length);
  const outcome = /, status=([\w-]+) ?/.exec(fields);
  const kind = outcome?.[1];
  if (!outcome || (kind !== 'sent' && kind !== 'deferred' && kind !== 'bounced')) return undefined;
  return {
    kind,
    recipient: to[1] ?? to[2] ?? '',
    status: /, dsn=([\d.]+)/.exec(fields.slice(0, outcome.index))?.[1],
    text: fields.slice(outcome.index + outcome[0].length).replace(/^\(|\)$/g, ''),
  };
}

function parseQueueManager(text: string): Said | undefined {
  const fields = text.replace(senderPattern, '');
  if (/^, status=(?:force-)?expired/.test(fields)) return { kind: 'expired' };
  const recipients = /, nrcpt=(\d+) \(queue active\)/.exec(fields)?.[1];
  return recipients === undefined ? undefined : { kind: 'queued', recipients: Number(recipients) };
}

/** Only a stamp with a year and a zone names a moment. */
export function timeOf({ stamp }: LogLine): number | undefined {
  const at = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)$/.test(stamp) ? Date.parse(stamp) : NaN;
  return Number.isNaN(at) ? undefined : at;
}
