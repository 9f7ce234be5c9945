// Remakes the README's picture of the page: `npm run screenshot`, after `web/build`.

import { fileURLToPath } from "node:url";
import { PAGE, launch } from "./browser.ts";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1100, height: 660 }, colorScheme: "light" });
await page.goto(PAGE.href);
await page.getByText("Solved in").waitFor();
await page.locator(".code-keyword").first().waitFor();
await page.screenshot({ path: fileURLToPath(new URL("../../docs/playground.png", import.meta.url)) });
await browser.close();
