// Workbooks whose numbers depend on their texts. The suite checks which texts are left, and `npm run judge-office`
// has LibreOffice compute each before and after.
import { type BookSpec, type CellSpec, escape, NAMESPACES, withTable } from './workbooks.js';

export interface TrickyWorkbook {
  title: string;
  book: BookSpec;
  /** The texts of cells that must stay as they are. All others must be translated. */
  left: string[];
}

const FRUIT: CellSpec[][] = [
  ['Fruit', 'Price', 'Remark'],
  ['Apple', 1, 'Quite sweet'],
  ['Green pear', 20, 'Rather hard'],
  ['Plum', 300, 'Very soft'],
];
const KEYS = ['Apple', 'Green pear', 'Plum'];

/** The fruit, with these cells in the row below. */
function fruit(title: string, cells: CellSpec[], left: string[], more: Partial<BookSpec> & { rules?: string } = {}) {
  const { rules, sheets, ...rest } = more;
  return { title, left, book: { sheets: { Data: { rows: [...FRUIT, cells], after: rules }, ...sheets }, ...rest } };
}

function conditional(attributes: string, formula: string) {
  return `<conditionalFormatting sqref="A2:A4"><cfRule ${attributes} priority="1"><formula>${escape(formula)}</formula></cfRule></conditionalFormatting>`;
}

export function validation(attributes: string, formula: string) {
  return `<dataValidations count="1"><dataValidation ${attributes}><formula1>${escape(formula)}</formula1></dataValidation></dataValidations>`;
}

export function pivoted(formula: string): BookSpec {
  const cache = {
    name: 'pivotCache/pivotCacheDefinition1.xml',
    type: 'pivotCacheDefinition',
    xml: `<pivotCacheDefinition ${NAMESPACES} refreshOnLoad="1"><cacheSource type="worksheet"><worksheetSource ref="A1:B4" sheet="Data"/></cacheSource><cacheFields count="2"><cacheField name="Fruit"><sharedItems count="3">${KEYS.map((key) => `<s v="${key}"/>`).join('')}</sharedItems></cacheField><cacheField name="Price"><sharedItems containsNumber="1"/></cacheField></cacheFields></pivotCacheDefinition>`,
  };
  const table = {
    name: 'pivotTables/pivotTable1.xml',
    type: 'pivotTable',
    xml: `<pivotTableDefinition ${NAMESPACES} name="Pivot" cacheId="1" dataCaption="Values"><location ref="A1:B5" firstHeaderRow="1" firstDataRow="1" firstDataCol="1"/><pivotFields count="2"><pivotField axis="axisRow" sortType="ascending"><items count="4"><item x="0"/><item x="1"/><item x="2"/><item t="default"/></items></pivotField><pivotField dataField="1"/></pivotFields><rowFields count="1"><field x="0"/></rowFields><dataFields count="1"><dataField name="Sum of prices" fld="1"/></dataFields></pivotTableDefinition>`,
    parts: [cache],
  };
  const rows = [
    ['Fruit', 'Sum of prices'],
    ['Apple', 1],
    ['Green pear', 20],
    ['Plum', 300],
    ['Grand total', 321],
    [],
    [formula],
  ];
  return {
    sheets: { Data: { rows: FRUIT }, Overview: { rows, parts: [table] } },
    after: '<pivotCaches><pivotCache cacheId="1" r:id="rId1"/></pivotCaches>',
    parts: [cache],
  };
}

export const REPORT: BookSpec = {
  sheets: {
    'Sales by region': withTable(
      'Sales',
      'A1:D4',
      [
        ['Region', 'Units sold', 'Unit price', 'Income'],
        ...[
          ['North', 3, 10],
          ['South', 5, 200],
          ['North', 7, 3000],
        ].map((row) => [...row, '=Sales[[#This Row],[Units sold]]*Sales[[#This Row],[Unit price]]']),
      ],
      {
        3: '<calculatedColumnFormula>Sales[[#This Row],[Units sold]]*Sales[[#This Row],[Unit price]]</calculatedColumnFormula>',
      },
    ),
    Summary: {
      rows: [
        ['All income', '=SUM(Sales[Income])'],
        ['North', '=SUMIF(Sales[Region],A2,Sales[Income])'],
        ['Not the north', '=SUMIFS(Sales[units SOLD],Sales[Region],"<>north")'],
        ['Both columns', "=SUM(Sales[[Units sold]:[Unit price]])+'Sales by region'!B2+Best"],
        ['Which column', '=MATCH("Unit price",Sales[[#Headers],[Region]:[Income]],0)'],
      ],
    },
  },
  names: { Best: "MAX('Sales by region'!$D$2:$D$4)" },
};

