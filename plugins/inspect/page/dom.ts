/** Makes elements. A string among the children is always text. */

type Child = Node | string | false | readonly Child[];
type Attributes = Readonly<Record<string, string | number | false | (() => void)>>;

export function append(parent: Element, child: Child): void {
  if (typeof child === 'string' || child instanceof Node) parent.append(child);
  else if (child) for (const each of child) append(parent, each);
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

/** An attribute whose value is a function listens for the event of that name. */
export const html = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => filled(document.createElement(tag), attributes, children);

export const svg = (tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export function show(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}
