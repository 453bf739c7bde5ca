import { formatAge, formatBytes, formatInteger, formatUsd } from '../../../core/text/format';
import { oneLine } from '../../../core/text/strings';
import type { StoredSession } from '../../../storage/node/home/summaries';
import { formatTable, type Column } from '../table';

const NAME_LENGTH = 24;
const TITLE_LENGTH = 50;

const COLUMNS: Column<StoredSession>[] = [
  { heading: 'Id', cell: ({ id }) => id },
  {
    heading: 'Last active',
    cell: ({ isRunning, updatedAt }) => (isRunning ? 'running' : `${formatAge(Date.now() - updatedAt)} ago`),
  },
  { heading: 'Agent', cell: ({ agent }) => oneLine(agent, NAME_LENGTH) },
  {
    heading: 'Policy',
    cell: ({ policy, isHeldOut }) => oneLine(policy, NAME_LENGTH) + (isHeldOut ? ' (held out)' : ''),
  },
  { heading: 'Steps', cell: ({ steps, damage }) => (damage ? '' : formatInteger(steps)), isFigure: true },
  { heading: 'Cost', cell: ({ steps, costUsd }) => (steps > 0 ? formatUsd(costUsd) : ''), isFigure: true },
  { heading: 'Size', cell: ({ bytes }) => formatBytes(bytes), isFigure: true },
  { heading: 'Title', cell: ({ title }) => oneLine(title, TITLE_LENGTH) },
];

export const sessionsTable = (sessions: StoredSession[]): string => formatTable(COLUMNS, sessions);
