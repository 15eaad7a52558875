const SECRET_NAME =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|CONNECTION_?STRING|WEBHOOK|(KEYS?|PASS|_PWD)(_|\d*$)|(^|_)(O?AUTH|AUTHORIZATION|BEARER|COOKIES?|CREDS?|DSN|JWT|PAT|PW|SESSION)(_|$)/i;
const ONLY_SOUNDS_SECRET =
  /^(TOKENIZERS_|XDG_SESSION_|I?TERM_SESSION_ID$|COREPACK_INTEGRITY_KEYS$)|MAX_\w*TOKENS$|BYPASS/;

const SECRET_VALUE = [
  /:\/\/[^\s/@]*:[^\s@]*@|https?:\/\/[^\s/@]+@/,
  /(password|pwd|secret|token|[_-]key|apikey|signature|\bsig)"?\s*[=:]\s*\S|\b(bearer|authorization:) /i,
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /(^|[\s="':])(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[a-z]-|npm_|pypi-|hf_|AIza)(?=[\w-]*\d)[\w-]{20}/,
  /\bA[KS]IA[A-Z0-9]{16}\b|\beyJ[\w-]{10,}\.eyJ/,
];

export const looksSecret = (value: string): boolean => SECRET_VALUE.some((pattern) => pattern.test(value));

export const holdsCredential = (name: string, value: string): boolean =>
  (SECRET_NAME.test(name) && !ONLY_SOUNDS_SECRET.test(name)) || looksSecret(value);

/** The text with the user name and password taken out of each URL in it. */
export const withoutLogins = (text: string): string => text.replace(/(?<=:\/\/)\S*?@(?=[^\s@/]*(\/|\s|$))/g, "");
