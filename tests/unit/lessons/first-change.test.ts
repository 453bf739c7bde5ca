import { expect, it } from 'vitest';
import { fromFirstChange } from '@/components/editor/first-change';

const head = 'a\nb\nc\nd\ne\n';

it('a diff starts at its first change', () => {
  expect(fromFirstChange(`${head}lost\nz`, `${head}[cut]\nz`)).toEqual([
    '(4 lines unchanged)\ne\nlost\nz',
    '(4 lines unchanged)\ne\n[cut]\nz',
  ]);
  expect(fromFirstChange(`${head}f`, `${head}f\ng`)[1]).toBe('(5 lines unchanged)\nf\ng');
});

it.each([
  ['a\nb', 'a\nc'],
  [head, head],
  ['', head],
])('%j and %j are shown whole', (before, after) => {
  expect(fromFirstChange(before, after)).toEqual([before, after]);
});
