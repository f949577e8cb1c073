export const dealMembers = [
  { userId: '6f1c0c52-0a0e-4b0b-9d55-0000000000a1', name: 'Anna', role: 'Client' },
  { userId: '6f1c0c52-0a0e-4b0b-9d55-0000000000b2', name: 'Boris', role: 'Agent' },
] as const;

type Seat = (typeof dealMembers)[number];

const askButton = ({ userId, name }: Seat): string =>
  `<button data-action="request" data-addressee="${userId}">Ask ${name}</button>`;

const side = ({ userId, name, role }: Seat): string => `
  <section data-user="${userId}" aria-label="${name}'s view">
    <h2>${name} <small>${role.toLowerCase()}</small> <small class="link">connecting</small></h2>
    <ol aria-live="polite"></ol>
  </section>`;

export const dealPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Vestnik: a deal chat</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/style.css">
<script type="module" src="/main.js"></script>
<h1>One deal, two members</h1>
<p>You are the CRM. Request a document: its card reaches each member at once, in their own view.</p>
<nav aria-label="Request a document">
  ${dealMembers.map(askButton).join('')}
  <button data-action="request">Ask everyone</button>
  <button data-action="repeat">Deliver the last event again</button>
</nav>
<p id="status" role="status"></p>
<main>${dealMembers.map(side).join('')}</main>
</html>`;

export const dealStyle = `
:root {
  color-scheme: light dark;
  --page: #eef1f5; --card: #fff; --wall: #dfe8f0; --line: #d2dae3; --text: #17212b; --muted: #566575;
  --accent: #1c6bb8; --on-accent: #fff; --danger: #b3261e; --done: #1b6e33;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0b1117; --card: #17212b; --wall: #0e1621; --line: #2a3847; --text: #eaf0f6; --muted: #9fb1c3;
    --accent: #74b6f2; --on-accent: #08131d; --danger: #ff9a90; --done: #8bd6a0;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0 auto; padding: 16px; max-width: 1000px; display: grid; gap: 10px;
  background: var(--page); color: var(--text); font: 15px/1.4 system-ui, sans-serif;
}
h1, h2, p { margin: 0; }
h1 { font-size: 22px; }
h2 { display: flex; gap: 8px; align-items: baseline; padding: 10px 14px; font-size: 17px; background: var(--card); }
small, .comment, .facts, #status { color: var(--muted); font-size: 14px; font-weight: 400; }
#status { min-height: 1.4em; }
.link { margin-left: auto; }
nav, .facts { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; }
button {
  padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px;
  background: var(--card); color: inherit; font: inherit; cursor: pointer;
}
button:hover { border-color: var(--accent); }
.primary { margin-left: auto; background: var(--accent); color: var(--on-accent); font-weight: 600; }
main { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); }
section { border: 1px solid var(--line); border-radius: 12px; overflow: hidden; }
ol {
  margin: 0; padding: 12px; height: max(320px, 100dvh - 240px); overflow-y: auto;
  list-style: none; background: var(--wall);
}
.card { margin-bottom: 10px; padding: 10px 12px; border-radius: 10px; background: var(--card); }
.actionable { outline: 2px solid var(--accent); }
.text, .state { font-weight: 600; }
.facts { margin-top: 6px; min-height: 34px; }
.overdue { color: var(--danger); }
.completed { color: var(--done); }
`;
