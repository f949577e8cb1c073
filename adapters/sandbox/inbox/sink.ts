import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';

interface Sink {
  port: number;
  close: () => Promise<void>;
}

const maxMessageBytes = 5 * 1024 * 1024;

const replies: Record<string, string> = {
  EHLO: `250-inbox\r\n250-PIPELINING\r\n250-SMTPUTF8\r\n250 SIZE ${maxMessageBytes}`,
  HELO: '250 inbox',
  MAIL: '250 2.1.0 Ok',
  RCPT: '250 2.1.5 Ok',
  RSET: '250 2.0.0 Ok',
  NOOP: '250 2.0.0 Ok',
  DATA: '354 Go ahead',
  QUIT: '221 2.0.0 Bye',
};

function converse(socket: Socket, receive: (message: Buffer) => void): void {
  let unread = '';
  let inData = false;
  socket.write('220 inbox ESMTP\r\n');
  socket.setEncoding('latin1').on('data', (text: string) => {
    unread += text;
    if (unread.length > maxMessageBytes) socket.destroy();
    // Commands that came together are answered together (RFC 2920).
    socket.cork();
    process.nextTick(() => socket.uncork());
    for (;;) {
      const terminator = inData ? '\r\n.\r\n' : '\r\n';
      const end = unread.indexOf(terminator);
      if (end < 0 || !socket.writable) return;
      const said = unread.slice(0, end);
      unread = unread.slice(end + terminator.length);
      if (inData) receive(Buffer.from(`${said.replace(/^\./gm, '')}\r\n`, 'latin1'));
      const verb: string = inData ? '' : said.slice(0, 4).toUpperCase();
      socket.write(`${inData ? '250 2.0.0 Ok: kept' : (replies[verb] ?? '502 5.5.1 Not implemented')}\r\n`);
      inData = verb === 'DATA';
      if (verb === 'QUIT') socket.end();
    }
  });
}

/** Just enough SMTP to take mail on the loopback interface. It relays nothing. */
export async function startSink(receive: (message: Buffer) => void): Promise<Sink> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    // A client that hangs up has only lost its own mail.
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    converse(socket, receive);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
