/** Strings become text nodes, so no message can turn into markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(label: string, onClick: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const node = element('button', { type: 'button', ...attributes }, label);
  node.addEventListener('click', onClick);
  return node;
}

/** Anything but a web or Telegram address is read as a bare host, so a `javascript:` link cannot run. */
export function link(address: string, ...children: (Node | string)[]): HTMLAnchorElement {
  const href = /^(https?|tg):/i.test(address) ? address : `https://${address}`;
  return element('a', { href, title: href, target: '_blank', rel: 'noopener noreferrer' }, ...children);
}
