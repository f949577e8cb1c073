import { connect, type Connection, type Fault } from './connection.js';
import type { SmtpOptions } from './relay.js';

interface Pool {
  send: Connection['send'];
  /** How many mails wait for a connection. */
  backlog: () => number;
  close: () => void;
}

/** How long to keep to the number of connections that a relay allowed. */
const crowdedMs = 60_000;

/**
 * nodemailer's own pool hides how far a mail got, and requeues by itself, so this one is built on its connections. Those
 * who wait are bounded by the lane's attempts in flight. An idle connection closes at its own timeout.
 */
export function createPool(options: SmtpOptions): Pool {
  const idle: Connection[] = [];
  const waiting: ((outage?: Fault) => void)[] = [];
  let busy = 0;
  let sending = 0;
  let crowded = { limit: options.connections, until: 0 };

  const limit = (): number => (performance.now() < crowded.until ? crowded.limit : options.connections);

  function admit(): void {
    for (; busy < limit() && waiting.length > 0; busy++) waiting.shift()?.();
  }

  async function sendOn(connection: Connection, ...mail: Parameters<Pool['send']>): Promise<Fault | undefined> {
    sending++;
    const fault = await connection.send(...mail);
    sending--;
    if (!fault) idle.push(connection);
    return fault;
  }

  async function attempt(...mail: Parameters<Pool['send']>): Promise<Fault | undefined | 'crowded'> {
    let kept = idle.pop();
    while (kept && !kept.isOpen()) kept = idle.pop();
    if (kept) {
      const fault = await sendOn(kept, ...mail);
      // A relay may hang up on a connection that has rested or carried enough. That is no outage, and nothing was sent.
      if (fault?.stage !== 'sending' || fault.reply !== undefined) return fault;
    }
    const opened = await connect(options);
    if ('send' in opened) return sendOn(opened, ...mail);
    const working = sending + idle.filter((connection) => connection.isOpen()).length;
    // Those who wait would each sit out the same timeout in turn.
    if (working === 0) for (const tell of waiting.splice(0)) tell(opened);
    if (working === 0 || !opened.reply?.startsWith('4')) return opened;
    crowded = { limit: working, until: performance.now() + crowdedMs };
    return 'crowded';
  }

  return {
    async send(...mail) {
      for (let tries = 1; ; tries++) {
        const outage = await new Promise<Fault | undefined>((resolve) => {
          waiting.push(resolve);
          admit();
        });
        if (outage) return outage;
        const result = await attempt(...mail).finally(() => {
          busy--;
          admit();
        });
        if (result !== 'crowded') return result;
        if (tries === options.connections) return { stage: 'connect', cause: 'The relay takes no more connections' };
      }
    },
    backlog: () => waiting.length,
    close() {
      for (const connection of idle.splice(0)) connection.close();
    },
  };
}
