import { useState } from "preact/hooks";
import type { Profile, ProfileFile, Project } from "../../src/api.ts";
import { goTo, linkTo, useCall } from "../hooks.ts";
import { Awaited, Badge, Empty, Heading, Notes } from "../parts/notes.tsx";
import { drafts, Editor } from "./editor.tsx";
import { CopyProfile, CreateProfile, LaunchProfile, RemoveProfile } from "./profile-dialogs.tsx";

const TITLES: Record<ProfileFile["kind"], string> = {
  prompt: "Prompt",
  settings: "Settings",
  permissions: "Permissions",
  hooks: "Hooks",
  mcp: "MCP servers",
  options: "Sandbox",
};

const aboutProfile = ({ agent, preset }: Profile): string => [agent, preset].filter(Boolean).join(" · ");

function Files({ name }: { name: string }) {
  const loaded = useCall("profileFiles", { name });
  const [opened, open] = useState<string>();
  function tabs(files: ProfileFile[]) {
    const current = files.find((file) => file.name === opened) ?? (files[0] as ProfileFile);
    const hasHooks = files.some(({ kind }) => kind === "hooks");
    function titleOf(file: ProfileFile): string {
      if (files.find(({ kind }) => kind === file.kind) !== file) return file.name.replace(/.*\//, "");
      return file.kind === "settings" && !hasHooks ? "Settings and hooks" : TITLES[file.kind];
    }
    return (
      <>
        <nav class="tabs" aria-label="Files of the profile">
          {files.map((file) => (
            <button
              key={file.name}
              type="button"
              aria-current={file === current || undefined}
              onClick={() => open(file.name)}
            >
              {titleOf(file)}
              {file !== current && drafts.has(`${name}/${file.name}`) && " (not saved)"}
            </button>
          ))}
        </nav>
        <Editor key={current.name} name={name} file={current} onSaved={loaded.reload} />
      </>
    );
  }
  return <Awaited loaded={loaded}>{tabs}</Awaited>;
}

export function Profiles({ projects, chosen }: { projects: Project[]; chosen: string | undefined }) {
  const loaded = useCall("profiles", {});
  const [dialog, show] = useState<"create" | "copy" | "remove" | "launch">();
  const profiles = loaded.data?.profiles ?? [];
  const current = profiles.find(({ name }) => name === chosen) ?? profiles[0];
  const onClose = () => show(undefined);
  function onDone(name?: string): void {
    if (!name) for (const id of drafts.keys()) if (id.startsWith(`${current?.name}/`)) drafts.delete(id);
    onClose();
    loaded.reload();
    goTo("profiles", name ?? "");
  }
  const opener = (label: string, which: typeof dialog, style?: string) => (
    <button type="button" class={style} onClick={() => show(which)}>
      {label}
    </button>
  );

  const content = () =>
    current ? (
      <div class="review card">
        <nav class="profile-list" aria-label="Profiles">
          {profiles.map((profile) => (
            <a
              key={profile.name}
              href={linkTo("profiles", profile.name)}
              aria-current={profile === current || undefined}
            >
              <strong>{profile.name}</strong> {profile.isInUse && <Badge tone="info">in use</Badge>}
              <div class="muted">{aboutProfile(profile)}</div>
            </a>
          ))}
        </nav>
        <div class="pane">
          <div class="bar">
            <h2 class="grow">{current.name}</h2>
            {opener("Copy", "copy")}
            {opener("Remove", "remove")}
            {opener("Launch", "launch", "primary")}
          </div>
          <Files key={current.name} name={current.name} />
        </div>
      </div>
    ) : (
      <Empty icon="profiles" title="No profiles yet">
        Press New profile and start from a preset: one that writes specifications, say, beside one that writes code.
      </Empty>
    );

  return (
    <div class="wide">
      <Heading title="Profiles" about="An agent in one role, with its own prompt, settings, login and history.">
        {opener("New profile", "create", current ? undefined : "primary")}
      </Heading>
      <Notes tone="bad" notes={loaded.data?.problems} />
      <Awaited loaded={loaded}>{content}</Awaited>
      {dialog === "create" && loaded.data && <CreateProfile choices={loaded.data} onDone={onDone} onClose={onClose} />}
      {dialog === "copy" && current && <CopyProfile name={current.name} onDone={onDone} onClose={onClose} />}
      {dialog === "remove" && current && <RemoveProfile name={current.name} onDone={onDone} onClose={onClose} />}
      {dialog === "launch" && current && <LaunchProfile name={current.name} projects={projects} onClose={onClose} />}
    </div>
  );
}
