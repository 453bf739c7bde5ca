import { expect, test } from 'vitest';
import { GLOSSARY, GLOSSARY_SECTIONS } from '@/lib/core/text/glossary';

const OPENING = `# Glossary

On screen, a word with a dotted underline shows its definition when you point at it, tap it or focus it. Tab stops at
the first such word in each part of the screen, ↑ and ↓ reach the others, and Escape closes the definition.
`;

/** A list item, in lines of at most 120 characters. */
const item = (text: string) => `- ${text.match(/\S.{0,117}(?= |$)/g)!.join('\n  ')}\n`;

test('docs/glossary.md holds the definitions that the screens show', async () => {
  const sections = Object.entries(GLOSSARY_SECTIONS).map(([heading, entries]) => {
    const items = Object.values(entries).map(([term, definition]) => item(`**${term}.** ${definition}`));
    return `\n## ${heading}\n\n${items.join('')}`;
  });
  await expect(OPENING + sections.join('')).toMatchFileSnapshot('../../../docs/glossary.md');
});

test('every term is listed under one heading', () => {
  expect(Object.values(GLOSSARY_SECTIONS).flatMap(Object.keys)).toEqual(Object.keys(GLOSSARY));
});
