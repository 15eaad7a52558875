/** What is drawn at one go. */
const [PAGE_LINES, PAGE_LENGTH] = [600, 60_000];

/** Cuts hunks into pages that can each be drawn without holding up the browser. */
export function pagesOf(text: string): string[] {
  const pages: string[][] = [];
  let [page, length, old, fresh] = [[] as string[], Infinity, 0, 0];
  for (const line of text.split("\n")) {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (start) [old, fresh] = [Number(start[1]), Number(start[2])];
    if (line === "" || line.startsWith("\\")) continue;
    if (page.length >= PAGE_LINES || length >= PAGE_LENGTH) {
      [page, length] = [start ? [] : [`@@ -${old} +${fresh} @@`], 0];
      pages.push(page);
    }
    page.push(line.length > PAGE_LENGTH ? `${line.slice(0, PAGE_LENGTH)} … cut short here; fsdiff shows all` : line);
    length += line.length;
    if (/^[ -]/.test(line)) old++;
    if (/^[ +]/.test(line)) fresh++;
  }
  return pages.map((lines) => lines.join("\n"));
}
