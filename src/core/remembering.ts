const MAX_ENTRIES = 2000;
const MAX_TAG_LENGTH = 64;

/** For functions of a language tag: each is a call into ICU, and every job and request asks about the same few tags. */
export function remembering<Value>(compute: (tag: string) => Value): (tag: string) => Value {
  const known = new Map<string, Value>();
  return (tag) => {
    if (known.has(tag)) return known.get(tag) as Value;
    const value = compute(tag);
    if (known.size >= MAX_ENTRIES) known.clear();
    if (tag.length <= MAX_TAG_LENGTH) known.set(tag, value);
    return value;
  };
}
