import type { Socket } from 'node:net';
import { replyReader } from './replies.js';

export interface Fault {
  /** `connect` ends with the login. At `complete` the final dot has left, so the relay may have taken the mail. */
  stage: 'connect' | 'sending' | 'complete';
  /** The command that `reply` answers. */
  command?: string;
  reply?: string;
  /** What happened, when there is no reply. */
  cause: string;
}

export interface Taken {
  stage: 'taken';
  /** The id under which the relay sends it on, where its reply says that it replaces ours. */
  relayId: string | undefined;
}

/** A mail that this relay cannot be given, so nothing of it was written. */
export interface Unfit {
  stage: 'unfit';
  because: 'not-ascii' | 'too-large' | 'bad-address';
  maxBytes: number | undefined;
}

export type Ending = Taken | Fault | Unfit;

export interface Mail {
  from: string;
  to: string;
  /** Each line ends with CRLF. */
  message: string;
}

/** The extensions that the relay named in its answer to EHLO. */
export interface Offers {
  pipelining: boolean;
  utf8: boolean;
  /** 0 when it wants to know the size and names no limit. */
  maxBytes: number | undefined;
}

export interface Transactions {
  /**
   * Call it when no mail is under way, or from `room`, which tells that another may follow this one at once. A fault
   * closes the connection.
   */
  send: (mail: Mail, room: () => void) => Promise<Ending>;
  /** Ends each mail that is under way. */
  interrupt: (cause: string) => void;
}

interface UnderWay {
  commands: string[];
  message: string;
  /** How many of its commands the relay has accepted. */
  accepted: number;
  stage: Fault['stage'];
  room: () => void;
  end: (ending: Ending) => void;
}

const commandNames = ['MAIL FROM', 'RCPT TO', 'DATA'];
/** The dot of a longer mail waits until the socket has taken the rest, so that a drop on the way leaves no doubt. */
const maxCharsWithDot = 64 * 1024;

export const refusalIn = (reply: unknown): string | undefined =>
  typeof reply === 'string' && /^[45]\d\d/.test(reply) ? reply : undefined;

/** As Microsoft and Amazon give it. */
const relayIdIn = (reply: string): string | undefined =>
  /^250 2\.0\.0 OK (<[^<>\s]+\.prod\.outlook\.com>)/i.exec(reply)?.[1] ??
  /^250 (?:[\d.]+ )?Ok (\w+(?:-\w+)+)$/i.exec(reply)?.[1];

function commandsFor({ from, to, message }: Mail, { utf8, maxBytes }: Offers): string[] | Unfit['because'] {
  if (to === '' || /[\r\n<>]/.test(from + to)) return 'bad-address';
  const bytes = Buffer.byteLength(message);
  // All else in a message is encoded, so only an address can leave ASCII.
  const ascii = bytes === message.length && !/[^ -~]/.test(from + to);
  if (!ascii && !utf8) return 'not-ascii';
  if (maxBytes && bytes > maxBytes) return 'too-large';
  const parameters = (ascii ? '' : ' SMTPUTF8') + (maxBytes === undefined ? '' : ` SIZE=${bytes}`);
  return [`MAIL FROM:<${from}>${parameters}\r\n`, `RCPT TO:<${to}>\r\n`, 'DATA\r\n'];
}

/**
 * Sends mail over a socket that is past its greeting and login. With PIPELINING (RFC 2920), a mail's three commands leave
 * together, and behind the final dot of the mail before, so each mail takes one round trip. Its text leaves only when all
 * three are accepted, which is after that earlier mail was answered: one mail at most is ever in doubt.
 */
export function transactionsOn(socket: Socket, offers: Offers, deadlineMs: number, close: () => void): Transactions {
  /** Two at most. Replies come in order, so each is for the first. */
  const underWay: UnderWay[] = [];
  const replies = replyReader();
  // A relay that trickles its reply would never let the socket time out.
  const deadline = setTimeout(() => fail('Timeout'), deadlineMs).unref();

  function fail(cause: string, reply?: string): void {
    clearTimeout(deadline);
    socket.off('data', read);
    const [first, second] = underWay.splice(0);
    close();
    first?.end({ stage: first.stage, command: commandNames[first.accepted] ?? 'DATA', reply: refusalIn(reply), cause });
    second?.end({ stage: 'sending', cause: 'Connection closed' });
  }

  function writeDot(mail: UnderWay, text: string): void {
    mail.stage = 'complete';
    socket.cork();
    socket.write(text);
    socket.write('.\r\n');
    if (offers.pipelining) mail.room();
    socket.uncork();
  }

  function writeText(mail: UnderWay): void {
    const text = mail.message.replaceAll('\n.', '\n..');
    if (text.length <= maxCharsWithDot) writeDot(mail, text);
    // An error is the socket's too, and ends the mail from there.
    else socket.write(text, (error) => !error && underWay[0] === mail && writeDot(mail, ''));
  }

  function hear(reply: string): void {
    const [mail] = underWay;
    const command = mail?.commands[mail.accepted];
    // Some relays say 250 for "go ahead". Among pipelined replies, that would mean that we have lost count.
    const goesAhead = reply.startsWith('3') || (!offers.pipelining && reply.startsWith('2'));
    const agrees = command === 'DATA\r\n' ? goesAhead : reply.startsWith('2');
    if (!mail || !agrees || (!command && mail.stage !== 'complete')) fail('Unexpected reply', reply);
    else if (command) goOn(mail);
    else underWay.shift()?.end({ stage: 'taken', relayId: relayIdIn(reply) });
  }

  function goOn(mail: UnderWay): void {
    const next = mail.commands[++mail.accepted];
    if (!next) writeText(mail);
    else if (!offers.pipelining) socket.write(next);
  }

  function read(bytes: Buffer): void {
    const heard = replies.read(bytes);
    if (heard) heard.forEach(hear);
    else fail('The reply is too long');
  }

  socket.on('data', read);
  return {
    send: (mail, room) =>
      new Promise((end) => {
        const commands = commandsFor(mail, offers);
        if (typeof commands === 'string') {
          end({ stage: 'unfit', because: commands, maxBytes: offers.maxBytes });
          return;
        }
        deadline.refresh();
        underWay.push({ commands, message: mail.message, accepted: 0, stage: 'sending', room, end });
        socket.write(commands.slice(0, offers.pipelining ? undefined : 1).join(''));
      }),
    // A relay may hang up before the end of its last line.
    interrupt: (cause) => fail(cause, replies.rest()),
  };
}
