import { downloadZip } from 'client-zip';
import { originsNameOf } from '../../locale-files/paths.js';

export interface LocaleFile {
  file: File;
  /** Says which of its texts are a machine's. */
  origins?: File;
}

/** The locale files among those that were chosen, each with its origins file if that was chosen too. */
export function pairWithOrigins(files: readonly File[]): LocaleFile[] {
  return files
    .filter(({ name }) => !name.endsWith('.origins'))
    .map((file) => ({ file, origins: files.find(({ name }) => name === originsNameOf(file.name)) }));
}

/** In an archive, because a browser takes the leading dot off the name of a download. */
export function zipWithOrigins(file: File, origins: string): Promise<Blob> {
  return downloadZip([file, new File([origins], originsNameOf(file.name))]).blob();
}
