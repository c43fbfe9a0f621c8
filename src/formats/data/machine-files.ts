import type { DataNode } from './tree.js';

/** By keys that the root has together. file-names.ts has those that their name gives away. */
const KINDS: [keys: string, what: string][] = [
  ['openapi info', 'an OpenAPI description'],
  ['swagger info', 'an OpenAPI description'],
  ['asyncapi info', 'an AsyncAPI description'],
  ['$schema properties', 'a JSON Schema'],
  ['apiVersion kind', 'a Kubernetes manifest'],
  ['on jobs', 'a CI workflow'],
  ['version jobs workflows', 'a CI workflow'],
  ['runs inputs', 'a CI action'],
  ['AWSTemplateFormatVersion', 'a CloudFormation template'],
  ['compilerOptions', "a compiler's settings"],
  ['lockfileVersion', 'a lock file'],
  ['name version dependencies', "a package's manifest"],
  ['name version scripts', "a package's manifest"],
  ['devDependencies', "a package's manifest"],
  ['manifest_version', "an extension's manifest"],
  ['version sources mappings', 'a source map'],
  ['nbformat cells', 'a notebook'],
];

/** What a file is, if only programs read it. */
export function machineKindOf({ children = [] }: DataNode): string | undefined {
  const entries = new Map(children.map((child) => [child.key, child]));
  const services = entries.get('services')?.children ?? [];
  const has = ({ children: own = [] }: DataNode, key: string): boolean => own.some((child) => child.key === key);
  const runs = (service: DataNode): boolean =>
    typeof service.key === 'string' && (has(service, 'image') || has(service, 'build'));
  const isContent = (service: DataNode): boolean => ['title', 'name', 'description'].some((key) => has(service, key));
  if (services.length > 0 && services.every(runs) && !services.some(isContent)) return 'a Compose file';
  return KINDS.find(([keys]) => keys.split(' ').every((key) => entries.has(key) && !isLabel(entries.get(key)!)))?.[1];
}

/** A locale file may have any key: `"on": "On"`, `"jobs": "Jobs"`. */
function isLabel({ key, text }: DataNode): boolean {
  return key !== 'kind' && key !== 'name' && key !== 'mappings' && /^\p{Lu}/u.test(text);
}
