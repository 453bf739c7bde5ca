// A user's machine for one test: an empty home, a project, and a stand-in provider whose model follows a script.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import type { SessionEvent } from '@/lib/core/session/events';
import { Session } from '@/lib/core/session/session';
import { storedHandlesIn } from '@/lib/live/store';
import { openHome } from '@/lib/storage/node/home/home';
import type { Call, ProviderRequest, Reply } from '../../support/strict-provider/dialect';
import { startStrictProvider } from '../../support/strict-provider/strict-provider';

const { SPILLWAY_TEST_AGENTS: AGENTS, SPILLWAY_TEST_CLI: CLI } = process.env;
if (!AGENTS || !CLI) throw new Error('Run these with "npm run test:agents", which installs the agents.');

export const KEY = 'sk-ant-api03-made-up-for-this-test-0123456789';
export const TASK = 'Find out why the build fails, and fix the limit';
export const SUB_TASK = 'Count the lines of the short log for me';
export const FATAL = 'FATAL linker: undefined symbol quota_ceiling in libledger.a';
/** It is like its neighbours, so no pointer shows it. */
export const ORDINARY = 'compiled module_217.o';

const DAY_SECONDS = 86_400;

const logOf = (lines: number) =>
  Array.from({ length: lines }, (_, at) =>
    at === lines / 2 ? FATAL : `INFO [worker-${at % 7}] compiled module_${at}.o in ${(at * 37) % 900} ms`,
  ).join('\n');

/** Well over the policy's threshold, and under what any agent cuts. */
const SOURCE =
  Array.from({ length: 450 }, (_, at) => `export const limit${at} = ${at} * 1024;`).join('\n') + '\n';

/** A step gets the request, and gives the model's calls or its final text. */
type Step = (request: ProviderRequest) => Call | string;

export const lastResult = ({ results }: ProviderRequest) => results.at(-1).text;
export const firstHandle = ({ items }: ProviderRequest) =>
  items.flatMap((item) => storedHandlesIn(item.text)).at(0);

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

const isSubAgent = ({ headers }: ProviderRequest) =>
  ['x-claude-code-agent-id', 'x-openai-subagent', 'x-parent-session-id'].some((name) => name in headers);

const isCompaction = ({ headers }: ProviderRequest) =>
  'x-claude-code-compaction' in headers ||
  /"request_kind":"compaction"/.test(`${headers['x-codex-turn-metadata']}`);

