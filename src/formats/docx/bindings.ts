import type { DocumentOptions, DocumentWarning } from '../document.js';
import { wordSet } from '../kit/tags.js';
import type { OfficePackage } from '../ooxml/package.js';
import type { PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import type { Part } from '../zip/join-parts.js';

/** The ids under which Word binds to the file's own properties. */
const CORE_STORE = '{6C3C8BC8-F283-45AE-878A-BAB7291924A1}';
const EXTENDED_STORE = '{6668398D-A668-4E3E-A5EB-62B293D839F1}';
const LISTS = wordSet('dropDownList comboBox');
/** What these controls store is a value, not the text that they show. */
const STORE_VALUES = wordSet('dropDownList comboBox date checkbox picture repeatingSection');
/** Word writes a plain path of numbered steps. */
const STEP = /^(@?)(?:[\w.-]+:)?([^\s/:[\]()*]+)(?:\[(\d+)\])?$/;

function propertiesOf(control: XmlElement): readonly XmlElement[] {
  return control.child('w:sdtPr')?.children ?? [];
}

/** Word fills such a control from elsewhere, so its text is translated alone, and comes out as it does there. */
export function isFilledIn(control: XmlElement): boolean {
  return propertiesOf(control).some(({ localName }) => localName === 'dataBinding' || LISTS.has(localName));
}

/** The data that content controls show. Word puts it back into them on opening, so it has to be translated too. */
export class Bindings {
  readonly warnings: DocumentWarning[] = [];
  private readonly pathsByStore = new Map<string, Set<string>>();

  add(control: XmlElement): void {
    const properties = propertiesOf(control);
    const binding = properties.find(({ localName }) => localName === 'dataBinding');
    if (!binding || properties.some(({ localName }) => STORE_VALUES.has(localName))) return;
    const store = binding.attribute('w:storeItemID')?.toUpperCase() ?? '';
    if (!this.pathsByStore.has(store)) this.pathsByStore.set(store, new Set());
    this.pathsByStore.get(store)!.add(binding.attribute('w:xpath') ?? '');
  }

  /** Tells whether a control shows the core property of a local name. */
  coreProperties(): (localName: string) => boolean {
    const paths = [...(this.pathsByStore.get(CORE_STORE) ?? [])];
    const shown = new Set(paths.map((path) => STEP.exec(path.split('/').at(-1)!)?.[2]));
    return (localName) => shown.has(localName);
  }

  async readStores(file: OfficePackage, options: DocumentOptions): Promise<Part[]> {
    if (this.pathsByStore.size === 0) return [];
    const stores = new Map<string, string | undefined>();
    for (const { type, target } of await file.relationships('')) {
      if (/^extended-?properties$/i.test(type)) stores.set(target, EXTENDED_STORE);
    }
    for (const { type, target } of await file.relationships(file.main)) {
      if (type !== 'customXml' || stores.has(target)) continue;
      const about = (await file.relationships(target)).find((related) => related.type === 'customXmlProps');
      stores.set(target, about && (await file.parse(about.target)).attribute('ds:itemID')?.toUpperCase());
    }
    const parts: Part[] = [];
    for (const [name, store] of stores) {
      // Word looks in every store for a binding that names none.
      const paths = [...(this.pathsByStore.get(store ?? '') ?? []), ...(this.pathsByStore.get('') ?? [])];
      if (paths.length === 0) continue;
      parts.push(await file.readPart(name, options, (reading, root) => this.readStore(reading, root, paths, name)));
    }
    return parts;
  }

  private readStore(reading: PartReading, root: XmlElement, paths: readonly string[], section: string): void {
    const finder = new Finder(root);
    const done = new Set<string>();
    let isComplete = true;
    for (const path of paths) {
      const [first, ...steps] = path.split('/').map((step) => STEP.exec(step));
      if (first !== null || steps.includes(null)) {
        isComplete = false;
        continue;
      }
      const attribute = steps.at(-1)?.[1] ? path.slice(path.lastIndexOf('@') + 1).replace(/\[.*/, '') : undefined;
      const element = finder.find((attribute ? steps.slice(0, -1) : steps) as RegExpExecArray[]);
      if (!element || done.has(`${element.start} ${attribute}`)) continue;
      done.add(`${element.start} ${attribute}`);
      if (attribute) reading.addAttribute(element, attribute);
      // A rich text control stores a whole package, as escaped XML.
      else if (/^\s*<(?:\?xml|pkg:)/.test(element.text)) isComplete = false;
      else if (element.children.length === 0) reading.addText(element);
    }
    if (isComplete) return;
    const message =
      'A content control is bound to data here that cannot be translated, and Word may put the source text back into it. Remove the binding, and translate the file again.';
    this.warnings.push({ code: 'content_not_translated', message, section });
  }
}

/** Follows paths by local names. Children are indexed, since a table may bind each of thousands of rows. */
class Finder {
  private readonly indexes = new Map<XmlElement | undefined, Map<string, XmlElement[]>>();

  constructor(private readonly root: XmlElement) {}

  find(steps: readonly RegExpExecArray[]): XmlElement | undefined {
    let element: XmlElement | undefined;
    for (const [, , name, position = '1'] of steps) {
      element = this.childrenOf(element).get(name!)?.[Number(position) - 1];
      if (!element) return undefined;
    }
    return element;
  }

  private childrenOf(parent: XmlElement | undefined): Map<string, XmlElement[]> {
    let index = this.indexes.get(parent);
    if (index) return index;
    this.indexes.set(parent, (index = new Map<string, XmlElement[]>()));
    for (const child of parent?.children ?? [this.root]) {
      if (!index.get(child.localName)?.push(child)) index.set(child.localName, [child]);
    }
    return index;
  }
}
