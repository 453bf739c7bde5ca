'use client';

import type { ReactNode } from 'react';
import { useSettingsFault } from '@/lib/state/local-settings';
import { MemorySettings } from '../memory/memory-settings';
import { TopBar } from '../shell/top-bar';
import { ErrorNotice } from '../ui/feedback';
import { BrowserModels } from './browser-models';
import { Caps } from './caps';
import { Models } from './models';
import { Prices } from './prices';
import { SearchByMeaning } from './search-by-meaning';
import { Servers } from './servers';
import { Storage } from './storage';
import styles from './settings.module.css';

export function SettingsPage(): ReactNode {
  const fault = useSettingsFault((state) => state.fault);
  return (
    <>
      <TopBar place="Settings" />
      <main className={styles.page}>
        <h1>Settings</h1>
        <ErrorNotice error={fault} />
        <BrowserModels />
        <Models />
        <Caps />
        <SearchByMeaning />
        <Servers />
        <MemorySettings />
        <Prices />
        <Storage />
      </main>
    </>
  );
}
