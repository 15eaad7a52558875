import "react-diff-view/style/index.css";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/parts.css";
import "./styles/review.css";
import "./styles/screens.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { enter, hasSecret, noteOf } from "./client.ts";
import { Icon } from "./parts/icon.tsx";

let refusal: string | undefined;
let isSignedIn = hasSecret();

const SignedOut = () => (
  <main class="empty signed-out">
    <Icon name="fence" />
    <h1>{refusal ?? "This tab is not signed in."}</h1>
    <p>
      A link admits one tab, once. For a new link, press Enter in the terminal where <code>confine --ui</code> runs.
      Opening it signs every other tab out.
    </p>
  </main>
);

async function show(): Promise<void> {
  const token = /^#token=([\w-]*)/.exec(location.hash)?.[1];
  if (token !== undefined) {
    history.replaceState(null, "", "/");
    refusal = await enter(token).then(
      () => undefined,
      (error) => noteOf(error)[0],
    );
    isSignedIn ||= refusal === undefined;
  }
  render(isSignedIn ? <App route={location.hash.split("/").slice(1)} /> : <SignedOut />, document.body);
}

addEventListener("hashchange", show);
addEventListener("signedout", () => {
  isSignedIn = false;
  show();
});
show();
