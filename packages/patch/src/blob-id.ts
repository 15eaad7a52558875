import { newHash, type Version } from "@paddock/tree";

/** The hash by which a repository names its objects. */
export type ObjectFormat = "sha1" | "sha256";

/** The name that git gives these bytes. An absent version has all zeros. */
export function blobId(version: Pick<Version, "size" | "chunks"> | undefined, format: ObjectFormat = "sha1"): string {
  if (!version) return "0".repeat(format === "sha1" ? 40 : 64);
  const hash = newHash(format).update(`blob ${version.size}\0`);
  for (const chunk of version.chunks()) hash.update(chunk);
  return hash.digest("hex");
}
