import type { Eraser } from '../runtime/app.js';

/** Where the working state keeps what a person has typed into the bots' wizards. */
export const wizardKey = (subscriberId: string): string => `wizard:${subscriberId}`;

export const forgetWizard: Eraser = ({ workingState }, subscriberId) => workingState.delete(wizardKey(subscriberId));
