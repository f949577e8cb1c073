import assert from 'node:assert/strict';
import type { Sandbox } from '../../../adapters/sandbox/sandbox.js';
import { until } from '../../support/until.js';
import { chatWith, dataOf, roomySandbox, serve, type Service, structure, together, withRig } from '../bot/support.js';

const thread = async (service: Service, id: string) => (await service.ok('GET', `/conversations/${id}`)).items;
const threadOf = (service: Service, id: string, length: number) =>
  until(async () => {
    const items = await thread(service, id);
    return items.length === length && items;
  }, `${length} entries for ${id}`);
const listed = async (service: Service, query: string) =>
  (await service.ok('GET', `/conversations?${query}`)).items.map(({ subscriberId }) => subscriberId);

async function broadcast(service: Service, leaderId: string, text: string) {
  const { id } = await service.ok('POST', '/broadcasts', { audience: { leaderId }, content: { text } });
  await service.reaches(id, 'done');
  return id;
}

describe('conversations', function () {
  this.timeout(60_000);
  let sandbox: Sandbox;
  let service: Service;
  before(async () => {
    service = await serve((sandbox = await roomySandbox()));
    await service.ok('PATCH', '/policy', { replies: 'leader' });
  });
  after(() => service.stop().then(() => sandbox.close()));

  together({
    async 'shows an answer as its reader got it, and a reply as it was written'() {
      await service.ok('POST', '/subscribers', { id: 'vera', name: 'Вера', telegramId: 9101 });
      const reader = chatWith(sandbox, 9101);
      reader.user.send('Что такое {{name}}?');
      await threadOf(service, 'vera', 1);
      await service.ok('POST', '/conversations/vera/reply', { content: { html: '{{name}}, <b>это имя</b>' } });
      const { text, entities } = await reader.sees(/Вера, это имя/);
      await until(async () => (await thread(service, 'vera'))[1]?.status === 'sent', 'the answer to be recorded');
      const items = await thread(service, 'vera');
      assert.deepEqual(
        items.map((entry) => entry.text),
        ['Что такое {{name}}?', text],
      );
      assert.deepEqual(items[1].content, { text, entities });
      assert.equal((await service.ok('GET', '/conversations?q=vera')).items[0].last.text, text);
      assert.deepEqual((await service.ok('GET', '/subscribers/vera/data')).conversation, items);
    },

    async 'keeps a reply with the broadcast that it answers, and counts the person once'() {
      const { leaderId } = await structure(service, 100);
      const reader = chatWith(sandbox, 101);
      const [first, second] = [
        await broadcast(service, leaderId, 'Первая'),
        await broadcast(service, leaderId, 'Вторая'),
      ];
      const update = reader.user.send('Хочу купить, перезвоните');
      sandbox.redeliver(update);
      reader.user.sendMedia('voice');
      reader.user.replyTo((await reader.sees(/Первая/)).message_id, 'А это ещё в силе?');
      reader.user.sendRaw({ contact: { first_name: 'Анна', phone_number: '+79001234567' } });
      const items = await threadOf(service, 'p-101', 4);
      assert.deepEqual(
        items.map(({ direction, text, broadcastId }) => [direction, text, broadcastId]),
        [
          ['in', 'Хочу купить, перезвоните', second],
          ['in', '', second],
          ['in', 'А это ещё в силе?', first],
          ['in', '👤 Анна +79001234567', second],
        ],
      );
      assert.equal(reader.fromBot().filter(({ text }) => text?.includes('получено')).length, 1);
      assert.equal((await service.ok('GET', `/broadcasts/${second}`)).replied, 1);
      assert.match(await service.ok('GET', `/conversations/p-101/files/${items[1].id}/0`), /^RIFF/);
      assert.equal((await service.api('GET', `/conversations/lead-100/files/${items[1].id}/0`)).status, 404);
      assert.deepEqual((await service.ok('GET', '/subscribers/p-101/data')).conversation, items);
    },

    async 'answers through the engine, once for one key, and says when nothing can reach the person'() {
      await structure(service, 200, [{ optinMarketing: false }]);
      const reader = chatWith(sandbox, 201);
      await reader.send('Сколько стоит?', /получено/);
      const answer = () =>
        service.api(
          'POST',
          '/conversations/p-201/reply',
          { content: { text: 'Сто, {{name}}' } },
          { 'idempotency-key': 'k' },
        );
      const [one, again] = await Promise.all([answer(), answer()]);
      assert.deepEqual([one.status, again.body.id], [201, one.body.id]);
      await reader.sees(/Сто, Партнёр 1/);
      await until(async () => (await thread(service, 'p-201'))[1].status === 'sent');
      const { items, conversation } = await service.ok('GET', '/conversations/p-201');
      assert.deepEqual([items.length, items[1].direction, conversation.unread], [2, 'out', 0]);

      reader.user.block();
      await until(async () => !(await service.ok('GET', '/subscribers/p-201')).reachability.telegram);
      const refused = await service.api('POST', '/conversations/p-201/reply', { content: { text: 'Ау' } });
      assert.deepEqual([refused.status, refused.body.code], [409, 'person-unreachable']);
    },

    async 'lists the unread first, searches, and never closes over a reply that was not seen'() {
      await structure(service, 300, [{ name: 'Ефим Зайцев' }, { name: 'Ёла Зайцева' }]);
      await chatWith(sandbox, 301).send('Когда доставка?', /получено/);
      await chatWith(sandbox, 302).send('Пришлите счёт', /получено/);
      assert.deepEqual(await listed(service, 'q=зайц'), ['p-302', 'p-301']);
      await service.ok('POST', '/conversations/p-302/read');
      assert.deepEqual(await listed(service, 'q=зайц'), ['p-301', 'p-302']);
      assert.deepEqual(await listed(service, 'q=ПРИШЛ счет'), ['p-302']);
      const { nextCursor } = await service.ok('GET', '/conversations?q=зайц&limit=1');
      assert.deepEqual(await listed(service, `q=зайц&cursor=${nextCursor}`), ['p-302']);

      await service.ok('POST', '/conversations/p-301/close', { replies: 1 });
      assert.deepEqual(await listed(service, 'q=зайц&status=closed'), ['p-301']);
      sandbox.user({ id: 301 }).send('И ещё');
      await threadOf(service, 'p-301', 2);
      assert.equal((await service.api('POST', '/conversations/p-301/close', { replies: 1 })).status, 409);
      const { status, unread } = await service.ok('POST', '/conversations/p-301/read', { replies: 1 });
      assert.deepEqual([status, unread], ['open', 1]);
    },

    async "gives it to the person's own leader as plain text, who answers with Reply even inside a wizard"() {
      const { leader } = await structure(service, 400);
      const reader = chatWith(sandbox, 401);
      reader.user.send('Что значит {{name}} и {{?');
      const relayed = await leader.sees(/^💬 Партнёр 1\n\nЧто значит \{\{name\}\} и \{\{\?$/);
      await leader.tap('bc:seg:all', /В сегменте/);
      await leader.after(() => leader.user.replyTo(relayed.message_id, 'Это имя'), /принят к отправке: Партнёр 1/);
      await reader.sees(/^Это имя$/);
      assert.deepEqual((await thread(service, 'p-401'))[1].by, { kind: 'subscriber', id: 'lead-400' });
      assert.deepEqual(await thread(service, 'lead-400'), []);
    },

    async 'lets no other leader see or answer it, nor a leader whom the person has left'() {
      const { leader, got } = await structure(service, 500);
      const { leader: other } = await structure(service, 550);
      sandbox.user({ id: 501 }).sendSticker();
      const relayed = await until(() => leader.fromBot().find(({ sticker }) => sticker));
      const [data] = dataOf(relayed);
      other.user.tap(data);
      const note = await until(() => sandbox.callbackAnswers.find(({ userId }) => userId === 550));
      assert.match(note.text, /не от человека из вашей структуры/);
      const forge = () => other.user.sendRaw({ text: 'Чужой', reply_to_message: relayed });
      await other.after(forge, /Ответ не отправлен/);

      await service.ok('POST', '/subscribers', { id: 'p-501', leaderId: 'lead-550' });
      await leader.after(() => leader.user.replyTo(relayed.message_id, 'Поздно'), /Ответ не отправлен/);
      assert.doesNotMatch(got(1).join(), /Чужой|Поздно/);
      assert.equal((await thread(service, 'p-501')).length, 1);
    },

    async 'takes a stop word for /stop, and a sentence for a reply'() {
      await structure(service, 600, [{}, {}, {}, {}, {}]);
      const words = ['СТОП!', ' отписаться.', 'Stop', '"unsubscribe"'];
      await Promise.all(words.map((word, place) => chatWith(sandbox, 601 + place).send(word, /отписаны/)));
      await chatWith(sandbox, 605).send('Стоп, а когда начало?', /получено/);
      const consents = [1, 2, 3, 4, 5].map(
        async (n) => (await service.ok('GET', `/subscribers/p-60${n}`)).consent.marketing,
      );
      assert.deepEqual(await Promise.all(consents), [false, false, false, false, true]);
      assert.deepEqual(await thread(service, 'p-601'), []);
    },

    async "limits one person's flood, which holds up neither another's reply nor their own stop"() {
      const { leader } = await structure(service, 700, [{}, {}]);
      const flooder = chatWith(sandbox, 701);
      for (let n = 0; n < 30; n++) flooder.user.send(`Шум ${n}`);
      await flooder.sees(/Слишком много/);
      sandbox.user({ id: 702 }).send('Важное');
      await leader.sees(/Важное/);
      assert.ok(leader.fromBot().length < 15, 'it did not wait behind the whole flood');
      await flooder.send('стоп', /отписаны/);
      assert.equal((await thread(service, 'p-701')).length, 20);
    },

    async "erases an answer's private file with the person, and keeps the broadcast's count"() {
      const { leaderId } = await structure(service, 1000);
      const id = await broadcast(service, leaderId, 'Цены');
      await chatWith(sandbox, 1001).send('Пришлите договор', /получено/);
      const { id: assetId } = await service.ok('POST', '/assets?private=true', 'Their contract', {
        'content-type': 'application/octet-stream',
      });
      const content = { media: [{ type: 'document', assetId }] };
      const sent = await service.ok('POST', '/conversations/p-1001/reply', { content });
      assert.equal(await service.ok('GET', `/conversations/p-1001/files/${sent.id}/0`), 'Their contract');
      await service.ok('POST', '/subscribers/p-1001/erase');
      assert.equal((await service.app.log.last(`asset-${assetId}`))?.event.type, 'AssetErased');
      assert.equal((await service.ok('GET', `/broadcasts/${id}`)).replied, 1);
    },

    async 'keeps a private file that was sent to two people until both are erased'() {
      await structure(service, 1900);
      const { id: assetId } = await service.ok('POST', '/assets?private=true', 'Their joint contract', {
        'content-type': 'application/octet-stream',
      });
      const content = { media: [{ type: 'document', assetId }] };
      await service.ok('POST', '/conversations/lead-1900/reply', { content });
      await service.ok('POST', '/conversations/p-1901/reply', { content });
      const fileState = async () => (await service.app.log.last(`asset-${assetId}`))?.event.type;
      await service.ok('POST', '/subscribers/p-1901/erase');
      assert.equal(await fileState(), 'AssetStored');
      await service.ok('POST', '/subscribers/lead-1900/erase');
      assert.equal(await fileState(), 'AssetErased');
    },

    async 'makes one conversation of two when people are merged'() {
      await structure(service, 800);
      await service.ok('POST', '/subscribers', { id: 'mail-800', email: 'm800@example.org' });
      const reader = chatWith(sandbox, 801);
      await reader.send('Слияние до', /получено/);
      await service.ok('POST', '/subscribers/mail-800/merge', { other: 'p-801' });
      reader.user.send('Слияние после');
      const items = await threadOf(service, 'mail-800', 2);
      assert.deepEqual(await thread(service, 'p-801'), items);
      const found = (await service.ok('GET', '/conversations?q=слияние')).items;
      assert.deepEqual(
        found.map(({ subscriberId, unread }) => [subscriberId, unread]),
        [['mail-800', 2]],
      );
      await service.ok('POST', '/conversations/mail-800/close');
      assert.deepEqual(await listed(service, 'q=слияние&status=open'), []);
      await service.ok('POST', '/subscribers/mail-800/erase');
      assert.deepEqual([await listed(service, 'q=слияние'), await thread(service, 'p-801')], [[], []]);
    },

    'keeps nothing when replies are off, tells no leader by default, and leaves forwarded text to the other bot':
      withRig(async ({ sandbox, start }) => {
        const forwarded = await start({ TELEGRAM_UPDATES: 'forwarded' });
        const { leader } = await structure(forwarded, 900, [{}, {}]);
        for (const text of ['Привет', 'стоп']) {
          assert.deepEqual(await forwarded.ok('POST', '/telegram/updates', sandbox.user({ id: 901 }).send(text)), {
            handled: false,
          });
        }
        assert.deepEqual(await listed(forwarded, ''), []);
        await forwarded.stop();

        const alone = await start();
        await chatWith(sandbox, 902).send('Вопрос', /получено/);
        await alone.ok('PATCH', '/policy', { replies: 'off' });
        await chatWith(sandbox, 902).send('Ещё вопрос', /не читает/);
        assert.equal((await thread(alone, 'p-902')).length, 1);
        assert.deepEqual(leader.fromBot(), []);
        const waiting = async () =>
          (await alone.ok('GET', '/overview')).decisions.map(({ kind, count }) => [kind, count]);
        assert.deepEqual(await waiting(), [['conversations-unread', 1]]);
        await alone.ok('POST', '/conversations/p-902/read');
        assert.deepEqual(await waiting(), []);
      }),
  });
});
