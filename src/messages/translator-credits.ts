const GNOME = /^translator[-_]credits$/;
const KDE_CONTEXT = /^(?:NAME|EMAIL) OF TRANSLATORS$/;
/** From before gettext had contexts. */
const OLD_KDE = /^_: (?:NAME|EMAIL) OF TRANSLATORS\n/;

/** Whether a text only holds the place of its translators' names. Programs show no credits while it is unchanged. */
export function isTranslatorCredits(text = '', context = ''): boolean {
  return GNOME.test(text) || KDE_CONTEXT.test(context) || OLD_KDE.test(text);
}
