/** How many letters must be added, dropped or changed to turn one word into the other. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const [down, letter] of a.split("").entries()) {
    const above = row;
    row = [down + 1];
    for (let at = 0; at < b.length; at++) {
      const changed = (above[at] as number) + Number(letter !== b[at]);
      row.push(Math.min(changed, (above[at + 1] as number) + 1, (row[at] as number) + 1));
    }
  }
  return row[b.length] as number;
}

const plain = (word: string) =>
  word
    .slice(0, 100)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** The known word that was most likely meant, if any is close. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = plain(word);
  const [best] = known.map((name) => ({ name, far: distance(typed, plain(name)) })).sort((a, b) => a.far - b.far);
  return best && best.far <= Math.max(2, typed.length / 3) ? best.name : undefined;
}
