import { ContainerModule } from 'inversify';
import { assetRoutes } from '../../adapters/inbound/http/api/content/assets.js';
import { brandRoutes } from '../../adapters/inbound/http/api/content/brand.js';
import { previewRoutes } from '../../adapters/inbound/http/api/content/previews.js';
import { templateRoutes } from '../../adapters/inbound/http/api/content/templates.js';
import { browserCopyRoutes } from '../../adapters/inbound/http/pages/browser-copy.js';
import { pageReader } from '../../application/content/mail/browser-page.js';
import {
  assetProjection,
  buttonProjection,
  linkProjection,
  templateProjection,
} from '../../projections/content/library.js';
import { App, Projections, Routes, Settings } from './tokens.js';

export const content = new ContainerModule(({ bind }) => {
  bind(Projections).toConstantValue([templateProjection, assetProjection, linkProjection, buttonProjection]);
  bind(Routes).toResolvedValue(templateRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(assetRoutes, [Settings]).whenNamed('api');
  bind(Routes).toResolvedValue(previewRoutes).whenNamed('api');
  bind(Routes).toResolvedValue(brandRoutes).whenNamed('api');
  bind(Routes)
    .toResolvedValue((app: App) => browserCopyRoutes(pageReader(app)), [App])
    .whenNamed('api');
});
