import { defaultLayout, type Layout, type Look } from '../../../../domain/content/mail-content.js';
import { fillSlot } from '../../../../domain/content/mail-template.js';
import { escapeHtml, marks } from '../pieces.js';
import { bodyOf } from './body.js';
import { dark, light, type Palette, paletteOf } from './palette.js';

// Outlook for Windows draws mail with Word, which knows tables and pixel widths, and reads the `[if mso]` comments.
// Gmail may drop the style sheet, so that holds only what narrow screens and dark mode add.

interface Design {
  page: string;
  font: string;
  /** Of the cell with the logo, and of the cell with the text. */
  head: (palette: Palette) => string;
  body: string;
  /** How the head, the browser link and the footer are aligned. */
  align: 'left' | 'center';
  isOnColor?: boolean;
}

const sans = "font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;font-size:16px";
const serif = "font-family:Georgia,'Times New Roman',serif;font-size:18px";
const [fullWidth, margin] = [600, 32];
const logoBox = { width: 240, height: 48 };

const designs: Record<Layout, Design> = {
  card: {
    page: light.page,
    font: sans,
    head: () => `padding:8px ${margin}px 20px`,
    body: `padding:${margin}px ${margin}px 16px;background:${light.card};border-radius:12px`,
    align: 'center',
  },
  banner: {
    page: light.page,
    font: sans,
    head: ({ brand, onBrand }) => `padding:28px ${margin}px;background:${brand};color:${onBrand}`,
    body: `padding:${margin}px ${margin}px 16px;background:${light.card}`,
    align: 'center',
    isOnColor: true,
  },
  letter: {
    page: light.card,
    font: serif,
    head: () => `padding:8px ${margin}px 12px`,
    body: `padding:12px ${margin}px 8px`,
    align: 'left',
  },
};

/** Outlook.com recolours the backgrounds by itself, and marks the mail with `data-ogsc` when it does. */
const styleSheet = ({ linkInDark, onBrand }: Palette): string => `<style>
@media (max-width:620px){.side{padding-left:20px!important;padding-right:20px!important}}
</style><style>
:root{color-scheme:light dark}
@media (prefers-color-scheme:dark){
.page{background:${dark.page}!important}
.card{background:${dark.card}!important}
.text{color:${dark.text}!important}
.text a{color:${linkInDark}!important}
.text a.button,.small a.button{color:${onBrand}!important}
.text hr{border-color:${dark.line}!important}
.small,.small a{color:${dark.muted}!important}
}
</style><style>
[data-ogsc] .text a{color:${linkInDark}!important}
[data-ogsc] .text a.button{color:${onBrand}!important}
</style>`;

/** A brand's words hold no placeholders. */
const plain = (text: string): string => escapeHtml(text).replaceAll('{{', '\\{{').replace(/\r?\n/g, '<br>');

/** The logo lies on a light `backing`, so that a dark one shows in dark mode and on the banner. */
function headOf({ brand: { name, logo }, logoUrl, pictures }: Look, backing: string): string {
  const sides = pictures[logo ?? ''];
  if (!logoUrl || !sides) return plain(name ?? '');
  const scale = Math.min(1, logoBox.width / sides.width, logoBox.height / sides.height);
  const [width, height] = [Math.ceil(sides.width * scale), Math.ceil(sides.height * scale)];
  const style = `padding:8px;border:0;border-radius:8px;background:${backing};color:${light.text};vertical-align:middle`;
  const alt = plain(name ?? '');
  return `<img src="${escapeHtml(logoUrl)}" width="${width}" height="${height}" alt="${alt}" style="${style}">`;
}

interface Written {
  markdown: string;
  layout?: Layout;
  /** The author's own frame, which takes the layout's place. */
  html?: string;
}

/** The whole mail's HTML, with its placeholders still in it. */
export function layOut({ markdown, layout = defaultLayout, html: frame }: Written, look: Look): string {
  const { color, footer, address } = look.brand;
  const palette = paletteOf(color);
  const setting = { palette, pictures: look.pictures, width: fullWidth - 2 * margin };
  const body = bodyOf(markdown, setting);
  if (frame !== undefined) return fillSlot(frame, body);

  const { page, font, align, isOnColor, ...cells } = designs[layout];
  const row = (classes: string, style: string, content: string): string =>
    `<tr><td class="side ${classes}" dir="auto" style="${font};line-height:1.55;word-break:break-word;color:${light.text};${style}">${content}</td></tr>`;
  const small = `text-align:${align};font-size:13px;color:${light.muted}`;
  const head = headOf(look, isOnColor ? light.card : page);
  const foot = [
    footer === null ? '' : bodyOf(footer, { ...setting, palette: { ...palette, link: light.muted } }),
    address === null ? '' : `<p style="margin:0 0 16px">${plain(address)}</p>`,
    marks.end,
  ];
  const rows = [
    row('small', `padding:12px ${margin}px;${small}`, marks.browserLink),
    head || isOnColor
      ? row(isOnColor ? '' : 'text', `text-align:${align};font-size:22px;font-weight:bold;${cells.head(palette)}`, head)
      : '',
    row(page === light.card ? 'text' : 'text card', `text-align:start;${cells.body}`, body),
    row('small', `padding:24px ${margin}px 32px;${small}`, foot.join('')),
  ];
  const table = 'role="presentation" cellpadding="0" cellspacing="0" border="0"';
  return `<!doctype html>
<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"><meta name="supported-color-schemes" content="light dark">
<meta name="x-apple-disable-message-reformatting">
<!--[if mso]><xml><o:OfficeDocumentSettings><o:PixelsPerInch>96</o:PixelsPerInch></o:OfficeDocumentSettings></xml>
<style>td{font-family:${font === serif ? 'Georgia,serif' : 'Arial,sans-serif'}!important}</style><![endif]-->
${styleSheet(palette)}
</head><body class="page" style="margin:0;padding:0;background:${page};-webkit-text-size-adjust:100%">
<table ${table} width="100%" class="page" style="background:${page}"><tr><td align="center" style="padding:0 8px">
<!--[if mso]><table ${table} width="${fullWidth}"><tr><td><![endif]-->
<table ${table} width="100%" style="max-width:${fullWidth}px;table-layout:fixed">
${rows.join('\n')}
</table>
<!--[if mso]></td></tr></table><![endif]-->
</td></tr></table>
</body></html>`;
}
