/** By English text, with `{0}`, `{1}` and so on where the values go. */
export type Catalogue = Readonly<Record<string, string>>;

let catalogue: Catalogue = {};

export function translateWith(chosen: Catalogue): void {
  catalogue = chosen;
}

/** Marks a whole sentence or phrase for translation: t`no VM is named ${name}`. */
export function t(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const english = parts.reduce((text, part, at) => `${text}{${at - 1}}${part}`);
  const translated = Object.hasOwn(catalogue, english) ? catalogue[english] : undefined;
  return translated
    ? translated.replace(/\{(\d+)\}/g, (_, at) => String(values[at]))
    : parts.reduce((text, part, at) => `${text}${values[at - 1]}${part}`);
}
