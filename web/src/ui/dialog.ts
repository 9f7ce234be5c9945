import { type Child, box, el } from "./dom.ts";
import { iconButton } from "./icons.ts";

/** A modal dialog, which leaves the document when it closes. */
export function openDialog(title: string, className: string, ...content: Child[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = box("dialog-heading", el("h2", {}, title), close);
  const dialog: HTMLDialogElement = el(
    "dialog",
    { className, ariaLabel: title },
    heading,
    box("dialog-body", ...content),
  );
  dialog.onclose = () => dialog.remove();
  dialog.onmousedown = (event) => {
    if (event.target === dialog) {
      dialog.close();
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
