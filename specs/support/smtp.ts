import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';

export type Received = Email & { raw: string; sender: string; recipients: string[]; secure: boolean; user?: string };

export const headerOf = (mail: Email, name: string) => mail.headers.find(({ key }) => key === name)?.value;

/** A real SMTP server on loopback, with a self-signed certificate. `hold` delays its reply to a mail that it has kept. */
export async function startSmtp(
  options: SMTPServerOptions & { hold?: (mail: Received) => Promise<unknown> | void } = {},
) {
  const mails: Received[] = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 50,
    async onData(stream, { envelope, secure, user }, done) {
      const sender = envelope.mailFrom ? envelope.mailFrom.address : '';
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const raw = await buffer(stream);
      const mail = { ...(await PostalMime.parse(raw)), raw: raw.toString(), sender, recipients, secure, user };
      mails.push(mail);
      await options.hold?.(mail);
      done();
    },
    ...options,
  });
  // Clients that are killed, or refuse the certificate, are part of the specs.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  return {
    port,
    url: `smtp://127.0.0.1:${port}`,
    mails,
    to: (address: string) => mails.filter(({ recipients }) => recipients.includes(address)),
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

export type Stage = 'greeting' | 'EHLO' | 'MAIL' | 'RCPT' | 'DATA' | 'body' | 'dot';

/**
 * A reply to give instead of the usual one, or `close`, `reset` or `silence`. `carried` counts this connection's mails,
 * and `ahead` is what the client has sent without waiting for this reply.
 */
export type Script = (
  stage: Stage,
  context: { to: string; open: number; carried: number; line: string; ahead: string },
) => string | undefined;

/** A relay on a raw socket, which fails where its script says. `kept` has the recipient of each mail that it queued. */
export async function startScriptedSmtp(script: Script, { pipelining = true } = {}) {
  const kept: string[] = [];
  const sockets = new Set<Socket>();
  let connections = 0;
  const server = createServer({ noDelay: true }, (socket) => {
    connections++;
    sockets.add(socket.on('close', () => sockets.delete(socket)).on('error', () => {}));
    let unread = '';
    let to = '';
    let line = '';
    let carried = 0;
    let refused = false;
    let inData = false;

    function answer(stage: Stage, usual: string) {
      const action = script(stage, { to, open: sockets.size, carried, line, ahead: unread }) ?? usual;
      if (stage === 'dot' && !/^[45]/.test(action)) {
        kept.push(to);
        carried++;
      }
      if (action === 'close') socket.destroy();
      else if (action === 'reset') socket.resetAndDestroy();
      else if (action === 'silence') socket.pause().removeAllListeners('data');
      else if (action !== '') socket.write(`${action}\r\n`);
      if (action.startsWith('421')) socket.end();
      if (action === 'silence') unread = '';
      return action;
    }

    socket.setEncoding('latin1').on('data', (text) => {
      unread += text;
      if (inData) answer('body', '');
      while (socket.writable) {
        const terminator = inData ? '\r\n.\r\n' : '\r\n';
        const end = unread.indexOf(terminator);
        if (end < 0) return;
        line = unread.slice(0, end);
        unread = unread.slice(end + terminator.length);
        const verb = inData ? 'dot' : line.slice(0, 4);
        inData = false;
        if (verb === 'RCPT') to = /<(.*)>/.exec(line)![1];
        if (verb === 'dot') answer('dot', '250 2.0.0 Ok: queued');
        else if (verb === 'EHLO') answer(verb, pipelining ? '250-mock\r\n250 PIPELINING' : '250 mock');
        else if (verb === 'MAIL' || verb === 'RCPT') refused = !answer(verb, '250 Ok').startsWith('2');
        else if (verb === 'DATA') inData = answer(verb, refused ? '554 No valid recipients' : '354 Go').startsWith('3');
        else socket.end('221 Bye\r\n');
      }
    });
    answer('greeting', '220 mock ESMTP');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `smtp://127.0.0.1:${(server.address() as AddressInfo).port}`,
    kept,
    connections: () => connections,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
