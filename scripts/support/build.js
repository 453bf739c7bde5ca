import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buildCli } from './build-cli.js';
import { buildReportTemplate } from './build-report.js';
import { announce, fail, ROOT, runTool, TO_STDERR } from './commands.js';
import { securePages } from './secure-pages.js';

const DIST = join(ROOT, 'dist');
const OUT = join(ROOT, 'out');
export const CLI = join(DIST, 'spillway.js');

/** Holds the hash of the sources, and is written only once both builds have succeeded. */
const STAMP = join(DIST, '.sources');
const SOURCES = [
  'app',
  'components',
  'lib',
  'public',
  'scripts',
  'instrumentation-client.ts',
  'next.config.js',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
];

/** Builds the command line and the app, and says whether that succeeded. Next's cache helps only a second build. */
export async function build({ isCached = true } = {}) {
  const sources = hashSources();
  announce('Building the command line');
  try {
    await buildCli(DIST);
  } catch (error) {
    // esbuild has printed its own errors already.
    if (!error.errors) throw error;
    return false;
  }

  if (!(await buildApp('out', '', isCached))) return false;
  writeFileSync(STAMP, sources);
  return true;
}

/** Exports the app to a folder of the project, to be served at `basePath`, and says whether that succeeded. */
export async function buildApp(name, basePath, isCached = false) {
  announce('Building the app');
  const env = { NODE_ENV: 'production', SPILLWAY_EXPORT: JSON.stringify({ name, basePath, isCached }) };
  if (!runTool('next', ['build'], { stdio: TO_STDERR, env })) return false;
  const folder = join(ROOT, name);
  // Turbopack copies each worker's source beside its compiled bundle. No browser could run the copy.
  for (const file of filesIn(join(folder, '_next'))) if (file.endsWith('.ts')) rmSync(file);
  securePages(folder, basePath);
  await buildReportTemplate(folder);
  return true;
}

/** Whether there is a whole build of the sources as they are now. */
const isBuilt = () =>
  [STAMP, CLI, join(OUT, 'index.html')].every((path) => existsSync(path)) &&
  readFileSync(STAMP, 'utf8') === hashSources();

export async function ensureBuilt(options) {
  if (!isBuilt() && !(await build(options))) fail('The build failed.');
}

/** Takes the build of an installed copy as the checkout's own. `ensureBuilt` keeps it only if the sources are the same. */
export function adoptBuild(folder) {
  rmSync(STAMP, { force: true });
  // dist/ is copied last, because its stamp says that the build is whole.
  for (const own of [OUT, DIST]) {
    rmSync(own, { recursive: true, force: true });
    cpSync(join(folder, relative(ROOT, own)), own, { recursive: true });
  }
}

/** Hashes the files' contents, because a checkout or a copy changes their times. */
export function hashSources() {
  const hash = createHash('sha256');
  for (const file of SOURCES.flatMap((source) => filesIn(join(ROOT, source))).sort()) {
    hash.update(`${relative(ROOT, file)}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}

function filesIn(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}
