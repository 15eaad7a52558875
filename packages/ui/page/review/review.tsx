import { useState } from "preact/hooks";
import type { Changes, FileChange } from "../../src/api.ts";
import { useIsNarrow } from "../hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { Banner } from "../parts/notes.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { Text } from "../parts/text.tsx";
import { DiffOfFile } from "./file-diff.tsx";
import { type Choice, FileList, Kind, useCurrent } from "./file-list.tsx";

interface ReviewProps {
  /** With at least one file. */
  changes: Changes;
  choice: Choice;
  /** By key, the stamp of what the user was shown. */
  seen?: ReadonlyMap<string, string>;
  onSeen?(key: string, stamp: string): void;
}

export const RunsItself = ({ file }: { file: FileChange }) =>
  file.runsItself ? <Banner tone="warn">Git or an agent would run this file without being asked.</Banner> : null;

/** A list of changed files, and the changes of one of them. */
export function Review({ changes: { comparison, files }, choice, seen, onSeen }: ReviewProps) {
  const [current, open] = useCurrent(files);
  const isNarrow = useIsNarrow();
  const [wantsSplit, setSplit] = useState<boolean>();
  const [isWholeFile, setWholeFile] = useState(false);
  const isSplit = wantsSplit ?? !isNarrow;
  const marks = (file: FileChange) => (
    <>
      {file.runsItself && <Icon name="warning" label="runs by itself" />}
      {file.stamp && seen?.get(file.key) === file.stamp && <Icon name="tick" label="seen" />}
      <Kind kind={file.kind} />
    </>
  );
  return (
    <div class="review card">
      <FileList files={files} current={current} onOpen={open} choice={choice} marks={marks} />
      <div class="pane">
        <div class="bar">
          <h2 class="file-name">
            <Text>{current.name}</Text>
          </h2>
          <button type="button" class="toggle" aria-pressed={isSplit} onClick={() => setSplit(!isSplit)}>
            Side by side
          </button>
          <button type="button" class="toggle" aria-pressed={isWholeFile} onClick={() => setWholeFile(!isWholeFile)}>
            Whole file
          </button>
        </div>
        <Scroller key={current.key} label="Changes">
          <RunsItself file={current} />
          <DiffOfFile
            comparison={comparison}
            file={current}
            isSplit={isSplit}
            isWholeFile={isWholeFile}
            onSeen={(stamp) => onSeen?.(current.key, stamp)}
          />
        </Scroller>
      </div>
    </div>
  );
}
