import { editsOf } from '../../../application/leaders/bot-settings.js';
import { type Editable, withDefaults } from '../../../domain/leaders/bot-settings.js';
import type { Bot } from './feature.js';

/** The bot's segments and texts as its owner has edited them, or else their defaults. */
export const editedIn = async ({ app, settings }: Bot): Promise<Editable> =>
  withDefaults(await editsOf(app, settings.name), settings.segments);
