import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the ports that a system gives to clients and to `listen(0)`: from 32,768 on Linux, 49,152 elsewhere. */
const anyUnassigned = () => randomInt(20_000, 32_000);
const maxTries = 50;

/**
 * A loopback TCP port for a server that binds it later, or again after a stop. No other spec gets it while this process
 * lives: the UDP port of the same number is held as a lock, which the system frees however the process ends.
 */
export async function reservePort(candidate = anyUnassigned) {
  for (let tries = 1; ; tries++) {
    const port = candidate();
    const lock = createSocket('udp4').unref();
    try {
      await once(lock.bind(port, '127.0.0.1'), 'listening');
      const probe = createServer().listen(port, '127.0.0.1');
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      lock.close();
      if (error.code !== 'EADDRINUSE' || tries === maxTries) throw error;
    }
  }
}
