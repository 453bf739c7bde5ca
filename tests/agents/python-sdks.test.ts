import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { BUILD_LOG, expectLoopCompleted, loopModel } from '../support/sdk-loop';
import { startStrictProvider } from '../support/strict-provider/strict-provider';
import { finish, pathOf, start, write } from '../unit/cli/cli';
import { pythonWith, run } from './python';

const SDKS = ['anthropic==2.25.0', 'openai==3.76.1'];

const python = await pythonWith(SDKS);
const provider = await startStrictProvider(loopModel);
afterAll(() => provider.close());

const env = { HOME: pathOf('empty'), SPILLWAY_HOME: pathOf('store') };
const gateway = start(['gateway', '--upstream', provider.url, '--port', '0', '--json'], env);
const { url } = JSON.parse((await once(gateway.child.stdout, 'data'))[0]);
const log = pathOf(write('build.log', BUILD_LOG));

test.each(['messages', 'chat', 'responses'])(
  'the Python SDK completes a streamed tool loop: %s',
  async (api) => {
    provider.requests.length = 0;
    const script = join(import.meta.dirname, 'python-sdks.py');
    const args = [script, api, url, log, process.execPath, pathOf('dist/spillway.js')];
    const { stdout } = await run(python, args, { env: env as never });
    expectLoopCompleted(provider, stdout);
    const [latest] = JSON.parse((await finish(start(['sessions', '--json'], env))).stdout);
    expect(latest).toMatchObject({ title: expect.stringContaining(api), steps: 3 });
  },
);
