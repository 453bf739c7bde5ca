import { Tabs } from 'radix-ui';
import { Fragment, useState, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Deferred } from '../ui/deferred';
import { useMediaQuery } from '../ui/hooks';
import { TabList, tabValue } from '../ui/pane';
import styles from './workbench.module.css';

export const useIsNarrow = (): boolean => useMediaQuery('(max-width: 859px)');

interface PaneRowProps {
  panes: Record<string, ReactNode>;
  /** Percentages. A pane with none takes the rest. */
  sizes: (number | undefined)[];
  /** Lets the caller control which tab shows on a narrow screen. */
  tab?: [string, (name: string) => void];
}

/** Panes side by side or, on a narrow screen, as tabs. */
export function PaneRow({ panes, sizes, tab }: PaneRowProps): ReactNode {
  const ownTab = useState(Object.keys(panes)[0]);
  const [shown, show] = tab ?? ownTab;
  if (useIsNarrow()) {
    return (
      <Tabs.Root
        className={styles.tabbed}
        value={tabValue(shown)}
        onValueChange={(value) => show(Object.keys(panes).find((name) => tabValue(name) === value)!)}
      >
        <TabList label="Panes" names={Object.keys(panes)} />
        {Object.entries(panes).map(([name, pane]) => (
          <Tabs.Content key={name} value={tabValue(name)}>
            {pane}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    );
  }
  return (
    <Group>
      {Object.entries(panes).map(([name, pane], index) => (
        <Fragment key={name}>
          {index > 0 && <Separator className={styles.divider} aria-label={`Resize: ${name}`} />}
          <Panel
            id={`pane-${name.replaceAll(' ', '-')}`}
            defaultSize={sizes[index] && `${sizes[index]}%`}
            minSize={200}
          >
            <Deferred frames={1 + index}>{pane}</Deferred>
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
