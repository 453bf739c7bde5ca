import { Ellipsis } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import type { OpenSession } from '@/lib/state/open-session';
import { useSessionStore } from '@/lib/state/session-store';
import { useViewStore } from '@/lib/state/view-store';
import { comparisonUrl } from '../compare/compare-link';
import { RestartDialog } from '../memory/restart-dialog';
import { IconButton } from '../ui/controls';
import { Menu, MenuItem } from '../ui/menu';
import { canBeLinked, CopyLink } from './copy-link';

interface MoreMenuProps {
  open: OpenSession;
  /** Puts Compare in the menu, when the bar has no room for its button. */
  hasCompare: boolean;
  onKeys(): void;
}

export function MoreMenu({ open, hasCompare, onKeys }: MoreMenuProps): ReactNode {
  const router = useRouter();
  const [isRestarting, setRestarting] = useState(false);
  const isRunning = useSessionStore((state) => state.activity === 'running');
  return (
    <>
      <Menu
        trigger={
          <IconButton label="More">
            <Ellipsis />
          </IconButton>
        }
      >
        {hasCompare && (
          <MenuItem
            hint="Put this beside other policies"
            onSelect={() => router.push(comparisonUrl(open, useViewStore.getState().whatIf))}
          >
            Compare…
          </MenuItem>
        )}
        {canBeLinked(open.session) && <CopyLink session={open.session} />}
        {open.session.start.origin.type !== 'replay' && (
          <MenuItem
            hint="Start a new session from a summary of this one"
            disabled={isRunning}
            onSelect={() => setRestarting(true)}
          >
            Compress and restart…
          </MenuItem>
        )}
        <MenuItem hint="List the keyboard shortcuts, as ? does" onSelect={onKeys}>
          Keys
        </MenuItem>
      </Menu>
      {isRestarting && <RestartDialog open={open} onClose={() => setRestarting(false)} />}
    </>
  );
}
