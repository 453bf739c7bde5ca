import { describe, expect, it } from 'vitest';
import { connectModel } from '@/lib/agent/models/connect-model';
import { parsePolicy } from '@/lib/agent/policy';
import { runAttachments } from '@/lib/agent/run-session';
import { Random } from '@/lib/core/text/random';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { newContents } from '../payload/contents';
import { attach, LOG, serve } from './connected';

const WORDS = (
  'the harbour was rebuilt after a storm and its new wall is higher than old one most of boats came back in ' +
  'spring although fishing has not been as good it before'
).split(' ');

function essay(paragraphs: number) {
  const random = new Random(1, 'essay');
  const sentence = () => `The ${Array.from({ length: 12 }, () => random.pick(WORDS)).join(' ')}.`;
  const body = Array.from({ length: paragraphs }, () => [sentence(), sentence(), sentence()].join(' '));
  return `# The harbour wall\n\n${body.join('\n\n')}\n`;
}

async function offload(model, text: string, rule = { proseDigest: 'model' }) {
  const contents = newContents();
  const session = await runAttachments({
    model,
    contents,
    question: 'What failed?',
    attachments: await attach(contents, 'file', text),
    policy: parsePolicy({
      id: 'test',
      name: 'Test',
      readers: ['read_handle', 'grep_handle'],
      rules: [{ type: 'offload', over: { tokens: 1000 }, ...rule }],
    }),
  });
  const [{ edit, inserted }] = session.main.edits;
  const { content, tokens } = inserted[0].block;
  return { pointer: await contents.text(content), tokens, call: edit.summaryCall, stop: session.stop.reason };
}

const connected = async (provider = 'openai-compatible') => connectModel((await serve(provider)).connection);

describe('a digest written by the model', () => {
  it.each(['openai-compatible', 'anthropic'])(
    'is labelled, charged and within the limit: %s',
    async (provider) => {
      const { pointer, tokens, call } = await offload(await connected(provider), essay(60));
      expect(pointer).toContain(
        'Written by the model, from all of the text, and not checked: It opens with: # The harbour wall',
      );
      expect(tokens).toBeLessThanOrEqual(400);
      expect(call.reported).toBe(true);
      expect(call.usage.input).toBeGreaterThan(2000);
    },
  );

  it('says how much of a long text the model read', async () => {
    const { pointer, call } = await offload(await connected(), essay(2000));
    expect(pointer).toMatch(/Written by the model, from the first 2\d% of the text/);
    expect(call.usage.input).toBeLessThan(32_000);
  });

  it.each([
    ['a log', connected, LOG, undefined],
    ['a policy that does not ask for it', connected, essay(60), {}],
    ['the built-in agent', async () => builtInModel, essay(60), undefined],
  ])('is not made for %s', async (_, model, text, rule) => {
    const { pointer, call } = await offload(await model(), text, rule);
    expect(pointer).not.toContain('the model');
    expect(call).toBeUndefined();
  });

  it('gives way to the computed digest if the call fails', async () => {
    const model = { ...builtInModel, describe: () => Promise.reject(new Error('No.')) };
    const { pointer, stop } = await offload(model, essay(60));
    expect(pointer).toContain('The model could not write a digest.');
    expect(pointer).toContain('The harbour wall');
    expect(stop).toBe('unanswered');
  });
});
