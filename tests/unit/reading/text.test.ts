import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from '@/components/conversation/markdown';
import { Terminal } from '@/components/conversation/terminal';

const inside = (element) => renderToStaticMarkup(element).replace(/^<[^>]*>|<\/\w+>$/g, '');
const markdown = (text: string) => inside(createElement(Markdown, { text }));
const terminal = (text: string) => inside(createElement(Terminal, { text }));

test('Markdown is laid out, and a line keeps its indent', () => {
  expect(markdown('**a** `b`\n  c')).toBe('<p><strong>a</strong> <code>b</code>\n  c</p>');
  expect(markdown('| a |\n|---|\n| b |')).toContain('<td>b</td>');
});

test('HTML, a harness’s tags and entities stay as text', () => {
  expect(markdown('<system-reminder><b>a</b> &lt; <!-- b -->')).toBe(
    '<p>&lt;system-reminder&gt;&lt;b&gt;a&lt;/b&gt; &amp;lt; &lt;!-- b --&gt;</p>',
  );
});

test('names and paths keep their underscores and backslashes', () => {
  const text = String.raw`See __init__.py in C:\me\.venv or \\host, and \*this\*`;
  expect(markdown(text)).toBe(`<p>${text}</p>`);
});

test('only a web or mail address is a link, and no image is fetched', () => {
  expect(markdown('[a](https://example.com)')).toMatch(/<a href="https:\/\/example.com".* rel="noreferrer"/);
  for (const address of [
    'javascript:void(0)',
    'data:text/html,a',
    '/settings/',
    '//example.com',
    'file:///a',
  ])
    expect(markdown(`[a](${address}) ![b](${address})`)).not.toMatch(/href|src/);
  expect(markdown('![b](https://example.com/b.png)')).toMatch(/^<p><a [^>]*>\[image: b\]<\/a><\/p>$/);
});

test.each([
  `${'*'.repeat(5000)}a${'*'.repeat(5000)}`,
  '*a* '.repeat(10_000),
  `${'|a'.repeat(200)}\n${'|-'.repeat(200)}\n${'a\n'.repeat(200)}`,
])('Markdown that would make too many elements is shown as it was written: %#', (text) =>
  expect(markdown(text)).toBe(text),
);

test('a terminal’s colours show, and its other codes do not', () => {
  expect(terminal('\x1b[1;31mno\x1b[0m')).toMatch(
    /^<span style="color:[^"]*187, 0, 0[^"]*font-weight:700">no</,
  );
  expect(terminal('\x1b]0;title\x07\x1b[2K10%\r100%\r\nok').replace(/<[^>]*>/g, '')).toBe('100%\nok');
});
