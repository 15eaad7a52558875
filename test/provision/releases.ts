// Stand-ins for downloads that no package registry has, in the layout of the real ones.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { MIRROR, packed, script, sha256 } from "./mirror.ts";

export const MIRRORS = {
  NODEJS_ORG_MIRROR: `${MIRROR}/node`,
  PIP_INDEX_URL: `${MIRROR}/pypi`,
  PIP_TRUSTED_HOST: "mirror.test",
  RUSTUP_UPDATE_ROOT: `${MIRROR}/rustup`,
  RUSTUP_DIST_SERVER: `${MIRROR}/rust`,
  PYTHON_BUILD_MIRROR_URL: `${MIRROR}/python`,
  UV_PYTHON_INSTALL_MIRROR: `${MIRROR}/uv`,
  VMCTL_GITHUB_MIRROR: `${MIRROR}/github`,
};

export const REAL_NODE = process.versions.node;

/**
 * The Node and npm that run the tests, as the release with long-term support. Beside it are releases that only say
 * their version, of which 98.0.0 does not match its sum.
 */
export function publishNode(mirror): void {
  const npm = dirname(
    dirname(fs.realpathSync(execFileSync("sh", ["-c", "command -v npm"], { encoding: "utf8" }).trim())),
  );
  const versions = ["99.1.0", "98.0.0", REAL_NODE, "8.10.0", "8.9.0"];
  for (const version of versions) {
    const name = `node-v${version}-linux-${process.arch}`;
    const real = `cp ${process.execPath} ${name}/bin/node; mkdir -p ${name}/lib/node_modules; cp -r ${npm} ${name}/lib/node_modules`;
    const archive =
      version === REAL_NODE
        ? gzipSync(
            packed(
              { [join(name, "bin/npm")]: { link: "../lib/node_modules/npm/bin/npm-cli.js" } },
              `${real}; tar -c *`,
            ),
            { level: 0 },
          )
        : packed({ [`${name}/bin/node`]: script(`echo v${version}`), [`${name}/bin/npm`]: script("echo 1.0.0") });
    mirror.put(`node/v${version}/${name}.tar.gz`, archive);
    mirror.put(`node/v${version}/SHASUMS256.txt`, `${sha256(version === "98.0.0" ? "" : archive)}  ${name}.tar.gz\n`);
  }
  const row = (version) =>
    `v${version}\t2026-01-01\tlinux-x64\t1\t1\t1\t1\t1\t1\t${version === REAL_NODE ? "Iron" : "-"}\t-\n`;
  const head = "version\tdate\tfiles\tnpm\tv8\tuv\tzlib\topenssl\tmodules\tlts\tsecurity\n";
  mirror.put("node/index.tab", head + versions.map(row).join(""));
}

export function publishNvm(mirror): void {
  for (const version of ["0.9.0", "0.40.1"])
    mirror.commit("nvm-sh/nvm", { "nvm.sh": `nvm() { echo ${version}; }\n` }, `v${version}`);
}

export const OWN_REGISTRY = { npm_config_registry: `${MIRROR}/npm` };

/** Makes `version` the only release of a package in `OWN_REGISTRY`. Its program is `code`, for Node. */
export function publishPackage(mirror, name: string, program: string, version: string, code: string): void {
  const manifest = { name, version, bin: { [program]: "main.js" } };
  const archive = packed({
    "package/package.json": JSON.stringify(manifest),
    "package/main.js": `#!/usr/bin/env node\n${code}\n`,
  });
  const path = `archives/${program}-${version}.tgz`;
  const dist = {
    tarball: `${MIRROR}/npm/${path}`,
    integrity: `sha512-${createHash("sha512").update(archive).digest("base64")}`,
  };
  mirror.put(`npm/${path}`, archive);
  mirror.put(
    `npm/${name}`,
    JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: { ...manifest, dist } } }),
  );
}

/** Wheels of a package whose one program is `code(version)`, for Python. */
export function publishWheels(mirror, name: string, versions: string[], code: (version: string) => string): void {
  const links = versions.map((version) => {
    const [info, file] = [`${name}-${version}.dist-info`, `${name}-${version}-py3-none-any.whl`];
    const files = {
      [`${name}-${version}.data/scripts/${name}`]: `#!python\n${code(version)}\n`,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
      [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      [`${info}/RECORD`]: "",
    };
    const wheel = packed(files, "python3 -m zipfile -c .whl *; cat .whl");
    mirror.put(`pypi/${name}/${file}`, wheel);
    return `<a href="${file}#sha256=${sha256(wheel)}">${file}</a>`;
  });
  mirror.put(`pypi/${name}/index.html`, `<!DOCTYPE html>${links.join("\n")}`);
}
