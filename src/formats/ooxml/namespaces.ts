/** The usual prefix of each namespace, with its path in transitional files and in strict ones. */
const STANDARD = [
  ['w', 'wordprocessingml', 'main'],
  ['x', 'spreadsheetml', 'main'],
  ['p', 'presentationml', 'main'],
  ['a', 'drawingml', 'main'],
  ['c', 'drawingml', 'chart'],
  ['cdr', 'drawingml', 'chartDrawing'],
  ['dgm', 'drawingml', 'diagram'],
  ['pic', 'drawingml', 'picture'],
  ['wp', 'drawingml', 'wordprocessingDrawing'],
  ['xdr', 'drawingml', 'spreadsheetDrawing'],
  ['m', 'officeDocument', 'math'],
] as const;

export const USUAL_PREFIXES: ReadonlyMap<string, string> = new Map<string, string>([
  ...STANDARD.flatMap(([prefix, family, name]): [string, string][] => [
    [`http://schemas.openxmlformats.org/${family}/2006/${name}`, prefix],
    [`http://purl.oclc.org/ooxml/${family}/${name}`, prefix],
  ]),
  ['http://schemas.openxmlformats.org/markup-compatibility/2006', 'mc'],
  ['http://schemas.openxmlformats.org/package/2006/metadata/core-properties', 'cp'],
  ['http://schemas.microsoft.com/office/drawing/2014/chartex', 'cx'],
  ['http://purl.org/dc/elements/1.1/', 'dc'],
  ['urn:schemas-microsoft-com:vml', 'v'],
]);
