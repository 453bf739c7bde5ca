import { create } from 'zustand';
import type { Session } from '../core/session/session';
import { isOtherAgentsRun } from '../core/session/other-agents';
import { select } from './view-store';

export type SidePane = 'Window' | 'Inspector';

/** Which panes are open beside the conversation and, on a narrow screen, which one is in front. Unset until chosen. */
type OpenPanes = Partial<Record<SidePane, boolean>> & { front?: string };

export const useOpenPanes = create<OpenPanes>(() => ({}));

export const resetPanes = (): void => useOpenPanes.setState({}, true);

export function showPane(name: string): void {
  useOpenPanes.setState({
    front: name,
    ...((name === 'Window' || name === 'Inspector') && { [name]: true }),
  });
}

export function inspectStep(): void {
  select({ type: 'step' });
  showPane('Inspector');
}

export const closePane = (name: SidePane): void =>
  useOpenPanes.setState({ [name]: false, front: 'Transcript' });

/** Another agent's session opens as a conversation alone, unless its overview has something to warn of. */
export function startsWithOverview({ start }: Session): boolean {
  const { origin } = start;
  if (origin.type !== 'import') return !isOtherAgentsRun(start);
  const hasGaps = origin.files.some(({ skipped, lacks }) => skipped.length > 0 || lacks);
  return hasGaps || !!origin.ignored?.length || !!origin.generated || !isOtherAgentsRun(start);
}
