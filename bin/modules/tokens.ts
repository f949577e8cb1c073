import type { ServiceIdentifier } from 'inversify';
import type { TeamAuthentication } from '../../adapters/inbound/http/frame/authentication.js';
import type { Route } from '../../adapters/inbound/http/frame/route.js';
import type { Feature } from '../../adapters/inbound/telegram/feature.js';
import type { JobDefinition } from '../../application/delivery/jobs/job-definition.js';
import type { Lane } from '../../application/delivery/pacing/lane.js';
import type { HealthCheck } from '../../application/operations/health.js';
import type { EventLog } from '../../application/ports/event-log.js';
import type { Logger } from '../../application/ports/observability.js';
import type { Ports } from '../../application/ports/ports.js';
import type { Sender } from '../../application/ports/sender.js';
import type { App as AppType, Eraser } from '../../application/runtime/app.js';
import type { Reactor } from '../../application/runtime/reactor.js';
import type { Projection } from '../../projections/kernel/projection.js';
import type { Settings as SettingsType } from '../settings/settings.js';

export const token = <Service>(name: string): ServiceIdentifier<Service> => Symbol(name);

// Each of these is bound once.

export type Settings = SettingsType;
export const Settings = token<Settings>('settings');
export type App = AppType;
export const App = token<App>('app');
export const Log = token<EventLog>('event log');
export type Stores = Pick<Ports, 'documents' | 'leases' | 'workingState'> & { close: () => Promise<void> };
export const Stores = token<Stores>('stores');
export const Logging = token<Logger>('logger');
/** Gives the operator's token. */
export const ApiToken = token<() => Promise<string>>('API token');
/** Guards the routes that bring no authentication of their own. */
export const Team = token<TeamAuthentication>('team authentication');

// Any module may bind a list to each of these.

export const Projections = token<Projection[]>('projections');
export const JobKinds = token<JobDefinition[]>('job kinds');
export const Erasers = token<Eraser[]>('erasers');
export const BotFeatures = token<Feature[]>('bot features');
/** Every command resolves these, so they load no driver. */
export const Senders = token<Sender[]>('senders');
/** One for each sender. Only a running service resolves them. */
export const Lanes = token<Lane[]>('lanes');
/** Pages beside the console, for it to point to. */
export const ConsoleLinks = token<{ title: string; russianTitle: string; url: string }[]>('console links');

// A binding to one of these that is named after a role, by `whenNamed`, is resolved only in a process with that role.

export const Routes = token<Route[]>('routes');
export const Workers = token<((app: App, signal: AbortSignal) => Promise<void>)[]>('workers');
export const Reactors = token<Reactor[]>('reactors');
export const HealthChecks = token<HealthCheck[]>('health checks');

export const processRoles = ['api', 'bot', 'sender', 'projector', 'crm'] as const;
export type ProcessRole = (typeof processRoles)[number];
