import type { FieldUse, LeftReason } from '../document.js';
import { MAX_LISTED_FIELDS } from '../kit/limits.js';
import type { SplicedDocument } from '../kit/spliced-document.js';
import { FieldPatterns, type Progress } from './field-patterns.js';
import { type KeyKind, kindOfKey } from './key-kinds.js';
import { pathOf } from './tree.js';
import type { Shape } from './value-shapes.js';

const MAX_NAMED_IN_WARNING = 10;

/** All the values that have one path but for their indexes, or one column. */
export class Field {
  /** Some value of it is several words, so a lone word is likely prose too. */
  hasPhrases = false;
  private children: Map<string, Field> | undefined;

  constructor(
    readonly key = '',
    readonly parent: Field | undefined = undefined,
    readonly kind: KeyKind = 'unknown',
  ) {}

  child(key: string | number): Field {
    const name = typeof key === 'number' ? '*' : key;
    let child = this.children?.get(name);
    if (!child) (this.children ??= new Map()).set(name, (child = new Field(name, this, kindOfKey(name, this.kind))));
    return child;
  }
}

/** Why a value of a record is left by default, or undefined if it is prose. */
export function judge({ kind, hasPhrases }: Field, shape: Shape): LeftReason | undefined {
  if (shape === 'data') return 'data';
  if (kind === 'prose') return undefined;
  if (kind === 'code') return 'key';
  if (kind === 'unknown') return shape === 'token' ? 'data' : shape === 'word' && !hasPhrases ? 'word' : undefined;
  if (shape === 'sentence') return undefined;
  if (kind === 'pointer' && shape === 'phrase') return undefined;
  return kind === 'name' ? 'name' : 'key';
}

/** Where a value stands in `fields` and in `skipFields`. */
export type Position = readonly [listed: Progress, skipped: Progress];

/** Applies a job's `fields` and `skipFields` to one document, and keeps account of what was taken and what left. */
export class FieldChoice {
  readonly start: Position;
  readonly isExact: boolean;
  private readonly listed: FieldPatterns;
  private readonly skipped: FieldPatterns;
  private readonly uses = new Map<Field, FieldUse[]>();
  private readonly doubted = new Set<Field>();
  private firstDoubt = 0;

  constructor(
    private readonly document: SplicedDocument,
    normalise = (path: string): string => path,
  ) {
    const { fields, skipFields } = document.options;
    this.isExact = Boolean(fields?.length);
    this.listed = new FieldPatterns(fields?.map(normalise));
    this.skipped = new FieldPatterns(skipFields?.map(normalise));
    this.start = [this.listed.start, this.skipped.start];
  }

  enter(position: Position, key: string, optional?: boolean): Position {
    const [listed, skipped] = position;
    if (listed.length + skipped.length === 0) return position;
    return [this.listed.enter(listed, key, optional), this.skipped.enter(skipped, key, optional)];
  }

  /** What the job says of a value. Undefined leaves it to the defaults. */
  ruling([listed, skipped]: Position): 'listed' | 'skipped' | 'not_listed' | undefined {
    const isListed = this.isExact && this.listed.covers(listed);
    if (skipped.length > 0 && this.skipped.covers(skipped)) return 'skipped';
    return isListed ? 'listed' : this.isExact ? 'not_listed' : undefined;
  }

  record(field: Field, reason: LeftReason | undefined, shape: Shape, offset: number): void {
    if (mayBeProse(reason, shape)) {
      if (this.doubted.size === 0) this.firstDoubt = offset;
      this.doubted.add(field);
    }
    let uses = this.uses.get(field);
    const use = uses?.find((each) => each.reason === reason);
    if (use) return void use.values++;
    if (this.document.fields.length === MAX_LISTED_FIELDS) return;
    if (!uses) this.uses.set(field, (uses = []));
    uses.push({ path: pathOf(field), translated: reason === undefined, values: 1, reason });
    this.document.fields.push(uses.at(-1)!);
  }

  warn({ ofUnusedPaths = true } = {}): void {
    const { document, doubted } = this;
    for (const [option, patterns] of [
      ['fields', this.listed],
      ['skipFields', this.skipped],
    ] as const) {
      for (const path of ofUnusedPaths ? patterns.unused() : []) {
        const message = `"${path}" in "${option}" matches nothing. A plan lists the fields that there are.`;
        document.warnings.push({ code: 'field_not_found', message });
      }
    }
    if (doubted.size === 0) return;
    const named = [...doubted].slice(0, MAX_NAMED_IN_WARNING).map((field) => `"${pathOf(field)}"`);
    const more = doubted.size > named.length ? ` and ${doubted.size - named.length} more` : '';
    const message = `Words in ${named.join(', ')}${more} were left as written, since they may be names, codes or in another language. Name in "fields" all that is to be translated, or these in "skipFields".`;
    document.warnings.push({ code: 'fields_left', message, ...document.placeAt(this.firstDoubt) });
  }
}

/** Whether a person might have expected a value that the defaults left to be translated. */
function mayBeProse(reason: LeftReason | undefined, shape: Shape): boolean {
  if (reason === 'word' || reason === 'boolean') return true;
  if (reason === 'name' || reason === 'other_language') return shape !== 'data' && shape !== 'token';
  return reason === 'key' && (shape === 'phrase' || shape === 'sentence' || shape === 'label');
}
