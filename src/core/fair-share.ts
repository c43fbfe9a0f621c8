const HELD_PER_FREE = 4;

/**
 * Whether a tenant may have `wanted` more of something that all share. It may hold four times what it leaves free. So
 * idle tenants reserve nothing, one alone gets four fifths, and as room runs out, whoever holds most is refused first.
 */
export function isWithinShare({ held, wanted, free }: { held: number; wanted: number; free: number }): boolean {
  return held + wanted <= HELD_PER_FREE * (free - wanted);
}
