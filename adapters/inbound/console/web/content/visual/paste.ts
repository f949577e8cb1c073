// A word processor says what it means in style attributes, and Word makes its lists of paragraphs. This turns both
// into plain tags. The editor then keeps only the tags that it knows.

const styleOf = (element: Element): string => element.getAttribute('data-style') ?? '';

const styleTags: [style: RegExp, tag: string, except: string][] = [
  [/(^|[;\s])font-weight:\s*(bold|[6-9]00)/i, 'b', 'h1, h2, h3, h4, h5, h6'],
  [/(^|[;\s])font-style:\s*italic/i, 'i', 'blockquote'],
  [/text-decoration[^;]*line-through/i, 's', 'del'],
  [/text-decoration[^;]*underline/i, 'u', 'a'],
];

function rename(element: Element, tag: string): Element {
  const renamed = element.ownerDocument.createElement(tag);
  renamed.append(...element.childNodes);
  element.replaceWith(renamed);
  return renamed;
}

function wrapInside(element: Element, tag: string): void {
  const wrapper = element.ownerDocument.createElement(tag);
  wrapper.append(...element.childNodes);
  element.append(wrapper);
}

function gatherWordLists(body: HTMLElement): void {
  /** The list that is open at each level. */
  let open: Element[] = [];
  for (const paragraph of body.querySelectorAll('p[data-style*="mso-list:"]')) {
    const level = /level(\d)/.exec(styleOf(paragraph))?.[1];
    if (level === undefined) continue;
    const marker = paragraph.querySelector('[data-style*="mso-list:Ignore" i]');
    const tag = /^\s*[\p{L}\d.]+[.)]/u.test(marker?.textContent ?? '') ? 'ol' : 'ul';
    marker?.remove();
    open = paragraph.previousElementSibling === open[0] ? open.slice(0, Number(level)) : [];
    if (open[Number(level) - 1]?.localName !== tag) {
      open = open.slice(0, Number(level) - 1);
      const list = body.ownerDocument.createElement(tag);
      const item = open.at(-1)?.lastElementChild;
      if (item) item.append(list);
      else paragraph.before(list);
      open.push(list);
    }
    open.at(-1)?.append(rename(paragraph, 'li'));
  }
}

/** Telegram has no headings or lists, so they become bold lines, and lines that begin with a mark. */
function flatten(body: HTMLElement): void {
  for (const heading of body.querySelectorAll('h1, h2, h3, h4, h5, h6')) wrapInside(rename(heading, 'p'), 'b');
  for (const list of body.querySelectorAll('ul, ol')) {
    for (const [place, item] of list.querySelectorAll(':scope > li').entries())
      (item.querySelector(':scope > p') ?? item).prepend(list.localName === 'ol' ? `${place + 1}. ` : '• ');
  }
  for (const part of body.querySelectorAll('ul, ol, li')) rename(part, 'div');
}

interface Cleaned {
  html: string;
  /** Pictures that lie on the writer's computer or in the clipboard, where no reader could get them. */
  lostPictures: number;
}

export function cleanPasted(pasted: string, channel: 'email' | 'telegram'): Cleaned {
  if (pasted.includes('data-pm-slice')) return { html: pasted, lostPictures: 0 };
  // The page's policy forbids inline styles even in a document that is only parsed, so they are read under another name.
  const unstyled = pasted.replace(/<style[^]*?<\/style>/gi, '').replace(/(<[a-z][^<>]*?\s)(?=style\s*=)/gi, '$1data-');
  const { body } = new DOMParser().parseFromString(unstyled, 'text/html');
  const all = (selector: string): Element[] => [...body.querySelectorAll(selector)];

  gatherWordLists(body);
  for (const element of all('[data-style]')) {
    if (/display:\s*none/i.test(styleOf(element))) element.remove();
    // Google Docs wraps all that is copied in a `b` that is not bold.
    else if (element.matches('b') && /font-weight:\s*normal/.test(styleOf(element))) rename(element, 'span');
    else if (element.matches('span'))
      for (const [style, tag, except] of styleTags)
        if (style.test(styleOf(element)) && !element.closest(except)) wrapInside(element, tag);
  }
  for (const title of all('p.MsoTitle')) rename(title, 'h1');
  for (const cell of all('td, th')) rename(cell, 'div');
  for (const link of all('a'))
    if (!/^(https?|mailto|tel|tg):/i.test(link.getAttribute('href') ?? '')) rename(link, 'span');

  const lost = all('img').filter(
    (picture) => channel === 'telegram' || !/^https?:/i.test(picture.getAttribute('src') ?? ''),
  );
  for (const picture of lost) picture.remove();
  const blankLines = [
    ...all('p').filter((paragraph) => paragraph.textContent.trim() === '' && !paragraph.querySelector('img')),
    ...all('br').filter(
      (line) =>
        line.previousElementSibling?.matches('p, h1, h2, h3, ul, ol, br') &&
        !line.closest('p') &&
        !(line.previousSibling instanceof Text && line.previousSibling.data.trim()),
    ),
  ];
  for (const line of blankLines)
    line.replaceWith(...(channel === 'telegram' ? [body.ownerDocument.createElement('p')] : []));
  if (channel === 'telegram') flatten(body);
  return { html: body.innerHTML, lostPictures: lost.length };
}
