import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { canUseApt, installWithApt, isBrowser, placesOf } from './browsers.js';
import { announce, runTool } from './commands.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
/** Debian's name for both the package and its command. */
export const HEADLESS_SHELL = 'chromium-headless-shell';

/** The system's Chromium or Chrome. Undefined leaves Playwright to use the one it downloaded. */
export function findChromium() {
  const { CHROMIUM_PATH, PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (CHROMIUM_PATH) {
    if (existsSync(CHROMIUM_PATH)) return CHROMIUM_PATH;
    throw new Error(`CHROMIUM_PATH names ${CHROMIUM_PATH}, which does not exist.`);
  }
  return [
    ...COMMANDS.flatMap(placesOf),
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ...[PROGRAMFILES, LOCALAPPDATA]
      .filter(Boolean)
      .map((folder) => join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe')),
  ].find(isBrowser);
}

/**
 * The same engine with no window around it. Every test opens a window, and the whole browser spends as long on its
 * toolbar as on the page. A browser that the user named comes first.
 */
export const findHeadlessShell = () =>
  process.env.CHROMIUM_PATH ? undefined : placesOf(HEADLESS_SHELL).find(isBrowser);

/** Installs a browser if there is none, and says whether there is one now. */
export async function ensureChromium() {
  const { chromium } = await import('@playwright/test');
  if (findChromium() || existsSync(chromium.executablePath())) return true;

  announce('Installing Chromium');
  if (canUseApt && installWithApt('chromium') && findChromium()) return true;
  if (runTool('playwright', ['install', ...(canUseApt ? ['--with-deps'] : []), 'chromium'])) return true;
  console.error('Install Chromium or Chrome, and set CHROMIUM_PATH if it is not on your PATH.');
  return false;
}
