/** Whether the router is fetching a page that the user has asked for. */
export const navigation = { isPending: false };

export function noteNavigation(url: string, type: 'push' | 'replace' | 'traverse'): void {
  navigation.isPending = type !== 'traverse' && new URL(url, location.href).href !== location.href;
}
