import { openDialog } from "../ui/dialog.ts";
import { box, button, el, setAvailable } from "../ui/dom.ts";
import { prose } from "../ui/text.ts";
import { type Puzzle, titleOf } from "../work/puzzle.ts";
import { download } from "./download.ts";
import { LinkError, type Mode, encode } from "./link.ts";
import { pageWith } from "./page.ts";

/** Browsers refuse addresses not much longer than this. */
const LONGEST_LINK = 1_000_000;
/** Chat and mail programs may cut a link that is longer than this. */
const LONG_LINK = 4_000;

export function openShareDialog(puzzle: Puzzle, level: number, error: string | undefined): void {
  let mode: Mode = "play";
  const link = el("input", { type: "text", readOnly: true, ariaLabel: "Link", onfocus: () => link.select() });
  const remark = el("p", { className: "remark", role: "status" });
  const copy = button("Copy link", () => void copyLink(link, remark), "primary");
  const explain = (failure: unknown) => {
    remark.textContent = failure instanceof LinkError ? failure.message : `That failed: ${String(failure)}`;
  };

  const makeLink = async () => {
    const wanted = mode;
    link.value = "";
    setAvailable(copy, false);
    const address = `${location.href.replace(/#.*/, "")}#${await encode({ puzzle, mode, level })}`;
    if (wanted === mode) {
      link.value = address.length > LONGEST_LINK ? "" : address;
      setAvailable(copy, link.value !== "");
      remark.textContent = remarkOn(address);
    }
  };
  const choice = (value: Mode, label: string, detail: string) => {
    const onchange = () => {
      mode = value;
      makeLink().catch(explain);
    };
    const radio = el("input", { type: "radio", name: "mode", checked: value === mode, onchange });
    return el("label", { className: "choice" }, radio, el("strong", {}, label), el("span", {}, detail));
  };
  const savePage = () => {
    pageWith({ puzzle, mode, level }).then((page) => download(titleOf(puzzle), "html", page), explain);
  };

  openDialog(
    `Share “${titleOf(puzzle)}”`,
    "share",
    error !== undefined &&
      el(
        "p",
        { className: "ink-bad", role: "alert" },
        "It has an error, so it cannot be played yet: ",
        ...prose(error),
      ),
    el(
      "div",
      { className: "choices", role: "radiogroup", ariaLabel: "How it opens" },
      choice("play", "To play", "Only the game: no spec, and no answer."),
      choice("edit", "To edit", "The spec and its input, beside the solution."),
    ),
    level > 0 && el("p", { className: "remark" }, `It opens at level ${level + 1}, which you have in view.`),
    box("row", link, copy),
    remark,
    box(
      "row files",
      button("Save as a page", savePage),
      button("Save the spec", () => download(titleOf(puzzle), "maze", puzzle.spec)),
      puzzle.input !== "" && button("Save the input", () => download(titleOf(puzzle), "txt", puzzle.input)),
    ),
    el("p", { className: "remark" }, "A page is one file that works offline: send it, or put it on any site."),
  );
  makeLink().catch(explain);
}

function remarkOn(address: string): string {
  if (address.length > LONGEST_LINK) {
    return "This puzzle is too large for a link. Save it as a page.";
  }
  if (location.protocol === "file:") {
    return "This playground is a file on your computer, so the link works only here. Send others a saved page.";
  }
  if (address.length > LONG_LINK) {
    return "This link is long, and some programs will cut it short. A saved page is safer.";
  }
  return "The whole puzzle is in the link. Nothing is uploaded.";
}

async function copyLink(link: HTMLInputElement, remark: HTMLElement): Promise<void> {
  if (link.value === "") {
    return;
  }
  try {
    await navigator.clipboard.writeText(link.value);
    remark.textContent = `Copied. ${remarkOn(link.value)}`;
  } catch {
    link.focus();
    remark.textContent = "The browser would not copy it. The link is selected, so copy it from there.";
  }
}
