import assert from 'node:assert/strict';
import { type Fault, type Sandbox, startSandbox } from '../../../adapters/sandbox/sandbox.js';
import { mediaTypes, takesText } from '../../../domain/content/telegram-content.js';
import { reservePort } from '../../support/ports.js';
import { openChannel } from './start.js';

const album = (inner: string, item = 1) => `failed to send message #${item} with the error message "${inner}"`;

/** The expected outcome, the status, and Telegram's descriptions without their prefix. */
const replies: [object, number, string[]][] = [
  [
    { kind: 'gone', doubtful: false },
    403,
    [
      'bot was blocked by the user',
      'user is deactivated',
      "the bot can't send messages to the bot",
      'the group chat was deleted',
      'bot was kicked from the supergroup chat',
      'bot is not a member of the channel chat',
      album('Bot was blocked by the user'),
    ],
  ],
  [{ kind: 'gone', doubtful: false }, 400, [album('USER_IS_BLOCKED'), album('INPUT_USER_DEACTIVATED')]],
  [{ kind: 'gone', doubtful: true }, 403, ["bot can't initiate conversation with a user"]],
  [{ kind: 'gone', doubtful: true }, 400, ['chat not found', 'PEER_ID_INVALID', album('PEER_ID_INVALID')]],
  [
    { kind: 'rejected', explained: true },
    400,
    [
      'need administrator rights in the channel chat',
      'have no write access to the chat',
      'not enough rights to send photos to the chat',
      'user restricted receiving of voice note messages',
      'CHAT_RESTRICTED',
      'TOPIC_CLOSED',
      'VOICE_MESSAGES_FORBIDDEN',
    ],
  ],
  [{ kind: 'rejected', explained: false }, 400, ['SOMETHING_NEW', album('SOMETHING_NEW')]],
  [
    { kind: 'content-refused' },
    400,
    [
      'message is too long',
      'text is too long',
      'message caption is too long',
      'message text is empty',
      'text must be non-empty',
      "can't parse entities: unclosed",
      'entity begins in a middle of a UTF-16 symbol',
      'ENTITIES_TOO_LONG',
      'BUTTON_DATA_INVALID',
      "inline keyboard button URL 'x/chat not found' is invalid: Wrong HTTP URL",
      'reply markup is too long',
      'wrong file identifier/HTTP URL specified',
      "wrong remote file identifier specified: can't unserialize it",
      "can't use file of type Video as Photo",
      'failed to get HTTP URL content',
      'message to copy not found',
      "the message can't be copied",
      album('WEBPAGE_CURL_FAILED', 2),
      album('FLOODSKIP_NOT_ALLOWED'),
    ],
  ],
  [
    { kind: 'in-doubt', retryAfterMs: 7000 },
    400,
    [album('Too Many Requests: retry after 7'), album('FLOOD_WAIT_7', 2)],
  ],
  [{ kind: 'in-doubt' }, 400, [album('Internal Server Error'), 'group send failed']],
  [{ kind: 'in-doubt' }, 500, ['Internal Server Error: restart']],
  [{ kind: 'not-sent' }, 400, ['Logged out']],
  [{ kind: 'not-sent' }, 401, ['Unauthorized', 'Unauthorized: invalid token specified']],
  [{ kind: 'not-sent' }, 404, ['Not Found']],
];

