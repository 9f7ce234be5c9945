import { type ManualPage, embedded } from "../embedded.ts";
import { engines } from "../engine/engines.ts";
import { type Child, box, button, el, fill } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";
import type { Puzzle } from "../work/puzzle.ts";

const COMMANDS =
  "A line that begins with `$` is for a terminal. Here the Output tab does `maze run` and `maze test`, the Solution " +
  "tab does `maze solve`, and a `print` line takes the place of `-e`.";

/** The tutorial and the manual, whose specs open in the editor. */
export class Manual {
  private readonly pages = el("select", { ariaLabel: "Page of the manual" });
  private readonly sections = el("select", { ariaLabel: "Go to a section" });
  private readonly article = el("article", { tabIndex: 0, ariaLabel: "Manual" });
  readonly element = box("manual", box("bar", this.pages, this.sections), this.article);
  private shown: ManualPage | undefined;

  constructor(private readonly open: (puzzle: Puzzle) => void) {
    fill(this.pages, ...embedded.manual.map(({ file, title }) => el("option", { value: file }, title)));
    this.pages.onchange = () => this.turnTo(this.pages.value);
    this.sections.onchange = () => this.heading(this.sections.value)?.scrollIntoView();
    this.article.onclick = (event) => this.follow(event);
  }

  show(): void {
    if (!this.shown) {
      this.turnTo(this.pages.value);
    }
  }

  private turnTo(file: string): void {
    const page = embedded.manual.find((candidate) => candidate.file === file);
    if (!page || page === this.shown) {
      return;
    }
    this.shown = page;
    this.pages.value = file;
    // This is the project's own text, made into HTML when the page was built.
    this.article.innerHTML = page.html;
    this.article.querySelector("h2")?.after(el("p", { className: "remark" }, ...prose(COMMANDS)));
    this.article.scrollTop = 0;
    const headings = [...this.article.querySelectorAll<HTMLElement>("h2, h3")];
    const name = (heading: HTMLElement) => (heading.tagName === "H2" ? "Go to…" : heading.textContent);
    fill(this.sections, ...headings.map((heading) => el("option", { value: heading.dataset.anchor }, name(heading))));
    for (const block of this.article.querySelectorAll<HTMLElement>("[data-snippet]")) {
      const snippet = page.snippets[Number(block.dataset.snippet)];
      if (snippet) {
        block.after(button("Open in the editor", () => this.open(snippet), "open-snippet"));
        void colour(block);
      }
    }
  }

  private heading(anchor: string): HTMLElement | null {
    return this.article.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`);
  }

  /** The address's fragment is for shared puzzles, so links within the manual leave it alone. */
  private follow(event: MouseEvent): void {
    const link = (event.target as Element).closest("a");
    if (link) {
      event.preventDefault();
      this.turnTo(link.dataset.page ?? "");
      const heading = this.heading(link.dataset.target ?? "") ?? this.article.querySelector("h2");
      heading?.focus({ preventScroll: true });
      heading?.scrollIntoView();
    }
  }
}

async function colour(block: HTMLElement): Promise<void> {
  const spec = block.textContent;
  const { answer = [] } = await engines.editor.ask("colour", { spec });
  const parts: Child[] = [];
  let end = 0;
  for (const [from, to, kind] of answer) {
    parts.push(spec.slice(end, from), el("span", { className: `code-${kind}` }, spec.slice(from, to)));
    end = to;
  }
  fill(block, el("code", {}, ...parts, spec.slice(end)));
}
