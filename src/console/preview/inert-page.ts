import DOMPurify from 'dompurify';
import { writtenIn } from '../ui/wording.js';

const DEFAULT_STYLE =
  ':where(body){margin:16px;font:15px/1.5 system-ui,sans-serif}:where(a){color:LinkText;text-decoration:underline}';

/**
 * A page for a sandboxed frame. The sandbox stops scripts and the console's security policy stops loads, but neither
 * stops a browser from connecting early for a hint, a frame or a link under the pointer. So those are taken out.
 */
export function inertPage(html: string, language: string | null): string {
  const root = DOMPurify.sanitize(html, {
    WHOLE_DOCUMENT: true,
    RETURN_DOM: true,
    FORBID_ATTR: ['href', 'xlink:href', 'action', 'srcset', 'poster', 'background'],
  }) as HTMLElement;
  for (const element of root.querySelectorAll('[src]:not([src^="data:" i])')) element.removeAttribute('src');
  for (const [name, value] of Object.entries(writtenIn(language))) {
    if (!root.hasAttribute(name)) root.setAttribute(name, value);
  }
  return `<style>${DEFAULT_STYLE}</style>${root.outerHTML}`;
}
