import { read, write } from "../work/storage.ts";
import { iconButton } from "./icons.ts";

const KEY = "maze:theme";

/** The page follows the system, until this button is used to choose the other theme. */
export function themeButton(): HTMLButtonElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const root = document.documentElement.dataset;
  const apply = () => {
    const chosen = read("local", KEY);
    root.theme = chosen === "dark" || chosen === "light" ? chosen : usual();
  };
  system.onchange = apply;
  apply();
  return iconButton("theme", "Switch between light and dark", () => {
    root.theme = root.theme === "dark" ? "light" : "dark";
    write("local", KEY, root.theme === usual() ? undefined : root.theme);
  });
}
