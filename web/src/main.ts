import { App } from "./app.ts";
import { engines } from "./engine/engines.ts";
import { toasts } from "./ui/toast.ts";
import { firstSession, linkedSession } from "./work/arrival.ts";

// They start while the page is laid out.
engines.painter.warmUp();
engines.solver.warmUp();

const app = new App();
// Nothing is shown until it is known whether this is a game, whose spec would give the answer away.
app.open(await firstSession());
document.body.append(...app.elements, toasts);

addEventListener("hashchange", () => {
  void linkedSession().then((session) => session && app.open(session));
});
