/** By English text, with `{0}`, `{1}` and so on where the values go. */
export type Catalogue = Readonly<Record<string, string>>;

let catalogue: Catalogue = {};

export function translateWith(chosen: Catalogue): void {
  catalogue = chosen;
}

/** For a marked text without values that was made before the language was chosen, as in a table of options. */
export const translated = (english: string): string =>
  (Object.hasOwn(catalogue, english) && catalogue[english]) || english;

/** Marks a whole sentence or phrase for translation: t`no VM is named ${name}`. */
export function t(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const english = parts.reduce((text, part, at) => `${text}{${at - 1}}${part}`);
  const foreign = Object.hasOwn(catalogue, english) ? catalogue[english] : undefined;
  return foreign
    ? foreign.replace(/\{(\d+)\}/g, (_, at) => String(values[at]))
    : parts.reduce((text, part, at) => `${text}${values[at - 1]}${part}`);
}
