const ours = '^(domain|projections|application|adapters|bin|specs)/';
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: ours, pathNot: allowed },
});

/** Lowest first. In every layer, a feature may import only itself and those before it. */
const features = [
  'kernel',
  'access',
  'policy',
  'people',
  'content',
  'delivery',
  'audiences',
  'amendments',
  'broadcasts',
  'messages',
  'posts',
  'leaders',
  'sequences',
  'deals',
  'engagement',
  'conversations',
  'signup',
  'notices',
  'webhooks',
  'reports',
  'audit',
  'operations',
  'retention',
];
const core = '^(?:domain|projections|application)';
const oneWay = features.slice(0, -1).map((feature, place) => ({
  name: `${feature}-needs-no-later-feature`,
  severity: 'error',
  from: { path: `${core}/${feature}/` },
  to: { path: `${core}/(?:${features.slice(place + 1).join('|')})/` },
}));

module.exports = {
  forbidden: [
    ...oneWay,
    {
      name: 'core-files-belong-to-a-feature',
      severity: 'error',
      from: {},
      to: { path: `${core}/`, pathNot: `${core}/(?:${features.join('|')})/|^application/(?:ports|runtime)/` },
    },
    mayImport('ports-know-no-use-case', '^application/ports/', '^(domain|projections/kernel|application/ports)/'),
    mayImport(
      'runtime-knows-no-feature',
      '^application/runtime/',
      '^((domain|projections)/kernel|domain/access|application/(ports|runtime))/',
    ),
    { name: 'domain-is-pure', severity: 'error', from: { path: '^domain/' }, to: { pathNot: '^domain/' } },
    {
      name: 'projections-know-no-driver',
      severity: 'error',
      from: { path: '^projections/' },
      to: { pathNot: '^(domain|projections)/' },
    },
    mayImport('application-knows-no-adapter', '^application/', '^(domain|projections|application)/'),
    {
      name: 'application-does-no-io',
      severity: 'error',
      from: { path: '^application/' },
      to: {
        path: '^(node:)?(fs|net|tls|https?|dns|child_process|timers)(/|$)|node_modules/(telegraf|express|mongodb|better-sqlite3|@eventstore|kafkajs|nodemailer)/',
      },
    },
    mayImport(
      'adapters-are-apart',
      '^adapters/((?:in|out)bound/(?!console/)[^/]+)/',
      '^(domain|projections|application|adapters/(inbound/wording|$1))/',
    ),
    mayImport(
      'console-server-stands-on-the-http-frame',
      '^adapters/inbound/console/server/',
      '^(domain|projections|application|adapters/inbound/(console/server|http/frame))/',
    ),
    mayImport(
      'http-frame-knows-no-route',
      '^adapters/inbound/http/frame/',
      '^(domain|projections|application|adapters/inbound/http/frame)/',
    ),
    mayImport('sandbox-is-independent', '^adapters/sandbox/', '^adapters/sandbox/'),
    mayImport(
      'browser-code-is-independent',
      '^adapters/(sandbox/(?:deal-)?page|inbound/console/web)/',
      '^adapters/($1|inbound/wording)/|^domain/kernel/(reason|channel)|^domain/content/(markdown-dialect|template-text|mail-template|link)',
    ),
    { name: 'product-needs-no-specs', severity: 'error', from: { path: '^bin/' }, to: { path: '^specs/' } },
    {
      name: 'only-bin-knows-the-container',
      severity: 'error',
      from: { path: '^(application|adapters)/' },
      to: { path: 'node_modules/inversify/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'imports-resolve', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
