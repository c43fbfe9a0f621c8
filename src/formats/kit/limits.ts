import { GatewayError } from '../../core/errors.js';

// Each bounds memory that would otherwise be many times the document's size. docs/documents.md lists them.
export const checkDepth = limit(250_000, 'elements open at once');
export const checkRunLength = limit(2_000_000, 'tags, words between tags, escapes or line wraps in one paragraph');
export const checkCodeCount = limit(2_000_000, 'blocks of code or branches of messages');
export const checkSegmentCount = limit(5_000_000, 'segments');
export const checkValueCount = limit(2_000_000, 'values');
export const checkColumnCount = limit(100_000, 'cells in one row');
export const checkWorkbookSize = limit(1_000_000, 'formulas and different texts');
export const checkYamlTokenCount = limit(3_000_000, 'tokens of YAML');
export const checkYamlDepth = limit(200, 'levels of nesting');
export const checkTreeSize = limit(1_500_000, 'XML elements');
export const checkTreeDepth = limit(250, 'levels of nesting');
export const checkAttributeCount = limit(10_000, 'attributes in one tag');
export const checkParagraphLength = limit(5_000_000, 'characters of XML in one paragraph');
export const checkPieceCount = limit(600_000, 'paragraphs, runs, segments and settings of language or direction');

export const MAX_LISTED_FIELDS = 10_000;

function limit(most: number, what: string): (count: number) => void {
  return (count) => {
    if (count <= most) return;
    throw new GatewayError(
      'document_too_complex',
      `The document has more than ${most.toLocaleString('en')} ${what}. Divide it into smaller documents.`,
    );
  };
}
