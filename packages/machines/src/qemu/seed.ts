const SECTOR = 2048;
const [DESCRIPTOR, TERMINATOR, LITTLE_PATHS, BIG_PATHS, ROOT, FIRST_FILE] = [16, 17, 18, 19, 20, 21];

/** ISO 9660 holds each number in both byte orders. */
function bothWays(value: number, size: 2 | 4): number[] {
  const little = Array.from({ length: size }, (_, at) => (value >>> (8 * at)) & 255);
  return [...little, ...little.toReversed()];
}

function record(name: string, sector: number, size: number, isFolder: boolean): number[] {
  const padded = [...Buffer.from(name), ...(name.length % 2 ? [] : [0])];
  const date = [100, 1, 1, 0, 0, 0, 0];
  const place = [...bothWays(sector, 4), ...bothWays(size, 4)];
  return [33 + padded.length, 0, ...place, ...date, isFolder ? 2 : 0, 0, 0, ...bothWays(1, 2), name.length, ...padded];
}

/** A disc with the label that cloud-init looks for. Linux shows its names in lower case, and without the version. */
export function seedDisc(files: Record<string, string>): Buffer {
  let end = FIRST_FILE;
  const placed = Object.entries(files)
    .sort()
    .map(([name, text]) => {
      const file = { name, bytes: Buffer.from(text), sector: end };
      end += Math.ceil(file.bytes.length / SECTOR);
      return file;
    });
  // Those who probe for a label read ahead, and give up on a disc that ends too soon.
  const sectors = end + 150;
  const disc = Buffer.alloc(sectors * SECTOR);
  const put = (sector: number, at: number, bytes: ArrayLike<number>): void => disc.set(bytes, sector * SECTOR + at);
  const [self, parent] = [record("\0", ROOT, SECTOR, true), record("\x01", ROOT, SECTOR, true)];

  put(DESCRIPTOR, 0, Buffer.from(`\x01CD001\x01\0${"".padEnd(32)}${"cidata".padEnd(32)}`));
  put(DESCRIPTOR, 80, bothWays(sectors, 4));
  put(DESCRIPTOR, 120, [
    ...bothWays(1, 2),
    ...bothWays(1, 2),
    ...bothWays(SECTOR, 2),
    ...bothWays(10, 4),
    LITTLE_PATHS,
  ]);
  put(DESCRIPTOR, 151, [BIG_PATHS]);
  put(DESCRIPTOR, 156, self);
  put(DESCRIPTOR, 881, [1]);
  put(TERMINATOR, 0, Buffer.from("\xffCD001\x01", "latin1"));
  put(LITTLE_PATHS, 0, [1, 0, ROOT, 0, 0, 0, 1, 0]);
  put(BIG_PATHS, 0, [1, 0, 0, 0, 0, ROOT, 0, 1]);
  const records = placed.flatMap(({ name, bytes, sector }) =>
    record(`${name.toUpperCase()}.;1`, sector, bytes.length, false),
  );
  put(ROOT, 0, [...self, ...parent, ...records]);
  for (const { bytes, sector } of placed) put(sector, 0, bytes);
  return disc;
}
