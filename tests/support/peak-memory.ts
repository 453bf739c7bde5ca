// maxRSS can start at the peak of the process that spawned this one, so Linux is asked for its own figure.
const PROBE = `import { existsSync, readFileSync, writeSync } from 'node:fs';
process.on('exit', () => {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  writeSync(2, '\\npeak ' + (/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) + '\\n');
});`;

/** An option for Node, which then ends its standard error with its peak resident memory. */
export const REPORT_PEAK = `--import=data:text/javascript;base64,${btoa(PROBE)}`;

export const peakMegabytes = (stderr: string) => Number(/^peak (\d+)$/m.exec(stderr)[1]) * 0.001024;
