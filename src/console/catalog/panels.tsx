import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface PanelsProps {
  /** By title. Each is given the function that closes it. */
  panels: Record<string, (close: () => void) => VNode>;
  /** The page's heading. */
  children: ComponentChildren;
}

/** A page's heading with a button for each form that opens beneath it. A form that is only put away keeps its text. */
export function Panels({ panels, children }: PanelsProps): VNode {
  const [shown, setShown] = useState<string>();
  const [begun, setBegun] = useState<string[]>([]);
  const opener = useRef<HTMLElement>(null);
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const first = panel.current?.querySelector<HTMLElement>('input:not([hidden]), textarea, select, button');
    (shown === undefined ? opener.current : first)?.focus();
  }, [shown]);

  function toggle(title: string, button: HTMLElement): void {
    opener.current = button;
    setShown(title === shown ? undefined : title);
    if (!begun.includes(title)) setBegun([...begun, title]);
  }

  function close(title: string): void {
    setShown((present) => (present === title ? undefined : present));
    setBegun((titles) => titles.filter((other) => other !== title));
  }

  return (
    <>
      <div class="row">
        <h1 class="grow">{children}</h1>
        <div class="row">
          {Object.keys(panels).map((title) => (
            <button
              type="button"
              aria-expanded={title === shown}
              onClick={(event) => toggle(title, event.currentTarget)}
            >
              {title}
            </button>
          ))}
        </div>
      </div>
      {begun.map((title) => (
        <section
          key={title}
          class="card stack"
          aria-label={title}
          hidden={title !== shown}
          ref={(section) => void (section && title === shown && (panel.current = section))}
        >
          <h2>{title}</h2>
          {panels[title]?.(() => close(title))}
        </section>
      ))}
    </>
  );
}
