import type { Result } from '../../../../../domain/kernel/result.js';
import type { Page } from '../../../../../projections/kernel/page.js';
import { showing, showPage } from '../../frame/schemas.js';

/** Turns a use case's page into a route's: each item is shown, and a refusal passes through. */
export const shownPage = <Item, Shown>(found: Result<Page<Item>>, show: (item: Item) => Shown): Result<Page<Shown>> =>
  showing((page: Page<Item>) => showPage(page, show))(found);
