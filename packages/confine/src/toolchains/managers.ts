/** A folder in which a tool keeps the toolchains that it installs. It is opened once PATH leads into it. */
export interface Manager {
  /** Below the user's home, or absolute. */
  folder: string;
  /** The variable that moves it. */
  variable?: string;
  /** What to open below it, where the rest is the user's own. By default, all of it. */
  parts?: string[];
  /** Files below it that may hold tokens, besides the usual ones. `*` stands for any name. */
  tokens?: string[];
  /** Other managers' folders, or files of the home, that its programs need. */
  needs?: string[];
  /** Its programs look for it in the home. Others would try to write there, and are better off without a link. */
  isLinked?: true;
}

/** Where any installed tree may hold a registry's token. */
export const TOKEN_FILES = ["etc/npmrc", ".npmrc", "pip.conf", ".condarc", "credentials", "credentials.toml", ".env"];

const linked = (folder: string, variable: string, more: Partial<Manager> = {}): Manager => ({
  folder,
  variable,
  isLinked: true,
  ...more,
});

export const MANAGERS: readonly Manager[] = [
  linked(".nvm", "NVM_DIR", { tokens: ["versions/node/*/etc/npmrc"] }),
  linked(".config/nvm", "NVM_DIR", { tokens: ["versions/node/*/etc/npmrc"] }),
  linked(".nodenv", "NODENV_ROOT", { tokens: ["versions/*/etc/npmrc"] }),
  linked(".volta", "VOLTA_HOME", { tokens: ["tools/image/node/*/etc/npmrc"] }),
  linked(".pyenv", "PYENV_ROOT", { tokens: ["versions/*/pip.conf", "versions/*/envs/*/pip.conf"] }),
  linked(".rbenv", "RBENV_ROOT", { tokens: ["vars"] }),
  linked(".rvm", "rvm_path"),
  linked(".goenv", "GOENV_ROOT"),
  linked(".jenv", "JENV_ROOT"),
  linked(".sdkman", "SDKMAN_DIR", { tokens: ["candidates/maven/*/conf/settings-security.xml"] }),
  linked(".asdf", "ASDF_DATA_DIR", { tokens: ["installs/nodejs/*/etc/npmrc"], needs: [".tool-versions"] }),
  linked(".local/share/mise", "MISE_DATA_DIR", { tokens: ["installs/node/*/etc/npmrc"], needs: [".tool-versions"] }),
  linked(".rustup", "RUSTUP_HOME"),
  linked(".opam", "OPAMROOT"),
  linked(".elan", "ELAN_HOME"),
  { folder: ".ghcup", isLinked: true },
  { folder: ".tool-versions", isLinked: true },
  { folder: ".cargo", variable: "CARGO_HOME", parts: ["bin"], needs: [".rustup"] },
  { folder: ".bun", variable: "BUN_INSTALL", parts: ["bin", "install/global"] },
  { folder: ".local/share/fnm", variable: "FNM_DIR", tokens: ["node-versions/*/installation/etc/npmrc"] },
  { folder: ".local/share/pnpm", variable: "PNPM_HOME", tokens: ["store"] },
  { folder: "Library/pnpm", tokens: ["store"] },
  { folder: ".local/share/uv", parts: ["python", "tools"], tokens: ["tools/*/uv-receipt.toml"] },
  { folder: ".local/share/claude", parts: ["versions"] },
  { folder: ".hermes/hermes-agent", tokens: [".git"], needs: [".local/share/uv"] },
  { folder: ".dotnet", variable: "DOTNET_ROOT", tokens: ["corefx"] },
  ...["miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba"].map((folder) => ({
    folder,
    tokens: ["envs/*/.condarc", "envs/*/conda-meta/state", "conda-meta/state", "pkgs/urls", "pkgs/urls.txt"],
  })),
  { folder: "/home/linuxbrew/.linuxbrew", tokens: ["var"] },
];
