import { canUseApt, installWithApt } from './browsers.js';
import { buildApp } from './build.js';
import { ensureChromium, findHeadlessShell, HEADLESS_SHELL } from './chromium.js';
import { announce, runTool } from './commands.js';
import { findFirefox, FIREFOX } from './firefox.js';

/** Next writes only inside the project, and site/ may hold an export that is yet to be published. */
export const SITE = { folder: 'node_modules/.cache/spillway-site', basePath: '/tools/spillway' };

/** What the tests of the project `sub-path` serve. */
export const buildSubPathSite = () => buildApp(SITE.folder, SITE.basePath);

/** Installs the browsers that are missing, where apt can. It needs none of the project's packages. */
export function installBrowsers({ needsFirefox = false } = {}) {
  if (!canUseApt) return;
  const missing = [
    ...(process.env.CHROMIUM_PATH || findHeadlessShell() ? [] : [HEADLESS_SHELL]),
    ...(!needsFirefox || findFirefox() ? [] : [FIREFOX]),
  ];
  if (missing.length === 0) return;
  announce(`Installing ${missing.join(' and ')}`);
  // A system that lacks one may have the other.
  if (!installWithApt(...missing)) for (const name of missing) installWithApt(name);
}

/** Runs the named projects of playwright.config.js, and says whether they passed. */
export async function testInBrowsers(...projects) {
  const needsFirefox = projects.includes('firefox');
  installBrowsers({ needsFirefox });
  if (!findHeadlessShell() && !(await ensureChromium())) return false;
  const passed = runTool('playwright', ['test', ...projects.map((name) => `--project=${name}`)]);
  if (needsFirefox && !findFirefox()) announce('Firefox is not installed, so nothing was tested in it.');
  return passed;
}
