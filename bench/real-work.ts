// What confine adds to a real job on each tier: npm installs a web toolchain from its cache, and that builds RxJS.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./downloads.ts";
import { race } from "./race.ts";
import { scratch, sh } from "./shell.ts";
import { AS_USER, TIERS } from "./tiers.ts";

const MANIFEST = {
  private: true,
  dependencies: { "date-fns": "3.6.0", lodash: "4.17.21", rxjs: "7.8.1" },
  devDependencies: { eslint: "8.57.1", typescript: "5.4.5", webpack: "5.94.0", "webpack-cli": "5.1.4" },
  scripts: {
    compile: "tsc --target es2020 --moduleResolution node --skipLibCheck --declaration --outDir out src/index.ts",
    build: "npm run compile && webpack --mode production --output-library-type commonjs2 ./out/index.js",
  },
};

const original = cached("web-project", (cwd) => {
  writeFileSync(join(cwd, "package.json"), JSON.stringify(MANIFEST));
  writeFileSync(join(cwd, ".gitignore"), "node_modules/\nout/\ndist/\ncache/\n");
  execFileSync("npm", ["install", "--silent", "--cache", "cache", "--no-omit-lockfile-registry-resolved"], { cwd });
  sh(cwd, "mv node_modules/rxjs/src .; rm -r node_modules; git init -q; git add -A; git commit -qm Start");
});

const JOB = "sh -c 'npm ci --offline --no-audit --cache cache && npm run build' 2>&1";
const before = "rm -rf node_modules out dist; sync -f .";
const after = "test -s dist/main.js";

sh(scratch, 'cp -a "$1" web', original);
const peer = { name: "unconfined", script: `${AS_USER} ${JOB}`, before, after };
for (const { name, via } of TIERS) {
  const limit = name === "namespaces" ? 1.05 : 1.15;
  race({
    job: `\`npm ci\` and a build, ${name}, in at most ${limit} times as long`,
    cwd: join(scratch, "web"),
    ours: { name: "confine", script: `${via} confine -d . ${JOB}`, before, after },
    peers: [{ ...peer, target: Math.ceil(1000 / limit) / 1000 }],
    runs: 3,
  });
}
sh(scratch, "rm -rf web");
