import { chmodSync, cpSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { readJson, ROOT } from './commands.js';

/** Writes `spillway.js`, the library and the chunks that they share. Each command is a chunk, so it loads only what it uses. */
export async function buildCli(folder) {
  // Not a static import: this file is loaded before anything is installed.
  const { build } = await import('esbuild');
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      spillway: 'lib/hosts/cli/main.ts',
      'sandbox-thread': 'lib/hosts/node/sandbox-thread.ts',
      'gateway-thread': 'lib/hosts/server/gateway/gateway-thread.ts',
      'spend-thread': 'lib/hosts/node/spend/spend-thread.ts',
      'scan-thread': 'lib/hosts/server/scan-thread.ts',
      index: 'lib/hosts/library/index.ts',
      'ai-sdk': 'lib/hosts/library/ai-sdk/index.ts',
    },
    outdir: folder,
    // All in one folder, so that any chunk finds the sandbox's script beside itself.
    chunkNames: '[name]-[hash]',
    metafile: true,
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
  chmodSync(join(folder, 'spillway.js'), 0o755);
  cpSync(join(ROOT, 'lib/hosts/library/types'), folder, { recursive: true });
  checkDependencies(metafile);
}

/** A checkout has the devDependencies too, so only an installed copy would miss one, and perhaps in one command. */
function checkDependencies({ outputs }) {
  const names = Object.keys(readJson('package.json').dependencies);
  for (const { path, external } of Object.values(outputs).flatMap(({ imports }) => imports)) {
    if (external && !isBuiltin(path) && !names.some((name) => `${path}/`.startsWith(`${name}/`))) {
      throw new Error(`The package imports ${path}, which is not in package.json's dependencies.`);
    }
  }
}
