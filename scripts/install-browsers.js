// A script of its own, so that `npm test` can go on while apt works.
import { installBrowsers } from './support/browser-tests.js';

installBrowsers();
