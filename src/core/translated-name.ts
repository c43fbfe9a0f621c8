/** A translated gettext template is no longer one. */
export function withTranslatedExtension(name: string): string {
  return name.replace(/\.pot$/i, '.po');
}
