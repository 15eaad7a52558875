/** A pipe takes a write of this many bytes whole or not at all. */
const PIPE_BUF = 4096;
const NAME_LINE = /^\n(---|\+\+\+) ("?[ab]\/|\/dev\/null)/;

/** Where in `text` to end a write. */
function cutIn(text: string): number {
  const lastLine = () => Math.max(...["\n ", "\n+", "\n-"].map((start) => text.lastIndexOf(start)));
  let line = lastLine();
  // The names of a file look like lines of a hunk, and a sign near the end may be either.
  while (line > 0 && (line > PIPE_BUF - 16 || NAME_LINE.test(text.slice(line, line + 16)))) {
    text = text.slice(0, line);
    line = lastLine();
  }
  if (line >= 0) return line + 2;
  const file = text.lastIndexOf("\ndiff --git ");
  if (file > 0) return file + 1;
  const hunk = text.search(/.\n[@\\]/s);
  return hunk >= 0 ? hunk + 1 : Math.max(text.lastIndexOf("\n"), 0) || text.length;
}

/**
 * Git applies a patch that ends after any hunk, or even after the header of a new file. So that a kill leaves it no
 * part of a file, each of these writes ends inside a line of a hunk, which git refuses, or else between two files.
 */
export function* inSafeWrites(patch: Iterable<Buffer>): Generator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for (const chunk of patch) {
    for (rest = Buffer.concat([rest, chunk]); rest.length > PIPE_BUF; ) {
      const cut = cutIn(rest.toString("latin1", 0, PIPE_BUF));
      yield rest.subarray(0, cut);
      rest = rest.subarray(cut);
    }
  }
  yield rest;
}
