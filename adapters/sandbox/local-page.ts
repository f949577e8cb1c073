// The frame of the demo's inbox and of its webhook receiver.

export const escape = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

const style = `
*{box-sizing:border-box}body{margin:0;font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#f3f5f8}
header{display:flex;flex-wrap:wrap;gap:8px 16px;align-items:center;padding:12px 16px;background:#fff;border-bottom:1px solid #d9dee6}
h1{font-size:18px;margin:0}h2{font-size:17px;margin:0}header p{flex:1;min-width:14em}p{margin:0;color:#566173}
button{font:inherit;padding:8px 14px;border:0;border-radius:8px;background:#1d5fd1;color:#fff;cursor:pointer}
.frame{display:flex;flex-direction:column;height:100vh}main{flex:1;display:grid;grid-template-columns:340px 1fr;min-height:0}
iframe{border:0;width:100%;height:100%}article{display:flex;flex-direction:column;background:#fff;border-left:1px solid #d9dee6}
article iframe{flex:1}.pad{padding:12px 16px;border-bottom:1px solid #d9dee6;overflow-wrap:anywhere}
a.pad{display:block;color:inherit;text-decoration:none}a.pad:hover,a[aria-current]{background:#e1eafb}
@media(max-width:720px){main{grid-template:35vh 1fr/1fr}}`;

export const page = (title: string, body: string, head = ''): string =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">` +
  `<title>${escape(title)}</title><link rel="icon" href="data:,"><style>${style}</style>${head}${body}</html>`;
