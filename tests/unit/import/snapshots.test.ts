import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readValue } from '@/lib/wire/parts';
import { followRequest, itemsOf } from '@/lib/import/snapshots';
import { ThreadBuilder } from '@/lib/import/thread-builder';
import { describeItem, outlineOf, windowOf } from './outline';

const request = (result: string, json = '{"a":1}') =>
  itemsOf((scratch) => {
    scratch.user('Go.');
    scratch.call('c', 'ls', json);
    scratch.result('c', result);
  });

test('arguments that are spaced anew, and reasoning that is left out, change nothing', () => {
  const thread = new ThreadBuilder();
  thread.user('Go.');
  thread.reasoning('Hm.');
  const call = thread.call('c', 'ls', '{"a":1}');
  followRequest(thread, request('a.txt', '{ "a": 1 }'));
  expect(outlineOf(thread)).toEqual([
    'user: Go.',
    'step',
    'reasoning: Hm.',
    'call ls: {"a":1}',
    'result ls: a.txt',
  ]);
  expect(thread.window.at(-1)?.call).toBe(call.call);
});

test('a result with new text was cleared, even if it is the last message', () => {
  const thread = new ThreadBuilder();
  followRequest(thread, request('a.txt'));
  followRequest(thread, request('[gone]'));
  expect(outlineOf(thread).at(-1)).toBe('clear');
  expect(thread.window.at(-1)).toMatchObject({ texts: ['[gone]'], form: 'cleared' });
});

test('whatever came before, the window becomes the request, with no step added', () => {
  const message = fc.tuple(fc.constantFrom('user', 'assistant', 'summary'), fc.constantFrom('a', 'b', 'c'));
  fc.assert(
    fc.property(fc.array(fc.array(message)), (requests) => {
      const thread = new ThreadBuilder();
      for (const messages of requests) {
        const items = itemsOf((scratch) => messages.forEach(([kind, text]) => scratch[kind](text)));
        followRequest(thread, items);
        expect(windowOf(thread)).toEqual(items.map(describeItem));
      }
      expect(outlineOf(thread)).not.toContain('step');
    }),
  );
});

test('blobs nested in a JSON result are not text', () => {
  const value = {
    title: 'Map',
    encryptedContent: 'abcd',
    shots: [{ png: 'iVBORw0KGgoA' }],
    pdf: 'data:application/pdf;base64,AAAA',
  };
  expect(readValue(value)).toEqual({
    texts: ['{"title":"Map","shots":[{}]}'],
    opaque: [
      { type: 'encrypted', bytes: 3 },
      { type: 'image', bytes: 9, base64: 'iVBORw0KGgoA' },
      { type: 'file', bytes: 3 },
    ],
  });
});
