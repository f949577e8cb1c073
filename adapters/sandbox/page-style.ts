export const pageStyle = `
:root {
  color-scheme: light dark;
  --page: #eef1f5; --card: #fff; --wall: #dfe8f0; --line: #d2dae3; --text: #17212b; --muted: #566575;
  --accent: #1c6bb8; --on-accent: #fff; --theirs: #fff; --mine: #dcf5c9; --key: #f3f7fb; --danger: #b3261e;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0b1117; --card: #17212b; --wall: #0e1621; --line: #2a3847; --text: #eaf0f6; --muted: #9fb1c3;
    --accent: #74b6f2; --on-accent: #08131d; --theirs: #1e2c3a; --mine: #26486b; --key: #223243; --danger: #ff9a90;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0 auto; padding: 12px 16px 16px; max-width: 1700px; height: 100dvh; min-height: 560px;
  display: flex; flex-direction: column; gap: 10px;
  background: var(--page); color: var(--text); font: 15px/1.4 system-ui, sans-serif;
}
h1, h2, p { margin: 0; }
a { color: var(--accent); }
button, select, textarea { font: inherit; color: inherit; }
button, select, .buttons a {
  padding: 6px 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--key); cursor: pointer;
}
button:hover:enabled, .buttons a:hover { border-color: var(--accent); }
:disabled { opacity: 0.5; cursor: default; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
.primary { background: var(--accent); border-color: var(--accent); color: var(--on-accent); font-weight: 600; }

.top { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px; }
h1 { font-size: 20px; }
.badge {
  padding: 2px 9px; border-radius: 99px; background: #ffd666; color: #402e00; font-size: 12px; vertical-align: middle;
}
#links { display: flex; flex-wrap: wrap; gap: 4px 14px; font-weight: 600; }
#links a::after { content: ' ↗' / ''; }
.about { flex: 1 1 260px; }
.about, .top label, .note, time { color: var(--muted); }
.top select { margin-left: 6px; color: var(--text); }
.hint, #connection { padding: 8px 14px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.hint button { margin: 0 4px; }
#connection { color: var(--danger); }

main { flex: 1; min-height: 0; display: grid; grid-template-columns: minmax(360px, 2fr) 3fr; gap: 14px; }
main:has(#channel .chat) { grid-template-columns: minmax(360px, 5fr) 7fr minmax(200px, 3fr); }
#leader, #channel { display: grid; min-height: 0; }
#channel { font-size: 14px; }
#channel article { max-width: 100%; }
#leader .chat { border-color: var(--accent); }
#recipients {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(max(240px, 34%), 1fr));
  grid-auto-rows: minmax(290px, 1fr); gap: 14px; overflow-y: auto; font-size: 14px;
}
#recipients .chat:last-child:nth-child(odd) { grid-column: 1 / -1; }
.chat {
  position: relative; display: flex; flex-direction: column; min-width: 0; min-height: 0; overflow: hidden;
  border: 1px solid var(--line); border-radius: 14px; background: var(--card);
}
.chat header { display: flex; align-items: center; gap: 10px; padding: 8px 12px; }
.who { flex: 1; min-width: 0; overflow-wrap: anywhere; }
.avatar {
  flex: none; display: grid; place-items: center; width: 34px; height: 34px; border-radius: 50%;
  background: var(--accent); color: var(--on-accent); font-weight: 600;
}
h2 { font-size: 15px; }
.note { font-size: 12.5px; }
.blocked .avatar { background: var(--danger); }

.log {
  flex: 1; min-height: 0; display: flex; flex-direction: column; gap: 8px; padding: 12px; overflow-y: auto;
  background: var(--wall);
}
.log:empty::before { content: 'No messages yet'; margin: auto; color: var(--muted); }
article { flex: none; align-self: flex-start; max-width: min(90%, 460px); }
article:first-child { margin-top: auto; }
article.mine { align-self: flex-end; }
.bubble { padding: 7px 11px 4px; border-radius: 14px 14px 14px 4px; background: var(--theirs); }
.mine .bubble { border-radius: 14px 14px 4px 14px; background: var(--mine); }
.text { white-space: pre-wrap; overflow-wrap: anywhere; }
time { display: block; font-size: 11px; text-align: right; }
code, pre { font: 0.92em ui-monospace, monospace; }
pre { margin: 4px 0; padding: 6px 8px; border-radius: 6px; background: var(--wall); white-space: pre-wrap; }
/* As blocks, these would turn the line break after them into a blank line. */
pre, blockquote { display: inline-block; width: 100%; }
blockquote { margin: 4px 0; padding-left: 8px; border-left: 3px solid var(--accent); }
.spoiler:not(:hover, :focus) { filter: blur(4px); }
button.command { padding: 0; border: 0; background: none; color: var(--accent); }
.media { display: flex; flex-wrap: wrap; gap: 3px; width: 230px; min-width: 100%; max-width: 100%; margin: 3px 0 5px; }
.tile {
  flex: 1 1 40%; display: grid; place-items: center; height: 84px; border-radius: 8px; color: #fff;
  background: linear-gradient(150deg, #2b6cb0, #6b46c1); text-transform: capitalize;
}
.tile:nth-child(3n + 2) { background: linear-gradient(150deg, #c05621, #b83280); }
.tile:nth-child(3n) { background: linear-gradient(150deg, #2f855a, #2c7a9b); }

.row { display: flex; gap: 4px; margin-top: 4px; }
.row > * { flex: 1; min-width: 0; overflow-wrap: anywhere; text-align: center; text-decoration: none; }
.buttons .row > * { color: var(--accent); font-weight: 500; }
.buttons a::after { content: ' ↗' / ''; }
.keyboard:not(:empty) { padding: 4px 8px 0; }
form { display: flex; flex-wrap: wrap; align-items: flex-end; gap: 6px; padding: 8px; }
.replying { flex-basis: 100%; min-width: 0; text-align: left; }
.replying, .bubble .quoted { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.bubble { position: relative; }
.bubble .reply { position: absolute; bottom: 1px; left: 6px; min-height: 0; padding: 0 5px; border: 0; background: none; font-size: 12px; }
.formats { display: flex; flex-wrap: wrap; flex-basis: 100%; gap: 4px; }
.formats button { padding-block: 2px; }
textarea {
  flex: 1 1 70px; min-width: 0; max-height: 120px; padding: 6px 10px; resize: none; field-sizing: content;
  border: 1px solid var(--line); border-radius: 8px; background: var(--card);
}
.toast:not(:empty) {
  position: absolute; top: 64px; left: 50%; translate: -50%; width: max-content; max-width: 88%; padding: 8px 14px;
  border-radius: 10px; background: var(--text); color: var(--card); pointer-events: none; overflow-wrap: anywhere;
}

@media (max-width: 900px) {
  body { height: auto; padding: 10px; }
  main { display: flex; flex-direction: column; }
  #leader { height: 72dvh; min-height: 380px; }
  #channel { height: 360px; }
  #leader textarea { flex-basis: 100%; }
  #leader form button { flex: 1; }
  #recipients { grid-auto-rows: 360px; overflow: visible; }
}
`;
