import { App } from "./app.ts";
import { interpreter } from "./engine/module.ts";
import { toasts } from "./ui/toast.ts";
import { firstSession, linkedSession } from "./work/arrival.ts";

// It compiles while the page is laid out. If that fails, the first request says so.
interpreter().catch(() => undefined);

const app = new App();
// Nothing is shown until it is known whether this is a game, whose spec would give the answer away.
app.open(await firstSession());
document.body.append(...app.elements, toasts);

addEventListener("hashchange", () => {
  void linkedSession().then((session) => session && app.open(session));
});
