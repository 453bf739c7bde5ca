import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layoutRule } from './scripts/support/layout-rule.js';

/** Lowest first: each may import those before it. */
const CORE = ['text', 'tokens', 'digest', 'payload', 'session', 'retrieval', 'policy'].map(
  (name) => `lib/core/${name}`,
);
const BASE = [...CORE, 'lib/wire'];
const WINGS = ['lib/import', 'lib/analysis', 'lib/agent', 'lib/live'];
/** The headless part, which runs unchanged in a browser and in Node. */
const ENGINE = [...BASE, ...WINGS, 'lib/spend', 'lib/demo', 'lib/demo/built-in-agent'];

/** What each folder may import, besides itself. A subfolder that has its own row does not count as part of its parent. */
const LAYOUT = {
  ...Object.fromEntries(BASE.map((folder, index) => [folder, BASE.slice(0, index)])),
  ...Object.fromEntries(WINGS.map((folder) => [folder, BASE])),
  // It joins two wings, to summarise transcripts for `spend`.
  'lib/spend': [...BASE, 'lib/import', 'lib/analysis'],
  'lib/demo': ENGINE,
  // It must know only its request, so it may not see the scenarios or their graders.
  'lib/demo/built-in-agent': [...BASE, 'lib/agent'],
  'lib/storage': CORE,
  'lib/storage/browser': [...CORE, 'lib/agent', 'lib/storage'],
  'lib/storage/node': [...CORE, 'lib/agent', 'lib/live', 'lib/storage'],
  // What the hosts that run in Node share.
  'lib/hosts/node': [...BASE, 'lib/live', 'lib/storage', 'lib/storage/node'],
  'lib/hosts/node/spend': [...ENGINE, 'lib/storage', 'lib/storage/node'],
  'lib/hosts/server': [...ENGINE, 'lib/storage', 'lib/storage/node', 'lib/hosts/node/spend'],
  'lib/hosts/mcp': [...ENGINE, 'lib/storage', 'lib/storage/node', 'lib/hosts/node'],
  'lib/hosts/library': [
    ...BASE,
    'lib/agent',
    'lib/live',
    'lib/storage',
    'lib/storage/node',
    'lib/hosts/node',
  ],
  'lib/hosts/cli': [
    ...ENGINE,
    'lib/storage',
    'lib/storage/node',
    'lib/hosts/node',
    'lib/hosts/node/spend',
    'lib/hosts/server',
    'lib/hosts/mcp',
  ],
  'lib/hosts/workers': [...ENGINE, 'lib/storage', 'lib/storage/browser'],
  'lib/state': [...ENGINE, 'lib/storage', 'lib/storage/browser', 'lib/hosts/workers'],
  components: [...ENGINE, 'lib/state'],
  app: [...ENGINE, 'lib/state', 'components'],
};

export default tseslint.config(
  { ignores: ['.next', 'out', 'site', 'dist', 'next-env.d.ts', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-control-regex': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{app,components,lib}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['{app,components,lib/state}/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['{app,components,lib}/**/*.{js,ts,tsx}'],
    plugins: {
      spillway: {
        rules: { layout: layoutRule({ root: import.meta.dirname, layout: LAYOUT, headless: ENGINE }) },
      },
    },
    rules: { 'spillway/layout': 'error' },
  },
);
