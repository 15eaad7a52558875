// The bundles get this in place of koffi's loader, which takes five times as long as the addon that it loads.
// It relies on the layout of koffi's packages, so package.json holds koffi to one minor version.
const { existsSync, realpathSync }: typeof import("node:fs") = require("node:fs");
const { dirname }: typeof import("node:path") = require("node:path");

function candidates(): string[] {
  const { platform, arch } = process;
  // In a sandbox's stage, the addon is all that there is of koffi.
  if (existsSync(`${__dirname}/koffi.node`)) return [`${__dirname}/koffi.node`];
  for (let folder = __dirname; ; folder = dirname(folder)) {
    const koffi = `${folder}/node_modules/koffi`;
    const own = existsSync(koffi) && realpathSync.native(koffi);
    const scopes = own ? [`${dirname(own)}/@koromix`, `${own}/node_modules/@koromix`] : [];
    const found = scopes.flatMap((scope) =>
      [platform, "musl"].map((system) => `${scope}/koffi-${platform}-${arch}/${system}_${arch}/koffi.node`),
    );
    if (own || folder === "/") return found.filter((path) => existsSync(path));
  }
}

function load(): unknown {
  let failure: unknown = new Error(`koffi is not installed for ${process.platform}-${process.arch}`);
  for (const path of candidates()) {
    try {
      // `require` would first look for a package.json and resolve each link on the way.
      const addon = { exports: {} };
      process.dlopen(addon, path);
      return Object.assign(addon.exports, { path });
    } catch (error) {
      failure = error; // It is built for another C library.
    }
  }
  throw failure;
}

module.exports = load();
