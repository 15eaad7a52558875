/** Landlock did not do what was asked, and nothing was restricted. */
export class LandlockError extends Error {
  override name = "LandlockError";

  constructor(
    /** "UNSUPPORTED", or the name of the kernel's error. */
    readonly code: string,
    message: string,
    /** With "UNSUPPORTED": the rights and options that the running kernel lacks. */
    readonly missing: string[] = [],
  ) {
    super(message);
  }
}
