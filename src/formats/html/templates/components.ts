import { GatewayError } from '../../../core/errors.js';

const PROGRAM =
  /^\s*(?:\/\/.*\s+|\/\*[^]{0,2000}?\*\/\s*){0,30}(?:import (?:[\w$*{},\s]{1,500} from )?['"][\w@./-]+['"]|export (?:default|function|const) |['"]use client['"]|function [A-Z]\w*\(|const \w+(?:: [^=\n]{1,100})? = (?:\(|\w+ =>))/;

/** In a JSX module, nothing but a JavaScript parser can tell the text of elements from the code around them. */
export function refuseProgram(source: string): void {
  if (!PROGRAM.test(source.slice(0, 4096))) return;
  throw new GatewayError(
    'unsupported_format',
    'This is a JavaScript module, not HTML. Send the markup that it returns, or keep its texts in a phrase catalog.',
  );
}

const COMPONENT_START = /^\s*(?:<!--[^]{0,2000}?-->\s*){0,9}<(?:template|script)[\s>]/;
const SIGN_OF_VUE =
  /<script [^<>]{0,100}\bsetup\b|\bexport default\b|<style [^<>]{0,100}\bscoped\b|\s(?:v-[a-z-]{2,20}|@click)=/;
const VUE_TEMPLATE = /<template\s+(?:v-(?:if|else|for|slot)|#\w)/;

/** Vue shows what a `template` holds, unlike a browser. Gives a copy of the same length in which each is a block. */
export function openVueTemplates(source: string): string {
  if (!source.includes('<template')) return source;
  const isVue = VUE_TEMPLATE.test(source) || (COMPONENT_START.test(source.slice(0, 4096)) && SIGN_OF_VUE.test(source));
  return isVue ? source.replace(/(<\/?)template(?=[\s>])/g, '$1section ') : source;
}
