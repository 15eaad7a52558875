import { beforeAll, describe, expect, test } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { useBox } from "./box.ts";
import { MIRROR, script, sha256 } from "./mirror.ts";
import { publishNode, publishWheels } from "./releases.ts";

const PYENV = script(`cd "$PYENV_ROOT"
case "$1 $2" in
"install --list") echo "Available versions:"; ls plugins/python-build/share/python-build | sed 's/^/  /' ;;
"install --force") mkdir -p "versions/$3/bin"; curl -fsS "$PYTHON_BUILD_MIRROR_URL/$3" > "versions/$3/bin/python"; chmod +x versions/*/bin/* ;;
global*) echo "$2" > version ;;
rehash*) mkdir -p shims; ln -sf "../versions/$(cat version)/bin/python" shims/ ;;
esac`);

// As the real one, it is rustup once it has copied itself. Its cargo builds what a checkout's file "program" holds.
const RUSTUP = script(`case "\${0##*/} $1" in
rustup-init*) mkdir -p ~/.cargo/bin; for name in rustup cargo; do cp "$0" ~/.cargo/bin/$name; done ;;
"rustup toolchain") curl -fsS "$RUSTUP_DIST_SERVER/dist/channel-rust-$4.toml" ;;
"rustup default") echo "$2" > ~/.cargo/default ;;
"cargo build") install -D program "$CARGO_TARGET_DIR/release/codex" ;;
cargo*) cat ~/.cargo/default ;;
esac`);

const UV = `import os, sys
folder = os.environ["UV_PYTHON_INSTALL_DIR"] + "/cpython-" + sys.argv[-1] + ".0-linux-gnu/bin"
os.makedirs(folder)
os.symlink("/usr/bin/python3", folder + "/python3")`;

describe.skipIf(lacksContainers())("toolchains that take long to install", { timeout: 1_800_000 }, () => {
  const box = useBox();
  const install = async (...args) => (await box.vmctl("install", ...args)).stdout;
  const want = (...install) => box.configure({ vms: { box: { install } } });

  beforeAll(() => publishNode(box.mirror));

  test("Go, psql and tmux come from the system's packages", async () => {
    want("golang", "psql", "tmux");
    await box.vmctl("up");
    const source = 'package main; import "fmt"; func main() { fmt.Println("built") }';
    const build = `mkdir hello; cd hello; go mod init hello; echo '${source}' > main.go; go install; hello`;
    expect(await box.sh(`${build}; psql --version; tmux -V`)).toMatch(/^built\npsql .*\ntmux /);
  });

  test("the docker bundle installs the engine and Compose", async () => {
    // A container refuses the bundle for want of an init, but its script can still be tried here.
    const bundle = `sed /containers:/d ${box.world.path}/lib/vmctl/guest/bundles/docker.sh`;
    await box.world.home.sh(`mkdir -p .config/vmctl/bundles; ${bundle} > .config/vmctl/bundles/engine.sh`);
    want("engine");
    await box.vmctl("up");
    expect(await box.sh("/usr/sbin/dockerd --version; docker-compose --version; id -Gn ubuntu")).toMatch(
      /^Docker .*\n.*\n.*docker$/,
    );
  });

  test("Python is the newest stable release that pyenv has learnt of, or the named one", async () => {
    const release = (...versions: string[]) => {
      for (const version of versions) box.mirror.put(`python/${version}`, script(`echo ${version}`));
      const definitions = versions.map((version) => [`plugins/python-build/share/python-build/${version}`, ""]);
      box.mirror.commit("pyenv/pyenv", { "bin/pyenv": PYENV, ...Object.fromEntries(definitions) });
    };
    release("3.9.1", "3.12.4", "3.12.10", "3.13.0rc1", "3.13-dev", "pypy3.10-7.3.1");
    for (const [entry, version] of [
      ["python", "3.12.10"],
      ["python:3.12.4", "3.12.4"],
      ["python:3.9", "3.9.1"],
    ]) {
      want(entry);
      await box.vmctl("up");
      expect(await box.sh("python")).toBe(version);
    }
    want("python:3.13.0");
    expect(await box.refusal("up")).toContain("version 3.13.0 is not available");
    release("3.13.0");
    await box.vmctl("up");
    expect(await box.sh("python")).toBe("3.13.0");
  });

  test("rustup runs only if it has its sum", async () => {
    const path = `rustup/dist/${{ x64: "x86_64", arm64: "aarch64" }[process.arch]}-unknown-linux-gnu/rustup-init`;
    box.mirror.put(path, RUSTUP);
    box.mirror.put(`${path}.sha256`, `${sha256("other")} *./rustup-init\n`);
    box.mirror.put("rust/dist/channel-rust-1.80.0.toml", "");
    want("rust:1.80.0");
    expect(await box.refusal("up")).toContain(`${MIRROR}/${path} does not match its SHA-256`);
    box.mirror.put(`${path}.sha256`, `${sha256(RUSTUP)} *./rustup-init\n`);
    await box.vmctl("up");
    expect(await box.sh("cargo")).toBe("1.80.0");
  });

  test("codex-glibc is built from the newest release, and leaves the config's Rust the default", async () => {
    for (const version of ["0.9.0", "0.10.0", "0.11.0-alpha.1"]) {
      box.mirror.commit("openai/codex", { "codex-rs/program": script(`echo ${version}`) }, `rust-v${version}`);
    }
    expect(await install("codex-glibc")).toBe("box: codex-glibc 0.10.0 is installed");
    expect(await box.sh("codex-glibc; cargo")).toBe("0.10.0\n1.80.0");
  });

  test("an agent from PyPI gets an environment on the Python that its recipe names", async () => {
    publishWheels(box.mirror, "uv", ["1.0"], () => UV);
    for (const [name, python] of [
      ["plain", "3.11"],
      ["newer", "3.14"],
    ]) {
      const recipe = { folders: `.${name}`, install: { from: "pypi", package: name, python } };
      box.world.home.write({ [`.config/paddock/agents/${name}.json`]: JSON.stringify(recipe) });
      publishWheels(box.mirror, name, ["1.9", "1.10", "2.0rc1"], (version) => `print("${version}")`);
    }
    expect(await install("plain")).toBe("box: plain 1.10 is installed");
    expect(await install("plain@1.9")).toBe("box: plain 1.10 -> 1.9");
    expect(await box.refusal("install", "plain@1.8")).toContain("version 1.8 is not available");
    expect(await box.sh("plain; ls ~/.vmctl/python 2>/dev/null || true")).toBe("1.9");
    await install("newer");
    expect(await box.sh("newer; grep ^home ~/.vmctl/agents/newer/versions/*/pyvenv.cfg")).toMatch(
      /^1\.10\n.*cpython-3\.14/,
    );
  });
});
