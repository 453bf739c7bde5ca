import type { Category } from '@/lib/core/session/categories';
import type { Session } from '@/lib/core/session/session';

/** The figures of a run that the start page draws. */
export function exampleFigures(session: Session) {
  const handles = [...session.handles.values()];
  const [{ handle: log }] = handles;
  const pointer = [...session.blocks.values()].find(({ block }) => block.form === 'pointer')!;
  const layer = (...categories: Category[]) =>
    session.main.steps.map(({ byCategory }) => categories.reduce((sum, name) => sum + byCategory[name], 0));
  return {
    limit: session.budget.tokens,
    passed: session.stop?.grade?.passed,
    log: { bytes: log.bytes, pointerTokens: pointer.block.tokens },
    summaryStep: session.main.edits.find(({ edit }) => edit.move === 'compact')?.step,
    stored: handles.map(({ handle: { title, tokens }, step, retrievals }) => ({
      title,
      tokens,
      step,
      readAt: retrievals.map(({ from }) => from),
    })),
    // Each layer's tokens at each step.
    layers: {
      tools: layer('system', 'tools', 'memory'),
      summary: layer('summary'),
      assistant: layer('user', 'assistant'),
      results: layer('results'),
      pointers: layer('pointers'),
      retrieved: layer('retrieved'),
    },
  };
}
