import { createHmac } from 'node:crypto';
import { streamOf } from '../domain/aggregate.js';
import { formatVersion, install, installation, installationId } from '../domain/installation.js';
import { execute, type StreamPorts } from './streams.js';

export interface Installation {
  /** A keyed hash, as 43 base64url characters. Each purpose is a separate key. */
  sign: (purpose: string, value: string) => string;
  /** Differs between any two logs whose positions differ in kind, such as one and its copy in another store. */
  logIdentity: string;
}

export class NewerFormat extends Error {
  override readonly name = 'NewerFormat';

  constructor(found: number) {
    super(`The stored data has format ${found}, and this Vestnik reads up to ${formatVersion}. Upgrade Vestnik.`);
  }
}

export async function openInstallation(ports: StreamPorts): Promise<Installation> {
  const installed = await execute(ports, installation, installationId, (state) =>
    install(state, ports.random.token(32)),
  );
  const [first] = await ports.log.read(streamOf(installation, installationId), 0, 1);
  if (!installed.ok || !installed.value.state || !first) throw new Error('The installation was not recorded');
  const { secret, format } = installed.value.state;
  if (format > formatVersion) throw new NewerFormat(format);
  return {
    sign: (purpose, value) => createHmac('sha256', secret).update(`${purpose}\n${value}`).digest('base64url'),
    logIdentity: `${first.id}@${first.position}`,
  };
}
