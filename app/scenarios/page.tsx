import type { Metadata } from 'next';

export { ScenariosPage as default } from '@/components/scenarios/scenarios-page';

export const metadata: Metadata = { title: 'Scenarios · Spillway' };
