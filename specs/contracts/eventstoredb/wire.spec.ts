import fc from 'fast-check';
import assert from 'node:assert/strict';
import { decodeAppended, decodeRead, encodeAppend } from '../../../adapters/outbound/eventstoredb/wire.js';
import { eventResponse } from './double/reads.js';
import { identifier, nameOf, pb, shared } from './double/wire.js';

const text = fc.string({ unit: 'binary', minLength: 1 });
const json = fc.dictionary(fc.constantFrom('a', 'имя'), text).map((fields) => JSON.stringify(fields));
const offset = fc.bigInt(0n, 2n ** 64n - 1n);
const bytesOf = (message: { serializeBinary(): Uint8Array }) => Buffer.from(message.serializeBinary());
const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString();

describe("our EventStoreDB messages, against the client's generated ones", () => {
  it('say the same in an append', () => {
    const metadata = fc.option(json, { nil: undefined });
    const events = fc.array(fc.record({ id: fc.uuid(), type: text, data: json, metadata }, { noNullPrototype: true }));
    const revision = fc.oneof(fc.constantFrom(undefined, 0), fc.maxSafeNat());
    fc.assert(
      fc.property(fc.record({ id: fc.uuid(), stream: text, revision, events }, { noNullPrototype: true }), (sent) => {
        const request = pb.BatchAppendReq.deserializeBinary(encodeAppend(sent));
        const options = request.getOptions()!;
        assert.deepEqual(
          [request.getIsFinal(), options.hasNoStream(), options.hasStreamPosition()],
          [true, sent.revision === undefined, sent.revision !== undefined],
        );
        assert.deepEqual(sent, {
          id: request.getCorrelationId()?.getString(),
          stream: nameOf(options.getStreamIdentifier()),
          revision: options.hasNoStream() ? undefined : Number(options.getStreamPosition()),
          events: request.getProposedMessagesList().map((event) => ({
            id: event.getId()?.getString(),
            type: event.getMetadataMap().get('type'),
            data: textOf(event.getData_asU8()),
            metadata: textOf(event.getCustomMetadata_asU8()) || undefined,
          })),
        });
      }),
    );
  });

  it('read all 64 bits of where an append landed', () => {
    fc.assert(
      fc.property(fc.uuid(), offset, offset, offset, (id, revision, commit, prepare) => {
        const at = new shared.AllStreamPosition().setCommitPosition(`${commit}`).setPreparePosition(`${prepare}`);
        const response = new pb.BatchAppendResp()
          .setCorrelationId(new shared.UUID().setString(id))
          .setStreamIdentifier(identifier('s'))
          .setSuccess(new pb.BatchAppendResp.Success().setCurrentRevision(`${revision}`).setPosition(at));
        assert.deepEqual(decodeAppended(bytesOf(response)), {
          id,
          outcome: { revision, position: { commit, prepare } },
        });
      }),
    );
  });

  it('read an event, with its id in either form', () => {
    const stored = fc.record({ id: fc.uuid(), stream: text, type: text, revision: fc.maxSafeNat() });
    fc.assert(
      fc.property(stored, json, json, offset, fc.boolean(), (event, data, metadata, commit, structured) => {
        const parts = { data: Buffer.from(data), metadata: Buffer.from(metadata), contentType: 'application/json' };
        const response = eventResponse({ ...event, ...parts, offset: 7, createdMs: 1 }, structured);
        response.getEvent()!.getEvent()!.setCommitPosition(`${commit}`);
        assert.deepEqual(decodeRead(bytesOf(response)), {
          id: event.id,
          streamId: event.stream,
          revision: BigInt(event.revision),
          position: { commit, prepare: 7n },
          type: event.type,
          isJson: true,
          data: JSON.parse(data),
          metadata: JSON.parse(metadata),
        });
      }),
    );
  });

  it('tell a checkpoint from the other messages of a subscription', () => {
    const checkpoint = new pb.ReadResp().setCheckpoint(new pb.ReadResp.Checkpoint().setCommitPosition('5'));
    const caughtUp = new pb.ReadResp().setCaughtUp(new pb.ReadResp.CaughtUp());
    assert.deepEqual([checkpoint, caughtUp].map(bytesOf).map(decodeRead), ['checkpoint', 'other']);
  });
});
