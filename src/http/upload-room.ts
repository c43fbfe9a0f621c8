import { GatewayError } from '../core/errors.js';
import { isWithinShare } from '../core/fair-share.js';
import { timings } from '../core/timings.js';

/** An upload has stalled if this much has not come in `timings.uploadStallMs`. A byte now and then is not enough. */
const PROGRESS_BYTES = 16 * 1024;

/** One body's part of the room. */
export class UploadClaim {
  bytes = 0;
  arrivedBytes = 0;
  isArriving = true;
  private ending: GatewayError | undefined;
  private interrupt: ((reason: GatewayError) => void) | undefined;

  constructor(readonly tenant: string) {}

  /** Makes `watch` throw. */
  end(reason: GatewayError): void {
    this.ending = reason;
    this.interrupt?.(reason);
  }

  /** Passes the chunks on. Only time spent waiting for the sender counts against it. */
  async *watch(chunks: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    let waitedMs = 0;
    let progressAt = PROGRESS_BYTES;
    try {
      for (;;) {
        const startedAt = performance.now();
        const next = await this.next(chunks, timings.uploadStallMs - waitedMs);
        if (next.done) return;
        waitedMs += performance.now() - startedAt;
        this.arrivedBytes += next.value.length;
        if (this.arrivedBytes >= progressAt) [waitedMs, progressAt] = [0, this.arrivedBytes + PROGRESS_BYTES];
        yield next.value;
      }
    } finally {
      this.isArriving = false;
      // Not awaited: it would wait for the chunk that never came.
      chunks.return?.().catch(() => undefined);
    }
  }

  private async next(chunks: AsyncIterator<Buffer>, patienceMs: number): Promise<IteratorResult<Buffer>> {
    if (this.ending) throw this.ending;
    const timer = setTimeout(() => this.end(stalled()), Math.max(0, patienceMs));
    return new Promise<IteratorResult<Buffer>>((resolve, reject) => {
      this.interrupt = reject;
      chunks.next().then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }
}

/** The bytes of all large bodies that one process has in progress, shared among tenants. */
export class UploadRoom {
  private readonly claims = new Set<UploadClaim>();

  constructor(
    private readonly maxBytes: number,
    private readonly hasSeveralTenants: () => boolean,
  ) {}

  /** Raises a claim to `bytes`, or throws. */
  reserve(claim: UploadClaim, bytes: number): void {
    const others = [...this.claims].filter((each) => each !== claim);
    const held = bytesOf(others, claim.tenant);
    let free = this.maxBytes - bytesOf(others);
    // A tenant's only upload may be as large as any that is allowed.
    if (this.hasSeveralTenants() && held > 0 && !isWithinShare({ held, wanted: bytes, free })) throw tooMany();

    const ousted: UploadClaim[] = [];
    while (bytes > free && others.length > 0) {
      const victim = nextToOust(others, held + bytes);
      if (!victim) throw tooMany();
      ousted.push(...others.splice(others.indexOf(victim), 1));
      free += victim.bytes;
    }
    for (const victim of ousted) {
      this.release(victim);
      victim.end(tooMany());
    }
    claim.bytes = bytes;
    this.claims.add(claim);
  }

  release(claim: UploadClaim): void {
    this.claims.delete(claim);
  }
}

/** The least advanced upload of the tenant that holds most, if that is more than `thanBytes`. */
function nextToOust(claims: UploadClaim[], thanBytes: number): UploadClaim | undefined {
  const held = new Map<string, number>();
  for (const { tenant, bytes } of claims) held.set(tenant, (held.get(tenant) ?? 0) + bytes);
  return claims
    .filter(({ tenant, isArriving }) => isArriving && held.get(tenant)! > thanBytes)
    .sort((one, other) => held.get(other.tenant)! - held.get(one.tenant)! || one.arrivedBytes - other.arrivedBytes)[0];
}

function bytesOf(claims: UploadClaim[], tenant?: string): number {
  return claims.reduce((sum, claim) => sum + (tenant === undefined || claim.tenant === tenant ? claim.bytes : 0), 0);
}

function tooMany(): GatewayError {
  return new GatewayError('overloaded', 'Too many large uploads are in progress. Try again shortly.', {
    retryAfterSeconds: 2,
  });
}

function stalled(): GatewayError {
  return new GatewayError('upload_stalled', 'The body stopped arriving. Check the connection, and send it again.');
}
