import { connect, type Connection } from './connection.js';
import type { SmtpOptions } from './relay.js';
import type { Ending, Fault, Mail } from './transactions.js';

interface Pool {
  /** A mail is composed shortly before it leaves, so that the hundreds which wait take little memory. */
  send: (compose: () => Mail) => Promise<Ending>;
  /** How many mails wait for a connection. */
  backlog: () => number;
  close: () => void;
}

interface Turn {
  compose: () => Mail;
  /** Only between being composed ahead and leaving. */
  ready?: Mail;
  end: (ending: Ending) => void;
  fail: (bug: unknown) => void;
  /** How often the relay has had no room for a connection for it. */
  turnedAway: number;
  /** A used connection has ended under it, so its next one is new, and what happens there stands. */
  needsNew?: boolean;
}

/** How long to keep to the number of connections that a relay allowed. */
const crowdedMs = 60_000;

const perConnection = /(?:messages|mails|transactions)\b.*\b(?:connection|session)\b/i;

/** A relay may end a connection that has rested or carried enough. That is no outage, and the mail was not taken. */
function isWornOut(ending: Ending): boolean {
  if (!('cause' in ending)) return false;
  const { stage, reply } = ending;
  return reply === undefined ? stage === 'sending' : reply.startsWith('421') || perConnection.test(reply);
}

/**
 * nodemailer's own pool hides how far a mail got, and requeues by itself. Those who wait here are bounded by the lane's
 * attempts in flight. An idle connection closes at its own timeout.
 */
export function createPool(options: SmtpOptions): Pool {
  let idle: Connection[] = [];
  const waiting: Turn[] = [];
  /** Connections that are being opened or carry mail. */
  let busy = 0;
  let carrying = 0;
  let crowded = { limit: options.connections, until: 0 };
  let composing: NodeJS.Immediate | undefined;

  const limit = (): number => (performance.now() < crowded.until ? crowded.limit : options.connections);

  function admit(): void {
    while (busy < limit()) {
      const turn = waiting.shift();
      if (!turn) return;
      busy++;
      void serve(turn)
        .catch(turn.fail)
        .finally(() => {
          busy--;
          admit();
        });
    }
  }

  async function serve(turn: Turn): Promise<void> {
    idle = idle.filter((connection) => connection.isOpen());
    const kept = turn.needsNew ? undefined : idle.pop();
    if (busy + idle.length > limit() && !kept) idle.pop()?.close();
    const connection = kept ?? (await connect(options));
    if ('send' in connection) await carry(connection, turn, connection === kept);
    else notOpened(turn, connection);
  }

  /** While the relay reads one round of mails, the next is made ready. */
  function composeAhead(): void {
    composing = undefined;
    for (const turn of waiting.slice(0, options.connections)) {
      try {
        turn.ready ??= turn.compose();
      } catch (bug) {
        waiting.splice(waiting.indexOf(turn), 1);
        turn.fail(bug);
      }
    }
  }

  /** Sends this mail, and those that the connection finds waiting whenever it has room behind one. */
  async function carry(connection: Connection, first: Turn, wasUsed: boolean): Promise<void> {
    const underWay: Promise<void>[] = [];
    async function leave(turn: Turn): Promise<Ending> {
      const mail = turn.ready ?? turn.compose();
      // A turn that has waited is in V8's old heap, and would keep the mail in memory until a full collection.
      turn.ready = undefined;
      return connection.send(mail, follow);
    }
    function send(turn: Turn, used: boolean): void {
      const settle = (ending: Ending): void =>
        used && isWornOut(ending) ? void waiting.unshift({ ...turn, needsNew: true }) : turn.end(ending);
      underWay.push(leave(turn).then(settle, turn.fail));
      composing ??= setImmediate(composeAhead);
    }
    function follow(): void {
      const next = busy > limit() || waiting[0]?.needsNew ? undefined : waiting.shift();
      if (next) send(next, true);
    }
    carrying++;
    send(first, wasUsed);
    while (underWay.length > 0) await underWay.shift();
    carrying--;
    if (connection.isOpen()) idle.push(connection);
  }

  function notOpened(turn: Turn, fault: Fault): void {
    const working = carrying + idle.filter((connection) => connection.isOpen()).length;
    // Those who wait would each sit out the same timeout in turn.
    if (working === 0) for (const { end } of waiting.splice(0)) end(fault);
    if (working === 0 || !fault.reply?.startsWith('4')) {
      turn.end(fault);
      return;
    }
    crowded = { limit: working, until: performance.now() + crowdedMs };
    const turnedAway = turn.turnedAway + 1;
    if (turnedAway < options.connections) waiting.push({ ...turn, turnedAway, needsNew: false });
    else turn.end({ stage: 'connect', cause: 'The relay takes no more connections' });
  }

  return {
    send: (compose) =>
      new Promise((end, fail) => {
        waiting.push({ compose, end, fail, turnedAway: 0 });
        admit();
      }),
    backlog: () => waiting.length,
    close() {
      for (const connection of idle.splice(0)) connection.close();
    },
  };
}
