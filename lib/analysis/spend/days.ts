export const UNKNOWN_DAY = 'unknown';

/** Every time zone is a whole number of these from UTC. */
const QUARTER_HOUR_MS = 900_000;

const padded = (number: number, digits = 2): string => String(number).padStart(digits, '0');

/** "2026-03-01", in the user's time zone. */
function localDay(time: number): string {
  const date = new Date(time);
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
}

/** As `localDay`, but quick for calls that follow one another. */
export function dayFinder(): (time: number | null) => string {
  let [quarter, day] = [NaN, ''];
  return (time) => {
    if (time === null) return UNKNOWN_DAY;
    const now = Math.floor(time / QUARTER_HOUR_MS);
    if (now !== quarter) [quarter, day] = [now, localDay(time)];
    return day;
  };
}
