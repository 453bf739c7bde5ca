import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page: string) => readFileSync(join(ROOT, page), 'utf8').replace(/^ *```[^]*?^ *```/gm, '');
const matches = (page: string, pattern: RegExp) =>
  [...proseOf(page).matchAll(pattern)].map(([, found]) => found);
const linksOf = (page: string) => matches(page, /\]\((?!https?:)([^)]+)\)/g);

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  matches(page, /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(['README.md', ...PAGES])('the links and source paths of %s lead somewhere', (page) => {
  expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
  const paths = matches(page, /`((?:lib|scripts|tests)\/[\w./-]+\.[jt]sx?)`/g);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES));
});
