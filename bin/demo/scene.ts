import type { Service } from '../modules/service.js';
import type { Environment } from '../settings/settings.js';

/** A part of the demo with a page of its own, which the chat page links to. */
export interface Scene {
  /** Settings that the service needs for it. */
  environment?: Environment;
  link: { title: string; russianTitle: string; url: string };
  /** Called once the service runs and the sample people are in. */
  begin: (service: Service, apiToken: string) => Promise<void>;
  close: () => Promise<void>;
}
