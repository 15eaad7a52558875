import { useEffect, useRef, useState } from "preact/hooks";
import { linkTo, useCall } from "./hooks.ts";
import { Icon } from "./parts/icon.tsx";
import { Approvals } from "./screens/approvals.tsx";
import { Attempts } from "./screens/attempts.tsx";
import { ForkReview } from "./screens/fork.tsx";
import { Forks } from "./screens/forks.tsx";
import { Health } from "./screens/health.tsx";
import { Profiles } from "./screens/profiles.tsx";
import { Sessions } from "./screens/sessions.tsx";
import { Snapshots } from "./screens/snapshots.tsx";

const SCREENS = {
  forks: "Forks",
  snapshots: "Snapshots",
  profiles: "Profiles",
  sessions: "Sessions",
  approvals: "Approvals",
  health: "Health",
};

type Screen = keyof typeof SCREENS;

function ThemeSwitch() {
  const [chosen, choose] = useState(sessionStorage.getItem("theme"));
  useEffect(() => {
    if (!chosen) return;
    sessionStorage.setItem("theme", chosen);
    document.documentElement.style.colorScheme = chosen;
  }, [chosen]);
  const switchOver = () => {
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    choose(isDark ? "light" : "dark");
  };
  return (
    <button type="button" class="quiet theme" onClick={switchOver} aria-label="Light or dark" title="Light or dark">
      <Icon name="theme" />
    </button>
  );
}

export function App({ route }: { route: string[] }) {
  const [first = "", one, other] = route;
  const screen = Object.hasOwn(SCREENS, first) ? (first as Screen) : "forks";
  const projects = useCall("projects", {});
  const approvals = useCall("approvals", {}, 2000);
  const waiting = approvals.data?.length ?? 0;
  const main = useRef<HTMLElement>(null);
  const place = screen === "forks" ? route.join("/") : screen;
  const lastPlace = useRef(place);

  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${SCREENS[screen]} · Paddock`;
  }, [screen, waiting]);
  useEffect(() => {
    if (lastPlace.current === place) return;
    lastPlace.current = place;
    projects.reload();
    main.current?.focus();
  }, [place]);

  const content = {
    forks: () => {
      if (one && other) return <Attempts projects={projects} tickets={[one, other]} />;
      return one ? <ForkReview projects={projects} ticket={one} /> : <Forks projects={projects} />;
    },
    snapshots: () => <Snapshots projects={projects} ticket={one} />,
    profiles: () => <Profiles projects={projects.data ?? []} chosen={one} />,
    sessions: () => <Sessions />,
    approvals: () => <Approvals approvals={approvals} />,
    health: () => <Health />,
  };
  return (
    <div class="frame">
      <header class="top">
        <span class="brand">
          <Icon name="fence" /> Paddock
        </span>
        <nav aria-label="Screens">
          {(Object.keys(SCREENS) as Screen[]).map((name) => (
            <a key={name} href={linkTo(name)} aria-current={name === screen ? "page" : undefined}>
              <Icon name={name} />
              {SCREENS[name]}
              {name === "approvals" && waiting > 0 && <span class="tally">{waiting}</span>}
            </a>
          ))}
        </nav>
        <ThemeSwitch />
      </header>
      <main ref={main} tabIndex={-1} key={place}>
        {content[screen]()}
      </main>
    </div>
  );
}