export async function newMachine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'agent-')));
  const path = (name: string) => join(root, name);
  const written = new Map<string, string>();
  /** The steps that are left, and the requests that were answered, of the main agent and of its sub-agents. */
  const [main, sub] = [0, 1].map(() => ({ steps: [] as Step[], requests: [] as ProviderRequest[] }));

  const provider = await startStrictProvider((request): Reply => {
    if (isCompaction(request))
      return { text: `<summary>We have read the log at ${firstHandle(request)}.</summary>` };
    if (request.tools.length === 0) return { text: 'A title' };
    const { steps, requests } = isSubAgent(request) ? sub : main;
    requests.push(request);
    const reply = steps.shift()?.(request) ?? `That is all, after ${provider.requests.length} requests.`;
    return {
      reasoning: 'Let me think.',
      ...(typeof reply === 'string' ? { text: reply } : { calls: [reply] }),
    };
  });
  onTestFinished(async () => {
    await provider.close();
    rmSync(root, { recursive: true, force: true });
  });

  function write(name: string, content: string) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    if (name.startsWith('home/')) written.set(name, content);
  }
  write('project/short.log', logOf(500));
  write('project/limits.ts', SOURCE);
  for (const name of ['home', 'tmp']) mkdirSync(path(name));

  async function run(program: string, args: string[], env = {}) {
    const child = spawn(program, args, {
      cwd: path('project'),
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: 120_000,
      env: {
        NODE_ENV: 'production',
        PATH: [AGENTS, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
        HOME: path('home'),
        TMPDIR: path('tmp'),
        SPILLWAY_HOME: path('store'),
        ...env,
      },
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    expect(status, `${stdout}\n${stderr}\n${provider.faults}`).toBe(0);
    return { stdout, stderr };
  }
  const spillway = (args: string[], env = {}) => run(process.execPath, [CLI, ...args], env);

  return {
    provider,
    main,
    sub,
    path,
    write,
    run,
    spillway,
    filesIn: (name: string) => filesIn(path(name)),
    read: (name: string) => readFileSync(path(name), 'utf8'),

    writeLongLog() {
      write('project/long.log', logOf(800_000));
      expect(statSync(path('project/long.log')).size).toBeGreaterThan(40e6);
    },

    async wrap(agent: string, args: string[], env: object, flags: string[] = []) {
      const result = await spillway(
        ['wrap', agent, '--no-open', '--port', '0', ...flags, '--', ...args],
        env,
      );
      // A compaction is the agent's own change to the prefix.
      const hasCompacted = provider.requests.some(isCompaction);
      expect(hasCompacted ? provider.rejections : provider.faults).toEqual([]);
      expect([...main.steps, ...sub.steps], result.stderr).toEqual([]);
      return result;
    },

    passADay() {
      for (const file of ['store', 'home'].flatMap((name) => filesIn(path(name)))) {
        const then = statSync(file).mtimeMs / 1000 - DAY_SECONDS;
        utimesSync(file, then, then);
      }
    },

    /** The store's one session. */
    async session() {
      const listed = JSON.parse((await spillway(['sessions', '--json'])).stdout);
      expect(listed).toHaveLength(1);
      const session = Session.from((await (await openHome(path('store'))).read(listed[0].id)).events);
      const threads = [...session.threads.keys()].map((id) => id.replace(/-\d+$/, ''));
      const editsIn = (events: SessionEvent[]) =>
        events.flatMap((event) => (event.type === 'edit' ? `${event.edit.by} ${event.edit.move}` : []));
      return {
        ...listed[0],
        threads,
        edits: editsIn(session.events),
        mainEdits: editsIn(session.events.filter((event) => 'thread' in event && event.thread === 'main')),
        mainSteps: session.main.steps.length,
        handles: [...session.handles.keys()],
        origin: session.start.origin,
        budget: session.budget.tokens,
      };
    },

    /** The user's settings are as they were, and neither the secret nor a folder of ours is left anywhere. */
    expectNoTraces(secret = KEY) {
      for (const [name, content] of written) expect(readFileSync(path(name), 'utf8'), name).toBe(content);
      expect(filesIn(path('store')).filter((file) => readFileSync(file).includes(secret))).toEqual([]);
      expect(readdirSync(path('tmp')).filter((name) => name.startsWith('spillway'))).toEqual([]);
    },
  };
}

export type Machine = Awaited<ReturnType<typeof newMachine>>;

/** How one agent's model writes each call. */
export interface Tools {
  shell(command: string): Call;
  reader(name: string, input: object): Call;
  read(path: string): Call;
  edit(path: string, from: string, to: string): Call;
  /** Starts a sub-agent, and waits for it. */
  delegate(task: string): Call[];
}

export function expectPointer(result: string) {
  expect(result).toMatch(/\[h_[0-9a-f]{20}\] /);
  expect(result).toContain(FATAL);
  expect(result).not.toContain(ORDINARY);
  expect(result.length).toBeLessThan(5000);
}

/** A day's work, and then a resume on the next. Gives the session. */
export async function workForTwoDays(
  machine: Machine,
  tools: Tools,
  days: { start(): Promise<unknown>; resume(): Promise<unknown> },
) {
  const { main, sub } = machine;
  const grep = (request: ProviderRequest) =>
    tools.reader('grep_handle', { handle: firstHandle(request), pattern: 'module_217\\.o' });
  const source = machine.path('project/limits.ts');
  main.steps.push(
    () => tools.shell('cat short.log'),
    grep,
    () => tools.read(source),
    () => tools.edit(source, 'export const limit225 = 225 * 1024;', 'export const limit225 = 1;'),
    ...tools.delegate(SUB_TASK).map((call) => () => call),
  );
  sub.steps.push(() => tools.shell('tail -n 480 short.log'), grep);
  await days.start();

  const [, pointer, opened, read] = main.requests;
  expectPointer(lastResult(pointer));
  expect(lastResult(opened)).toContain(ORDINARY);
  for (const line of SOURCE.trim().split('\n')) expect(lastResult(read)).toContain(line);
  expect(machine.read('project/limits.ts')).toBe(SOURCE.replace('225 * 1024', '1'));
  expectPointer(lastResult(sub.requests[1]));
  expect(lastResult(sub.requests[2])).toContain(ORDINARY);

  machine.passADay();
  main.steps.push(grep, () => tools.reader('list_handles', {}));
  await days.resume();
  expect(main.requests.at(-1).results[0].text).toBe(lastResult(pointer));
  expect(lastResult(main.requests.at(-2))).toContain(ORDINARY);
  expect(lastResult(main.requests.at(-1))).toContain(firstHandle(pointer));

  const session = await machine.session();
  expect(session.title).toContain(TASK);
  expect(session.handles).toEqual([firstHandle(pointer), firstHandle(sub.requests[1])]);
  return session;
}