export const TRICKY_WORKBOOKS: TrickyWorkbook[] = [
  { title: 'a report with a table and sums', book: REPORT, left: [] },
  fruit('sums over whole columns', ['=SUM(B2:B4)+COUNTA(C1:C4)+COUNTIF(A1:A4,"*")+COUNTIF(B1:B4,">5")'], []),
  fruit(
    'a comparison with a literal in another case',
    ['=IF(A2="APPLE",1,2)', '=SUMPRODUCT((A2:A4<>"plum")*B2:B4)'],
    [],
  ),
  fruit('exact lookups', ['plum', '=VLOOKUP(A5,A2:B4,2,FALSE)', '=INDEX(B2:B4,MATCH("Green pear",A2:A4,0))'], []),
  fruit('a lookup along a row', ['=HLOOKUP("Price",A1:C4,3,0)'], []),
  fruit('a literal that matches no cell', ['=COUNTIF(A2:A4,"same")+COUNTIF(A2:A4,"mulP")'], []),
  fruit('criteria with an operator', ['Plum', '=COUNTIF(A2:A4,"<>"&A5)', '=SUMIF(A2:A4,"=Apple",B2:B4)'], []),
  fruit('an array of literals', ['=SUMPRODUCT(SUMIF(A2:A4,{"Apple","Plum"},B2:B4))'], []),
  fruit('a result that is compared later', ['=IF(B2>0,"Plum","Apple")', '=SUMIF(A2:A4,A5,B2:B4)'], []),
  fruit('a name that holds a text', ['=SUMIF(Kinds,Chosen,B2:B4)'], [], {
    names: { Chosen: '"Plum"', Kinds: 'Data!$A$2:$A$4' },
  }),
  fruit('broken names that nothing uses', ['=SUM(B2:B4)'], [], { names: { Gone: '#REF!#REF!', Odd: 'Gone +' } }),
  fruit('a test for blanks', ['=IF(LEN(TRIM(A2))=0,1,2)+IF(A3="",10,20)'], []),
  fruit('a join that is only shown', ['="Best: "&A2'], []),
  fruit('a sorted lookup of numbers', ['=VLOOKUP(25,B1:C4,1)', '=MATCH(B3,B1:B4)'], []),
  fruit('a search for a whole cell', ['=SUMPRODUCT(ISNUMBER(SEARCH("plum",A2:A4))*B2:B4)'], []),
  fruit('a run of sheets', ['=SUM(Spring:Autumn!A1)'], [], {
    sheets: { Spring: { rows: [[4]] }, Autumn: { rows: [[50]] } },
  }),
  fruit('a sorted lookup', ['=VLOOKUP("Orange",A2:B4,2)'], KEYS),
  fruit('an ordered comparison', ['=IF(A2<A3,1,2)'], ['Apple', 'Green pear']),
  fruit('an ordered criterion', ['=SUMIF(A2:A4,">=G",B2:B4)'], KEYS),
  fruit('an ordered criterion in a cell', ['>=G', '=SUMIF(A2:A4,A5,B2:B4)'], [...KEYS, '>=G']),
  fruit('a wildcard', ['=SUMIF(A2:A4,"Green*",B2:B4)'], ['Green pear']),
  fruit('a wildcard that only a translation would match', ['=SUMIF(A2:A4,"*sam*",B2:B4)'], []),
  fruit('wildcards around a cell', ['pear', '=SUMIF(A2:A4,"*"&A5&"*",B2:B4)'], [...KEYS, 'pear']),
  fruit('a search for part of a cell', ['=SEARCH("hard",C3)'], ['Rather hard']),
  fruit('text functions', ['=LEN(A2)+CODE(RIGHT(C4,1))'], ['Apple', 'Very soft']),
  fruit('a comparison that heeds case', ['apple', '=IF(EXACT(A2,A5),1,2)'], ['Apple', 'apple']),
  fruit(
    'the length of what a lookup gives',
    ['=VLOOKUP("Plum",A2:C4,3,0)', '=LEN(A5)'],
    ['Quite sweet', 'Rather hard', 'Very soft'],
  ),
  fruit('the length of a literal that a cell has too', ['=IF(B2,"Plum")', '=LEN(A5)'], ['Plum']),
  fruit('a key that is joined', ['Green', '=VLOOKUP(A5&" pear",A2:B4,2,0)'], [...KEYS, 'Green']),
  fruit('a text that is read as a date', ['March 2020', '=IFERROR(YEAR(A5),0)'], ['March 2020']),
  fruit('an address that is built from a text', ['Data', '=INDIRECT(A5&"!B3")'], ['Data']),
  fruit(
    'a range that is computed',
    ['=SUMPRODUCT(LEN(OFFSET(A1,1,2,3,1)))'],
    ['Remark', 'Quite sweet', 'Rather hard', 'Very soft'],
  ),
  fruit('a function that is not known', ['Fruit', 'Price', '=DSUM(A1:B4,"Price",A5:A6)'], ['Fruit', 'Price', ...KEYS]),
  fruit('a variable', ['=_xlfn.LET(_xlpm.kind,A2,_xlpm.other,A4,LEN(_xlpm.kind)+(_xlpm.other="Plum"))'], ['Apple']),
  fruit(
    'a shared formula',
    [{ xml: '><f t="shared" ref="A5:C5" si="0">LEN(A1)</f>' }, ...Array(2).fill({ xml: '><f t="shared" si="0"/>' })],
    ['Fruit', 'Price', 'Remark'],
  ),
  fruit('a format for equal cells', [], [], { rules: conditional('type="cellIs" operator="equal"', '"Plum"') }),
  fruit('a format for a first letter', [], KEYS, { rules: conditional('type="expression"', 'LEFT($A2)="P"') }),
  fruit('a list of cells', ['Plum'], [], { rules: validation('type="list" sqref="A5"', '$A$2:$A$4') }),
  {
    title: 'a pivot table that is read by its labels',
    book: pivoted('=GETPIVOTDATA("Price",A1,"Fruit","Plum")'),
    left: [],
  },
  {
    title: 'a pivot table that is read by position',
    book: pivoted('=B2+0'),
    left: ['Fruit', 'Sum of prices', ...KEYS, 'Grand total'],
  },
];
