import { hasLetters } from '../../core/marks.js';

/** What is translated unless the caller names columns. */
export const DEFAULT_COLUMNS = ['name', 'name_short', 'name_long', 'name_catalog', 'description', 'description_long'];

/** DDF types all of these as `string`. */
const TECHNICAL_COLUMN =
  /^(concept_type|domain|drill_up|scales|color|tags|format|parent|topojson)$|^(is--|iso\d)|(^|_)(id|gwid|url|uri|link|code|iso|subtag|svg|json)(_|$)/i;
const ADDRESS_OR_ID = /^([a-z][\w+.-]*:\/\/\S*|www\.\S+|[^\s@]+@[^\s@]+|#[\da-f]{3,8}|[a-z\d.-]*_[\w.-]*)$/i;
const CODE = /^[A-Z\d][A-Z\d.-]*$/;

/** Whether a cell holds words that a machine may be asked to translate. `type` is its column's `concept_type`. */
export function isProse(column: string, type: string | undefined, value: string): boolean {
  if ((type ?? 'string') !== 'string' || TECHNICAL_COLUMN.test(column) || !hasLetters(value)) return false;
  const text = value.trim();
  if (!DEFAULT_COLUMNS.includes(column) && CODE.test(text)) return false;
  return !(text.length < 2000 && ADDRESS_OR_ID.test(text)) && !/^<(svg|\?xml)/i.test(text) && !isJson(text);
}

export function isNumeric(value: string): boolean {
  return /^[-+]?[\d.,]+(e[-+]?\d+)?$/i.test(value.trim());
}

function isJson(text: string): boolean {
  try {
    return /^[[{]/.test(text) && typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}
