// Turns pages of docs/ into HTML that refers to nothing outside the playground.

import { readFileSync } from "node:fs";
import { Marked, type Tokens } from "marked";
import type { ManualPage } from "../src/embedded.ts";
import type { Puzzle } from "../src/work/puzzle.ts";
import { nameOf } from "./gallery.ts";

const PAGES = { tutorial: "Tutorial", language: "The language", recipes: "Recipes" };

export function manual(): ManualPage[] {
  return Object.entries(PAGES).map(([file, title]) => render(file, title));
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** As GitHub makes them, since the pages' links are written for that. */
function anchor(heading: string): string {
  const kept = heading.toLowerCase().replaceAll(/[^\p{L}\p{N} _-]/gu, "");
  return kept.replaceAll(" ", "-");
}

function render(file: string, title: string): ManualPage {
  const markdown = readFileSync(new URL(`../../docs/${file}.md`, import.meta.url), "utf8");
  const snippets: Puzzle[] = [];
  let section = title;
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }: Tokens.Heading) {
        section = text.replaceAll("`", "");
        const tag = `h${depth + 1}`;
        return `<${tag} data-anchor="${anchor(text)}" tabindex="-1">${this.parser.parseInline(tokens)}</${tag}>`;
      },
      code({ text, lang }: Tokens.Code) {
        if (lang !== "maze") {
          return `<pre tabindex="0"><code>${escape(text)}</code></pre>`;
        }
        snippets.push(snippet(text, section, markdown));
        return `<pre tabindex="0" data-snippet="${snippets.length - 1}"><code>${escape(text)}</code></pre>`;
      },
      link({ href, tokens }: Tokens.Link) {
        const text = this.parser.parseInline(tokens);
        const [path = "", target = ""] = href.split("#");
        const page = path === "" ? file : path.replace(/\.md$/, "");
        return page in PAGES ? `<a href="#" data-page="${page}" data-target="${escape(target)}">${text}</a>` : text;
      },
      image: ({ text }: Tokens.Image) => escape(text),
      html: ({ text }: Tokens.HTML | Tokens.Tag) => escape(text),
    },
  });
  return { file, title, html: marked.parse(markdown, { async: false }), snippets };
}

/** If a command of the page runs the spec on a file that the page shows, that file is its input. */
function snippet(code: string, section: string, markdown: string): Puzzle {
  const spec = `${code}\n`;
  const file = /^\/\/ (\w+\.maze)\n/.exec(spec)?.[1];
  if (file === undefined) {
    return { name: section, spec, input: "" };
  }
  const texts = [...markdown.matchAll(/^```text (\S+)\n(.*?)^```/gms)];
  const input = texts.find(([, name = ""]) => markdown.includes(` ${file} ${name}`))?.[2] ?? "";
  return { name: nameOf(file), spec, input };
}
