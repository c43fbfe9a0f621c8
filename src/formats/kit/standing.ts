/** How something that is not sent, such as a tag or a placeholder, takes part in its sentence. */
export interface Standing {
  /** It is read as a word, so the engine must see it even at the sentence's edge. */
  word: boolean;
  /** It must keep its order among its kind. */
  ordered: boolean;
  /** It ends the segment, so no word can cross it. */
  divides?: boolean;
}

/** A value, such as `{name}`. */
export const WORD: Standing = { word: true, ordered: false };
/** A value that is known by its position, such as `%s`. */
export const ORDERED_WORD: Standing = { word: true, ordered: true };
/** Something that a reader passes over, such as an icon. */
export const ASIDE: Standing = { word: false, ordered: false };
/** Something unseen whose order matters, such as a colour code or a tag with no partner. */
export const CONTROL: Standing = { word: false, ordered: true };
/** The words on its two sides may never be shown together, as with `{{else}}`. */
export const BRANCH: Standing = { word: false, ordered: true, divides: true };

/** Where text stands in an ICU message: in a plural's branch, where `#` is syntax, in another branch, or outside. */
export type MessagePart = 'plural' | 'select' | 'outside';

/** A stretch of text that is not sent, and comes back as it was. */
export interface Placeholder {
  start: number;
  end: number;
  standing: Standing;
  /** Set for one tag of a pair that is written in text, such as a shortcode. */
  pair?: { name: string; closes: boolean; isLabel: boolean };
  /** Set for the syntax of an ICU message: where the text after it stands. */
  leadsTo?: MessagePart;
}
