import { Folder, uniqueName } from "@paddock/sys";
import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../../test/fixtures/world.ts";
import { PackWriter, packedVersion } from "./pack.ts";
import { bytesVersion, CHUNK, wholeBytes } from "./version.ts";

const contents = fc
  .tuple(fc.constantFrom(0, 1, 5000, CHUNK / 4, CHUNK / 4 + 1, CHUNK, CHUNK + 1), fc.constantFrom("\0", "abc"))
  .map(([size, fill]) => Buffer.alloc(size, fill));

test("whatever goes into a pack comes out the same", ({ world }) => {
  Folder.with(world.path, (packs) =>
    fc.assert(
      fc.property(fc.array(contents, { maxLength: 5 }), (files) => {
        const writer = new PackWriter(packs, uniqueName());
        const places = files.map((bytes) => writer.add(bytesVersion(0o100644, bytes)));
        writer.close();
        expect(places.every((place, at) => wholeBytes(packedVersion(packs, place)).equals(files[at]))).toBe(true);
      }),
      { numRuns: 30 },
    ),
  );
});
