import type { App } from '../../application/app.js';
import type { Part, Role } from '../part.js';
import type { Settings } from '../settings.js';

export const emailPart = (_app: App, _settings: Settings, _roles: readonly Role[]): Promise<Part> =>
  Promise.resolve({});
