// A teacher's computer and a student's, as two network namespaces that reach only each other. It needs no root.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { chromium, type LaunchOptions } from '@playwright/test';
import { CLI } from '../support/built-app';

export const TEACHER = '192.168.50.1';
const STUDENT = '192.168.50.2';
const NEW_NETWORK = ['--map-root-user', '--net', 'sh', '-ec'];
const CABLE = 'ip link add name teacher type veth peer name student';

export const canMakeRoom = () =>
  spawnSync('unshare', [...NEW_NETWORK, `${CABLE}; nsenter --version`]).status === 0;

/** Runs a shell script, and waits for its first line. */
async function start(command: string, args: string[]) {
  const child = spawn(command, args);
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const ended = once(child, 'close');
  for await (const line of createInterface(child.stdout)) return { child, line };
  await ended;
  throw new Error(`${command} failed: ${errors}`);
}

/** Runs `spillway host` with no options for the teacher, and a browser for the student. Overwrites the file `script`. */
export async function openRoom(options: LaunchOptions, script: string) {
  // `cat` keeps the student's network in being.
  const student = await start('unshare', [...NEW_NETWORK, 'echo ready; exec cat']);
  const asStudent = `--target ${student.child.pid} --user --net --preserve-credentials`;
  const setUp = `
    ${CABLE} netns ${student.child.pid}
    nsenter --target ${student.child.pid} --net sh -ec 'ip address add ${STUDENT}/24 dev student; ip link set student up'
    ip address add ${TEACHER}/24 dev teacher
    ip link set teacher up
    until ip link show teacher | grep -q 'state UP'; do sleep 0.1; done
    exec "$0" "$1" host`;
  const inOwnNetwork = ['unshare', '--net', 'sh', '-ec', setUp, process.execPath, CLI];
  const teacher = await start('nsenter', [...asStudent.split(' '), ...inOwnNetwork]);

  // Playwright talks to the browser through pipes, which need no network.
  writeFileSync(script, `#!/bin/sh\nexec nsenter ${asStudent} '${options.executablePath}' "$@"\n`);
  chmodSync(script, 0o700);
  const browser = await chromium.launch({ ...options, executablePath: script });
  async function close() {
    await browser.close();
    for (const { child } of [teacher, student]) child.kill();
  }
  return { url: teacher.line, browser, close };
}
