import type { Metadata } from 'next';
import { SpendPage } from '@/components/spend/spend-page';
import { suspended } from '@/components/ui/suspended';

export const metadata: Metadata = { title: 'Spend · Spillway' };

export default suspended(SpendPage);
