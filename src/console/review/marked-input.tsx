import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { escapeText, proseOf, tokenize, writeMark, type MarkedText } from '../../core/marks.js';
import { writtenIn } from '../ui/wording.js';
import { chipOf, markName, marksIn } from './marks.js';

/** Beside plain text on the clipboard, so that marks can be moved by cutting and pasting. */
const CLIPBOARD_TYPE = 'application/x-transplice-marked';

interface MarkedInputProps {
  value: MarkedText;
  /** Its marks are offered while `value` lacks them. */
  source: MarkedText;
  language: string;
  readOnly: boolean;
  errorId: string | undefined;
  onChange: (value: MarkedText) => void;
}

/** One line of text in which a mark can be moved, removed and put back, but not misspelt. It takes the focus. */
export function MarkedInput({ value, source, language, readOnly, errorId, onChange }: MarkedInputProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  // Where the caret was when the focus went to a button.
  const caret = useRef<Range>(undefined);
  const missing = marksIn(source).filter((mark) => !value.includes(writeMark(mark)));

  // The browser owns the content while it is edited, as replacing it would lose the caret and the undo history.
  useLayoutEffect(() => {
    if (caret.current && read(box.current!) === value) return;
    box.current!.replaceChildren(...nodesOf(value));
    caret.current = new Range();
    caret.current.selectNodeContents(box.current!);
    caret.current.collapse(false);
    focus();
  }, [value]);

  function focus(): void {
    const range = caret.current!;
    box.current!.focus();
    getSelection()!.removeAllRanges();
    getSelection()!.addRange(range);
  }

  function insert(text: MarkedText): void {
    if (readOnly) return;
    if (document.activeElement !== box.current) focus();
    const holder = document.createElement('div');
    holder.append(...nodesOf(text));
    // Deprecated, but no other way to edit can be undone with Ctrl+Z.
    document.execCommand('insertHTML', false, holder.innerHTML);
  }

  function copy(event: ClipboardEvent): void {
    event.preventDefault();
    const selected = read(getSelection()!.getRangeAt(0).cloneContents());
    if (selected === '') return;
    event.clipboardData!.setData('text/plain', proseOf(selected));
    event.clipboardData!.setData(CLIPBOARD_TYPE, selected);
    if (event.type === 'cut' && !readOnly) document.execCommand('delete');
  }

  function paste(event: ClipboardEvent): void {
    event.preventDefault();
    const data = event.clipboardData!;
    insert(data.getData(CLIPBOARD_TYPE) || escapeText(data.getData('text/plain').replace(/[\r\n]+/g, ' ')));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== ',' || !event.ctrlKey) return;
    event.preventDefault();
    if (missing[0]) insert(writeMark(missing[0]));
  }

  return (
    <>
      <div
        ref={box}
        class="marked-input"
        role="textbox"
        contentEditable
        translate={false}
        {...writtenIn(language)}
        aria-label="Translation"
        aria-readonly={readOnly}
        aria-invalid={errorId !== undefined}
        aria-describedby={errorId}
        onBeforeInput={(event) => {
          if (readOnly || /^format|Paragraph|LineBreak|Drop|Drag/.test(event.inputType)) event.preventDefault();
        }}
        onInput={() => onChange(read(box.current!))}
        onBlur={() => {
          const range = getSelection()!.rangeCount > 0 ? getSelection()!.getRangeAt(0) : undefined;
          if (range && box.current?.contains(range.commonAncestorContainer)) caret.current = range.cloneRange();
        }}
        onKeyDown={onKeyDown}
        onCopy={copy}
        onCut={copy}
        onPaste={paste}
      />
      {missing.length > 0 && (
        <div class="row missing-marks">
          <span class="muted">Put back where the caret is:</span>
          {missing.map((mark) => (
            <button
              key={writeMark(mark)}
              type="button"
              class="quiet"
              aria-label={`Insert ${markName(mark)}`}
              dir={writtenIn(language).dir}
              onClick={() => insert(writeMark(mark))}
            >
              <img {...chipOf(mark)} />
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function nodesOf(text: MarkedText): (string | Node)[] {
  return tokenize(text).map((token) => {
    if (typeof token === 'string') return token;
    const chip = document.createElement('img');
    for (const [name, value] of Object.entries(chipOf(token))) chip.setAttribute(name, value);
    return chip;
  });
}

function read(node: Node): MarkedText {
  if (node instanceof Text) return escapeText(node.data);
  if (node instanceof HTMLImageElement) return node.dataset.mark ?? '';
  return [...node.childNodes].map(read).join('');
}
