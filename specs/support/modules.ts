import { ContainerModule } from 'inversify';
import { upcast } from '../../application/operations/upcast.js';
import { createContainer } from '../../bin/modules/container.js';
import { App, Erasers, JobKinds, Projections } from '../../bin/modules/tokens.js';
import { parseSettings } from '../../bin/settings/settings.js';
import { channels } from '../../domain/kernel/channel.js';
import { defaultSender } from '../../domain/kernel/sender.js';

const container = createContainer(parseSettings({}));

export const projections = container.getAll(Projections).flat();
export const jobKinds = container.getAll(JobKinds).flat();

/** What the real modules give an App, with one bot and one relay declared. Resolved once, so a node costs nothing. */
export const features = {
  projections,
  upcast,
  erasers: container.getAll(Erasers).flat(),
  senders: channels.map((channel) => ({ channel, name: defaultSender })),
  timezone: 'UTC',
  publicUrl: 'https://vestnik.example',
};

/** Makes a service run on a spec's own App. */
export const runningOn = (app: App) => new ContainerModule(({ rebind }) => void rebind(App).toConstantValue(app));
