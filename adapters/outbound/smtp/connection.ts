import SMTPConnection from 'nodemailer/lib/smtp-connection';
import type { SmtpOptions } from './relay.js';
import { type Fault, type Offers, refusalIn, type Transactions, transactionsOn } from './transactions.js';

export interface Connection extends Pick<Transactions, 'send'> {
  isOpen: () => boolean;
  close: () => void;
}

type SmtpError = Error & { command?: string; response?: unknown };

function offersIn(ehloReply: string, mayPipeline: boolean): Offers {
  const size = /^250[ -]SIZE\b[ \t]*(\d*)/im.exec(ehloReply);
  return {
    pipelining: mayPipeline && /^250[ -]PIPELINING\b/im.test(ehloReply),
    utf8: /^250[ -]SMTPUTF8\b/im.test(ehloReply),
    maxBytes: size ? Number(size[1]) : undefined,
  };
}

/** nodemailer connects, starts TLS and logs in. It goes on watching the socket for an error, silence or the end. */
export function connect({ relay, timeoutMs }: SmtpOptions, signal?: AbortSignal): Promise<Connection | Fault> {
  const smtp = new SMTPConnection({
    host: relay.host,
    port: relay.port,
    name: relay.name,
    secure: relay.tls === 'implicit',
    requireTLS: relay.tls === 'required',
    ignoreTLS: relay.tls === 'off',
    tls: { rejectUnauthorized: relay.verifyCertificate },
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    dnsTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  // nodemailer reports some faults to the callback, some as events, and some both ways. The first report stands.
  let interrupt: (error: SmtpError) => void;
  smtp.on('error', (error: SmtpError) => interrupt(error));
  let open = true;
  smtp.on('end', () => {
    open = false;
    queueMicrotask(() => interrupt(new Error('Connection closed')));
  });

  /** Its own sending cannot begin a mail before the last is answered, nor say whether the final dot has left. */
  function takeOver(offers: Offers): Connection | Fault {
    const socket = smtp._socket;
    if (!socket || !open) return { stage: 'connect', cause: 'Connection closed' };
    const transactions = transactionsOn(socket.removeAllListeners('data'), offers, 4 * timeoutMs, () => smtp.close());
    interrupt = ({ message }) => transactions.interrupt(message);
    return {
      send: transactions.send,
      isOpen: () => open && socket.writable,
      close() {
        if (open) smtp.quit();
        smtp.close();
      },
    };
  }

  return new Promise((resolve) => {
    const abort = (): void => fail(new Error('Stopped'));
    function finish(result: Connection | Fault): void {
      signal?.removeEventListener('abort', abort);
      resolve(result);
    }
    function fail({ command, response, message }: SmtpError): void {
      finish({ stage: 'connect', command, reply: refusalIn(response), cause: message });
      smtp.close();
    }
    interrupt = fail;
    signal?.addEventListener('abort', abort);
    smtp.connect((error) => {
      const offers = offersIn(smtp.lastServerResponse || '', relay.pipelining);
      const ready = (fault?: SmtpError | null): void => (fault ? fail(fault) : finish(takeOver(offers)));
      if (error || !relay.login) ready(error);
      else smtp.login({ ...relay.login }, ready);
    });
  });
}
