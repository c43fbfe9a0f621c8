import { useEffect, useState } from 'preact/hooks';

export const SECTIONS = { translate: 'Translate', jobs: 'Jobs', catalogs: 'Catalogs' };
export type Section = keyof typeof SECTIONS;

export interface Place {
  section: Section;
  /** A job's id or a catalog's name. */
  id?: string;
}

export function linkTo(section: Section, id?: string): string {
  return `#${new URLSearchParams({ [section]: id ?? '' }).toString().replace(/=$/, '')}`;
}

function currentPlace(): Place {
  const [[name, id] = []] = new URLSearchParams(location.hash.slice(1));
  return name && Object.hasOwn(SECTIONS, name)
    ? { section: name as Section, id: id || undefined }
    : { section: 'translate' };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const follow = (): void => setPlace(currentPlace());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}
