/** A word that sh, bash, zsh and fish all read back unchanged. fish alone gives `\` a meaning in single quotes. */
export const shellWord = (word: string): string =>
  /^[\w./:,@+-][\w./:,@+=-]*$/.test(word) && !/^\w+\+?=/.test(word)
    ? word
    : `'${word.replace(/['\\]/g, (character) => (character === "'" ? `'"'"'` : `'"\\\\"'`))}'`;

export const shellLine = (words: readonly string[]): string => words.map(shellWord).join(" ");
