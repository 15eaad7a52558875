import { useEffect, useState } from "preact/hooks";
import type { Input, Name, Note, Output } from "../src/api.ts";
import { call, noteOf } from "./client.ts";

export interface Loaded<T> {
  data?: T | undefined;
  problem?: Note | undefined;
  isLoading: boolean;
  /** What was there stays in sight meanwhile. */
  reload(): void;
}

/** The answer to a request, asked again when its input changes or `every` so many milliseconds. Null asks nothing. */
export function useCall<N extends Name>(name: N, input: Input<N> | null, every?: number): Loaded<Output<N>> {
  const key = JSON.stringify([name, input]);
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ key: string; round: number; data?: Output<N>; problem?: Note }>();
  const reload = () => setRound((before) => before + 1);
  useEffect(() => {
    if (input === null) return;
    const stop = new AbortController();
    let timer: number | undefined;
    call(name, input, stop.signal)
      .then(
        (data) => ({ data }),
        (error) => ({ problem: noteOf(error) }),
      )
      .then((outcome) => {
        if (stop.signal.aborted) return;
        setLast({ key, round, ...outcome });
        if (every) timer = setTimeout(reload, every);
      });
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key, round]);
  const known = last?.key === key ? last : undefined;
  return { data: known?.data, problem: known?.problem, isLoading: input !== null && known?.round !== round, reload };
}

/** Runs what the user asked for, one thing at a time. */
export function useAction() {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Note>();
  async function run(action: () => unknown): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      await action();
    } catch (error) {
      setProblem(noteOf(error));
    }
    setBusy(false);
  }
  return { isBusy, problem, run };
}

export function useListener(target: EventTarget, type: string, listener: (event: never) => void): void {
  useEffect(() => {
    target.addEventListener(type, listener as EventListener);
    return () => target.removeEventListener(type, listener as EventListener);
  }, [target, type, listener]);
}

const narrow = matchMedia("(max-width: 760px)");

export function useIsNarrow(): boolean {
  const [isNarrow, setNarrow] = useState(narrow.matches);
  useListener(narrow, "change", () => setNarrow(narrow.matches));
  return isNarrow;
}

export const linkTo = (...steps: string[]): string => `#/${steps.join("/")}`;

export const goTo = (...steps: string[]): void => location.assign(linkTo(...steps));
