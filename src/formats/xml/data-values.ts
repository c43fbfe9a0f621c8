const DATA_VALUE = new RegExp(
  `^(?:${[
    'true|false|null',
    String.raw`\d{4}-\d\d-\d\dT[\d:.+-]+Z?`,
    // A UUID, a hash or a colour.
    String.raw`(?=[a-fA-F-]*\d)[\da-fA-F-]{32,}|#[\da-fA-F]{3,8}`,
    String.raw`-?[\d.]+(?:dp|dip|sp|px|pt|r?em)`,
    // A path, which "and/or" is not.
    String.raw`\.{0,2}/[\w.-]+/[\w./-]*|[\w.-]+[/\\][\w./\\-]*\.[a-z]{2,5}`,
  ].join('|')})$`,
);

/** Whether all that an element holds is a value for a program, which a translation could only break. */
export function isDataValue(text: string): boolean {
  return text.length <= 200 && DATA_VALUE.test(text.trim());
}
