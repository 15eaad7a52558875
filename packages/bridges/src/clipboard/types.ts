export const TEXT = "text/plain";
const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff"];

/** X11's and Wayland's names for plain text. */
export const TEXT_NAMES = [TEXT, "text/plain;charset=utf-8", "UTF8_STRING", "STRING", "TEXT"];

/** TEXT, an image's media type, or undefined for a type that does not cross the bridge. */
export function carriedType(name: string): string | undefined {
  const type = name.trim().toLowerCase();
  return TEXT_NAMES.some((text) => text.toLowerCase() === type) ? TEXT : IMAGES.find((image) => image === type);
}
