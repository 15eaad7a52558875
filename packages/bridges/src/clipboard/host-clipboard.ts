import { isMac } from "@paddock/sys";
import type { Desk } from "../options.ts";
import { findTrustedProgram } from "../programs.ts";
import { TEXT } from "./types.ts";

/** The commands of one kind of desktop. Each type is one that `carriedType` gives. */
export interface HostClipboard {
  program: string;
  /** Prints a type on each line. */
  list: string[];
  read(type: string): string[];
  write(type: string): string[];
}

const WAYLAND: HostClipboard = {
  program: "wl-paste",
  list: ["wl-paste", "--list-types"],
  read: (type) => ["wl-paste", "--no-newline", "--type", type === TEXT ? "text" : type],
  write: (type) => ["wl-copy", "--type", type],
};

const xclip = (type: string) => ["xclip", "-selection", "clipboard", ...(type === TEXT ? [] : ["-target", type])];

const X11: HostClipboard = {
  program: "xclip",
  list: [...xclip("TARGETS"), "-out"],
  read: (type) => [...xclip(type), "-out"],
  write: (type) => [...xclip(type), "-in"],
};

const PASTEBOARD_TYPES: Record<string, string> = {
  [TEXT]: "public.utf8-plain-text",
  "image/png": "public.png",
  "image/jpeg": "public.jpeg",
  "image/gif": "com.compuserve.gif",
  "image/webp": "org.webmproject.webp",
  "image/bmp": "com.microsoft.bmp",
  "image/tiff": "public.tiff",
};

/** pbpaste knows no images, and pbcopy takes text that begins like RTF for RTF. */
function onPasteboard(script: string): string[] {
  const start = `ObjC.import("AppKit"); const board = $.NSPasteboard.generalPasteboard, types = ${JSON.stringify(PASTEBOARD_TYPES)};`;
  return ["osascript", "-l", "JavaScript", "-e", `${start} ${script}`];
}

const MAC: HostClipboard = {
  program: "osascript",
  list: onPasteboard(
    `Object.keys(types).filter((type) => ObjC.deepUnwrap(board.types).includes(types[type])).join("\\n")`,
  ),
  read: (type) =>
    onPasteboard(`void $.NSFileHandle.fileHandleWithStandardOutput.writeData(board.dataForType(types["${type}"]))`),
  write: (type) =>
    onPasteboard(
      `board.clearContents; void board.setDataForType($.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile, types["${type}"])`,
    ),
};

export function findClipboard(desk: Desk): HostClipboard | undefined {
  const { WAYLAND_DISPLAY, DISPLAY } = process.env;
  const usable = isMac ? [MAC] : [...(WAYLAND_DISPLAY ? [WAYLAND] : []), ...(DISPLAY ? [X11] : [])];
  return usable.find(({ program }) => findTrustedProgram(desk, program));
}
