/**
 * A reader sees the old file or the new one, never a part, also after a crash. The file keeps its permissions,
 * unless `ownMode` is given.
 * Node's modules are asked for here, not imported, so that a browser's bundler never meets them.
 */
export async function writeAtomically(
  path: string,
  content: AsyncIterable<Uint8Array> | Uint8Array | string,
  ownMode?: number,
): Promise<void> {
  const { chmod, mkdir, rename, rm, stat, writeFile } = process.getBuiltinModule('node:fs/promises');
  const folder = process.getBuiltinModule('node:path').dirname(path);
  const draft = `${folder}/.transplice-${process.pid}-${crypto.randomUUID()}`;
  await mkdir(folder, { recursive: true });
  const mode = ownMode ?? (await stat(path).catch(() => undefined))?.mode;
  try {
    await writeFile(draft, content, { flush: true, mode });
    // The umask narrows the mode of a new file.
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
