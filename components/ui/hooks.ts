import {
  useCallback,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
  type RefCallback,
  type RefObject,
} from 'react';

export function useMediaQuery(query: string): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const media = matchMedia(query);
      media.addEventListener('change', onChange);
      return () => media.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(query).matches,
    () => false,
  );
}

/** For a listener that is set up once, and must see the props of the last render. */
export function useLatest<Value>(value: Value): RefObject<Value> {
  const newest = useRef(value);
  useEffect(() => void (newest.current = value));
  return newest;
}

export interface Size {
  width: number;
  height: number;
}

export function useSize(): [Size | undefined, RefCallback<HTMLElement>] {
  const [size, setSize] = useState<Size>();
  const observe = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, observe];
}

/** Listens on the window for as long as the component is mounted. The listener need not be memoised. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  { capture = false } = {},
): void {
  const newest = useLatest(listener);
  useEffect(() => {
    const listen = (event: WindowEventMap[Type]): void => newest.current(event);
    addEventListener(type, listen, capture);
    return () => removeEventListener(type, listen, capture);
  }, [type, newest, capture]);
}
