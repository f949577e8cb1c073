const ours = '^(domain|projections|application|adapters|bin|specs)/';
const mayImport = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: ours, pathNot: allowed },
});

module.exports = {
  forbidden: [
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
      '^adapters/((?:in|out)bound/[^/]+)/',
      '^(domain|projections|application|adapters/$1)/',
    ),
    mayImport('sandbox-is-independent', '^adapters/sandbox/', '^adapters/sandbox/'),
    mayImport(
      'browser-code-is-independent',
      '^adapters/(sandbox/(?:deal-)?page|inbound/console/web)/',
      '^adapters/$1/',
    ),
    { name: 'product-needs-no-specs', severity: 'error', from: { path: '^bin/' }, to: { path: '^specs/' } },
    {
      name: 'only-bin-knows-the-container',
      severity: 'error',
      from: { path: '^(application|adapters)/' },
      to: { path: 'node_modules/inversify/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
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
