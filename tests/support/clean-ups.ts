/** Run after each test file. Files share their modules, so a module's own `afterAll` would serve only the first. */
export const cleanUps: (() => unknown)[] = [];
