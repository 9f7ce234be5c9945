/** A string among the children becomes a text node, so nothing that a user wrote is ever parsed as markup. */
export type Child = Node | string | false | null | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML" | "style">>;

export function el<Tag extends keyof Tags>(tag: Tag, properties: Properties<Tag> = {}, ...children: Child[]) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, ...children);
  return element;
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return el("div", { className }, ...children);
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setAvailable(control: HTMLElement, isAvailable: boolean): void {
  control.ariaDisabled = String(!isAvailable);
}
