const SECRET_PART = /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|CONNECTION_?STRING|WEBHOOK|(KEYS?|PASS|_PWD)(_|\d*$)/;
const SECRET_WORDS = new Set("AUTH OAUTH AUTHORIZATION BEARER COOKIE COOKIES CREDS DSN JWT PAT PW SESSION".split(" "));
const ONLY_SOUNDS_SECRET =
  /^(TOKENIZERS_|XDG_SESSION_|I?TERM_SESSION_ID$|COREPACK_INTEGRITY_KEYS$)|MAX_\w*TOKENS$|BYPASS/;

// Each pattern comes with a cheap test, because compiling them all would cost a start more than a millisecond.
const SECRET_VALUES: [(value: string) => boolean, RegExp][] = [
  [(value) => value.includes("@"), /:\/\/[^\s/@]*:[^\s@]*@|https?:\/\/[^\s/@]+@/],
  // A login needs no scheme in a proxy's address, or in a database's for Go.
  [(value) => value.includes("@"), /(^|[\s="'])(?!npm:|mailto:)[\w.%\\-]+:[^\s/@]+@(?!sha\d+:)/],
  [
    (value) => /[= "]/.test(value),
    /(password|pwd|secret|token|[_-]key|apikey|signature|\bsig)"?\s*[=:]\s*\S|\b(bearer|authorization:) |PRIVATE KEY-----/i,
  ],
  [
    (value) => /[\w-]{20}/.test(value),
    /(^|[\s="':])(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[a-z]-|npm_|pypi-|hf_|AIza)(?=[\w-]*\d)[\w-]{20}|\bA[KS]IA[A-Z0-9]{16}\b|\beyJ[\w-]{17,}\.eyJ/,
  ],
];

export const looksSecret = (value: string): boolean =>
  SECRET_VALUES.some(([mayMatch, pattern]) => mayMatch(value) && pattern.test(value));

export function holdsCredential(name: string, value: string): boolean {
  const upper = name.toUpperCase();
  const soundsSecret = SECRET_PART.test(upper) || upper.split("_").some((word) => SECRET_WORDS.has(word));
  return (soundsSecret && !ONLY_SOUNDS_SECRET.test(upper)) || looksSecret(value);
}