describe('the Telegram channel', () => {
  let sandbox: Sandbox;
  let channel: ReturnType<typeof openChannel>;
  const open = (options = {}) => (channel = openChannel({ token: sandbox.token, apiRoot: sandbox.url, ...options }));
  const reopen = (options: object) => (channel.close(), open(options));
  const lastCall = () => sandbox.calls.at(-1)!;
  const meeting = (fault: Fault) => (sandbox.inject({ fault }), channel.send());

  beforeEach(async () => {
    sandbox = await startSandbox({ port: await reservePort(), limits: { perChatBurst: 100 } });
    open();
  });
  afterEach(async () => {
    channel.close();
    await sandbox.close();
  });

  const entities = [{ type: 'bold', offset: 0, length: 3 }];
  const buttons = [[{ text: 'Open', url: 'https://example.org' }]];

  it('sends text with entities, no parse_mode, no payment, and the unsubscribe row last', async () => {
    const outcome = await channel.send({ text: '<b> & *', entities, buttons }, { unsubscribeLabel: 'Stop' });
    assert.deepEqual(outcome, { kind: 'delivered', messageIds: [sandbox.chat(1017)[0].message_id] });
    assert.deepEqual(lastCall().payload, {
      chat_id: 1017,
      text: '<b> & *',
      entities,
      reply_markup: { inline_keyboard: [...buttons, [{ text: 'Stop', callback_data: 'consent:stop' }]] },
    });
  });

  it('pays when asked to', async () => {
    await channel.send({ text: 'hi' }, { paid: true });
    assert.equal(sandbox.delivered()[0].paid, true);
  });

  for (const type of mediaTypes) {
    it(`sends one ${type} with its buttons, and any caption`, async () => {
      const media = [{ type, fileId: sandbox.fileId(type) }];
      const caption = takesText({ media }) ? { text: 'Look', entities } : {};
      await channel.send({ ...caption, buttons, media });
      const [message] = sandbox.chat(1017);
      assert.ok(message[type]);
      assert.deepEqual(
        [message.caption, message.caption_entities, message.reply_markup?.inline_keyboard],
        [caption.text, caption.entities, buttons],
      );
    });
  }

  it("sends to a forum's General topic without a thread", async () => {
    sandbox.addChat({ id: -1005, type: 'supergroup', title: 'Forum', forum: true });
    const outcome = await channel.perform({ type: 'telegram-send', content: { text: 'hi' }, topicId: 1 }, '-1005');
    assert.equal(outcome.kind, 'delivered');
  });

  it('sends an album with one caption and no buttons, and gives every message id', async () => {
    const media = (['photo', 'video'] as const).map((type) => ({ type, fileId: sandbox.fileId(type) }));
    const outcome = await channel.send({ text: 'Look', entities, media }, { unsubscribeLabel: 'Stop' });
    const shown = sandbox.chat(1017);
    assert.deepEqual(outcome, { kind: 'delivered', messageIds: shown.map((message) => message.message_id) });
    assert.deepEqual(
      shown.map(({ caption }) => caption),
      ['Look', undefined],
    );
    assert.equal(lastCall().payload.reply_markup, undefined);
  });

  for (const kind of ['text', 'caption'] as const) {
    it(`edits a ${kind} and deletes the message, and takes a repeat of either as done`, async () => {
      const media = kind === 'caption' ? [{ type: 'photo', fileId: sandbox.fileId('photo') } as const] : [];
      const sent = await channel.send({ text: 'old', media });
      const messageId = sandbox.chat(1017)[0].message_id;
      const edit = { type: 'telegram-edit', messageId, content: { text: 'new', media, buttons } } as const;
      assert.deepEqual([await channel.perform(edit), await channel.perform(edit)], [sent, sent]);
      const [edited] = sandbox.chat(1017);
      assert.deepEqual([edited[kind], edited.reply_markup?.inline_keyboard], ['new', buttons]);
      const remove = () => channel.perform({ type: 'telegram-delete', messageIds: [messageId] });
      assert.deepEqual([await remove(), await remove(), sandbox.chat(1017)], [sent, sent, []]);
      assert.deepEqual(await channel.perform(edit), {
        kind: 'rejected',
        explained: true,
        reason: { code: 'message-gone', detail: 'Bad Request: message to edit not found' },
      });
    });
  }

  it('does not report a message as deleted when it is too old for that', async () => {
    await channel.send();
    sandbox.ageMessages(1017, 49 * 3_600_000);
    const outcome = await channel.perform({ type: 'telegram-delete', messageIds: [sandbox.chat(1017)[0].message_id] });
    assert.deepEqual([outcome.kind, sandbox.chat(1017).length], ['rejected', 1]);
  });

  it('posts silently to a topic without a link preview, and pins', async () => {
    sandbox.addChat({ id: -1007, type: 'supergroup', title: 'g', forum: true });
    const options = { silent: true, topicId: 4, linkPreview: false };
    const sent = await channel.perform({ type: 'telegram-send', content: { text: 'hi' }, ...options }, '-1007');
    assert.deepEqual(lastCall().payload, {
      chat_id: -1007,
      text: 'hi',
      message_thread_id: 4,
      disable_notification: true,
      link_preview_options: { is_disabled: true },
    });
    const messageId = sandbox.chat(-1007)[0].message_id;
    assert.deepEqual(await channel.perform({ type: 'telegram-pin', messageId }, '-1007'), sent);
    assert.equal(lastCall().method, 'pinChatMessage');
  });

  it('leaves fetching a media URL to Telegram', async () => {
    const url = `${sandbox.url}/photo.jpg`;
    await channel.send({ media: [{ type: 'photo', url }] });
    assert.deepEqual(lastCall().payload, { chat_id: 1017, photo: url });
  });

  for (const [expected, code, descriptions] of replies) {
    it(`takes these ${code} replies as ${JSON.stringify(expected)}`, async () => {
      for (const text of descriptions) {
        const description = { 400: 'Bad Request: ', 403: 'Forbidden: ' }[code]?.concat(text) ?? text;
        const { reason, ...outcome } = (await meeting({ kind: 'error', code, description })) as { reason: string };
        assert.deepEqual(outcome, expected, text);
        assert.ok(reason, text);
      }
    });
  }

  it("passes on Telegram's own wait", async () => {
    assert.deepEqual(await meeting({ kind: 'flood', retryAfter: 3600 }), {
      kind: 'slow-down',
      reason: { code: 'too-many-requests', detail: 'Too Many Requests: retry after 3600' },
      retryAfterMs: 3_600_000,
    });
  });

  it('follows a group that became a supergroup', async () => {
    sandbox.addChat({ id: -5, type: 'group', title: 'g' }).migrate(-1005);
    assert.deepEqual(await channel.send({ text: 'hi' }, { address: '-5' }), { kind: 'moved', address: '-1005' });
  });

  for (const fault of [
    { kind: 'html-502', accepted: true },
    { kind: 'reset', accepted: true },
    { kind: 'hang', accepted: true },
    { kind: 'cut-body' },
  ] as const) {
    it(`is in doubt after a ${fault.kind}, does not retry, and keeps the token out of the reason`, async () => {
      reopen({ timeoutMs: 500 });
      const outcome = await meeting(fault);
      assert.equal(outcome.kind, 'in-doubt');
      assert.ok(!JSON.stringify(outcome).includes(sandbox.token.split(':')[1]));
      await sandbox.waitFor(() => sandbox.delivered().length > 0);
      assert.equal(sandbox.calls.length, 1);
    });
  }

  it('keeps what Telegram echoes out of the reason', async () => {
    for (const echo of [
      "button URL 'https://a.org/?n=O'Secret' is invalid",
      'bad https://a.org/Secret',
      'no chat -1001017',
      'no @Secret',
      `for ${sandbox.token}`,
    ]) {
      const outcome = JSON.stringify(await meeting({ kind: 'error', code: 400, description: `Bad Request: ${echo}` }));
      assert.match(outcome, /Bad Request: \w+/);
      assert.doesNotMatch(outcome, /Secret|1017/);
      assert.ok(!outcome.includes(sandbox.token.split(':')[1]));
    }
  });

  it('knows that nothing was sent while Telegram refuses connections, and probes until it is back', async () => {
    await sandbox.goOffline();
    const reason = { code: 'telegram-unreachable', detail: 'ECONNREFUSED' };
    assert.deepEqual(await channel.send(), { kind: 'not-sent', reason });
    assert.deepEqual(await channel.probe(), { up: false, reason });
    await sandbox.goOnline();
    assert.deepEqual(await channel.probe(), { up: true });
    assert.deepEqual(sandbox.delivered(), []);
  });

  it('names a rejected token', async () => {
    assert.match(JSON.stringify(await reopen({ token: '1:wrong' }).probe()), /token-rejected/);
  });

  it('ends a probe when told to stop', async () => {
    sandbox.inject({ fault: { kind: 'hang', accepted: false } });
    const stopping = new AbortController();
    const probe = channel.probe(stopping.signal);
    await sandbox.waitFor(() => sandbox.calls.length > 0);
    stopping.abort();
    assert.deepEqual(await probe, { up: false, reason: { code: 'call-stopped' } });
    assert.deepEqual(await channel.probe(stopping.signal), { up: false, reason: { code: 'call-stopped' } });
  });
});
