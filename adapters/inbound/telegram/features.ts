import type { Feature } from './feature.js';
import { admin } from './screens/admin.js';
import { broadcastList } from './screens/broadcast-list.js';
import { consent } from './screens/consent.js';
import { funnel } from './screens/funnel.js';
import { invite } from './screens/invite.js';
import { menu } from './screens/menu.js';
import { partners } from './screens/partners.js';
import { start } from './screens/start.js';
import { broadcastWizard } from './wizard/broadcast-flow.js';
import { fixWizard } from './wizard/fix-flow.js';

/** In the order of the menu and of the command list. */
export const features: readonly Feature[] = [
  start,
  menu,
  broadcastWizard,
  fixWizard,
  broadcastList,
  partners,
  funnel,
  invite,
  consent,
  admin,
];
