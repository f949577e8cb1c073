export const pageHtml = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Vestnik sandbox</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="/page/style.css" />
    <script type="module" src="/page/main.js"></script>
  </head>
  <body>
    <header class="top">
      <h1>Vestnik <span class="badge">Sandbox</span></h1>
      <p class="about">A local stand-in for Telegram. Nothing leaves this machine.</p>
      <nav id="links" aria-label="Other pages"></nav>
      <label>
        Leader's Telegram language
        <select id="language" disabled>
          <option value="ru">Russian</option>
          <option value="en">English</option>
        </select>
      </label>
    </header>
    <p class="hint">
      Start here: <button id="start" type="button" class="primary" disabled>Send /broadcast</button>
      as the leader, then watch the recipients' chats.
      <span id="post-hint" hidden>Or <button id="post" type="button">Send /post</button> to write to the channel.</span>
    </p>
    <p id="connection" role="alert">Connecting to the sandbox…</p>
    <main>
      <div id="leader"></div>
      <div id="recipients" role="group" aria-label="Recipients"></div>
      <div id="channel" hidden></div>
    </main>
  </body>
</html>
`;
