import { expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { forEachTierAndUser } from "./each-user.ts";

const C_PROJECT = {
  "twice.c": "int twice(int n) { return 2 * n; }\n",
  "next.c": "int next(int n) { return n + 1; }\n",
  "main.c": '#include <stdio.h>\nint twice(int), next(int);\nint main(void) { printf("%d\\n", twice(next(20))); }\n',
  Makefile: `CFLAGS = -O2 -flto -fPIC
install: main ; install -D -s -m 750 main out/bin/main && cp -p libtwice.so out
main: main.o libnext.a libtwice.so ; $(CC) $(CFLAGS) -o $@ main.o -L. -lnext -ltwice
libnext.a: next.o ; ar rcs $@ $^
libtwice.so: twice.o ; $(CC) $(CFLAGS) -shared -o $@ $^
`,
};

const RUST_PROJECT = {
  "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n[dependencies]\ntwice = { path = "twice" }\n',
  "build.rs": 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/half", "21").unwrap() }\n',
  "src/main.rs": 'fn main() { println!("{}", twice::twice(include!(concat!(env!("OUT_DIR"), "/half")))) }\n',
  "twice/Cargo.toml": '[package]\nname = "twice"\nversion = "0.1.0"\n',
  "twice/src/lib.rs": "pub fn twice(n: i32) -> i32 { 2 * n }\n",
};

const PYTHON_PROJECT = {
  "wheel/squares.py": `import multiprocessing
def square(n): return n * n
def main():
    for method in "fork", "spawn", "forkserver":
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool, context.Manager() as manager:
            print(method, manager.list(pool.map(square, [2, 3])), context.Value("i", 7).value)
`,
  "wheel/squares-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: squares\nVersion: 1\n",
  "wheel/squares-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  "wheel/squares-1.dist-info/entry_points.txt": "[console_scripts]\nsquares = squares:main\n",
  "wheel/squares-1.dist-info/RECORD": "",
};

forEachTierAndUser(lacks("cc", "make"), (test) => {
  test("make builds and installs a C program with its libraries", async ({ project, work }) => {
    project.write(C_PROJECT);
    const { stdout } = await work.run("make -s -j2 && LD_LIBRARY_PATH=out out/bin/main && stat -c %a out/bin/main");
    expect(stdout).toBe("42\n750");
  });
});

// The system's own, since a scratch home has no rustup.
forEachTierAndUser(lacks("/usr/bin/cargo"), (test) => {
  test("cargo builds a program with a build script and a dependency, and only once", async ({ project, work }) => {
    project.write({ ...RUST_PROJECT, ".gitignore": "target/\n" });
    expect((await work.run("cargo run --offline")).stdout).toBe("42");
    const { stdout, stderr } = await work.run("cargo run --offline");
    expect([stdout, stderr]).toEqual(["42", expect.not.stringContaining("Compiling")]);
  });
});

forEachTierAndUser(lacks("/usr/bin/python3"), (test) => {
  test("a virtualenv takes a package that uses multiprocessing", async ({ project, work }) => {
    project.write(PYTHON_PROJECT);
    const { stdout } = await work.run(`/usr/bin/python3 -m venv .venv && . .venv/bin/activate
      python -m zipfile -c squares-1-py3-none-any.whl wheel/*
      pip install -q --no-index --disable-pip-version-check squares-1-py3-none-any.whl
      squares`);
    expect(stdout.split("\n")).toEqual(["fork [4, 9] 7", "spawn [4, 9] 7", "forkserver [4, 9] 7"]);
  });
});
