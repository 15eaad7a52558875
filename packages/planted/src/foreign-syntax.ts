// A chunk of its own, since these parsers are large and most runs can change no such file.
export { settingsIn } from "@paddock/agents";
