// Reads a workbook without the product's code.
import { SaxesParser } from 'saxes';
import { unzip } from '../../support/zip.js';

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

function parse(xml: Buffer) {
  const open: Element[] = [{ name: '', attributes: {}, children: [], text: '' }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = {
      name: name.replace(/.*:/, ''),
      attributes: attributes as Record<string, string>,
      children: [],
      text: '',
    };
    open.at(-1)!.children.push(element);
    open.push(element);
  });
  parser.on('text', (text) => void (open.at(-1)!.text += text));
  parser.on('closetag', () => void open.pop());
  parser.write(String(xml)).close();
  return open[0];
}

function find(element: Element, name: string): Element[] {
  return element.children.flatMap((child) => (child.name === name ? [child] : find(child, name)));
}

/** The runs of a string, each with its formatting. */
function runsOf({ children }: Element, font?: Element) {
  const runs = children.filter(({ name }) => name === 'r' || name === 't');
  return runs.map((run) => ({
    text: run.name === 't' ? run.text : find(run, 't')[0].text,
    look: ((find(run, 'rPr')[0] ?? font)?.children ?? [])
      .filter(({ name }) => !['family', 'charset', 'scheme'].includes(name))
      .map(({ name, attributes }) => name.replace('rFont', 'name') + JSON.stringify(attributes))
      .sort()
      .join(),
  }));
}

export function seenInWorkbook(file: Buffer) {
  const entries = [...unzip(file)].filter(([name]) => name.endsWith('.xml'));
  const parts = new Map(entries.map(([name, xml]) => [name, parse(xml)]));
  const all = (name: string) => [...parts.values()].flatMap((part) => find(part, name));
  const values = (element: string, ...names: string[]) =>
    all(element).flatMap(({ attributes }) => names.flatMap((name) => attributes[name] ?? []));
  const strings = all('si');
  const [fonts, styles] = ['fonts', 'cellXfs'].map((name) => all(name)[0]?.children ?? []);

  const cells = new Map<string, { type: string; text: string; formula?: string; runs: ReturnType<typeof runsOf> }>();
  for (const [name, part] of parts) {
    const sheet = /worksheets\/sheet(\d+)/.exec(name)?.[1];
    for (const cell of sheet ? find(part, 'c') : []) {
      const [type, value] = [cell.attributes.t ?? 'n', find(cell, 'v')[0]?.text ?? ''];
      const string = type === 's' ? strings[Number(value)] : find(cell, 'is')[0];
      const style = styles[Number(cell.attributes.s ?? 0)];
      const runs = string ? runsOf(string, fonts[Number(style?.attributes.fontId)]) : [];
      const text = string ? runs.map((run) => run.text).join('') : value;
      cells.set(`${sheet}!${cell.attributes.r}`, { type, text, runs, formula: find(cell, 'f')[0]?.text });
    }
  }
  const texts = [...cells.values()]
    .filter(({ type, formula }) => /^(?:s|str|inlineStr)$/.test(type) && formula === undefined)
    .map(({ text }) => text);
  const margins = all('headerFooter').flatMap(({ children }) => children);
  const others = [
    ...values('sheet', 'name'),
    ...values('tableColumn', 'name', 'totalsRowLabel'),
    ...values('dataValidation', 'prompt', 'promptTitle', 'error', 'errorTitle'),
    ...values('hyperlink', 'tooltip'),
    ...values('cNvPr', 'descr'),
    ...values('cacheField', 'name'),
    ...values('dataField', 'name'),
    ...values('s', 'v'),
    ...all('comment').map((comment) =>
      runsOf(find(comment, 'text')[0])
        .map(({ text }) => text)
        .join(''),
    ),
    ...all('threadedComment').map((comment) => find(comment, 'text')[0].text),
    ...all('p').map((paragraph) =>
      find(paragraph, 't')
        .map(({ text }) => text)
        .join(''),
    ),
    ...all('tx')
      .flatMap((name) => name.children.filter((child) => child.name === 'v'))
      .map(({ text }) => text),
    ...all('strCache')
      .flatMap((cache) => find(cache, 'v'))
      .map(({ text }) => text),
    ...all('coreProperties')
      .flatMap((properties) => find(properties, 'title'))
      .map(({ text }) => text),
    ...margins.map(({ text }) => text.replace(/&"[^"]*"/g, '')),
  ];
  return { cells, texts, others, all, values };
}
