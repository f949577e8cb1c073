import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

export const maxAssetBytes = 10 * 1024 * 1024;
/** In base64 this stays well below EventStoreDB's append limit of 1 MiB. */
export const assetPieceBytes = 256 * 1024;

/** Base64 adds over a third, which still leaves the mail below the 25 MB that large providers take. */
export const maxAttachedBytes = 15 * 1024 * 1024;
export const maxAttachments = 20;

export interface Attachment {
  assetId: string;
  fileName: string;
}

export interface AssetFacts {
  /** Told from the bytes, never from what the uploader said. */
  contentType: string;
  size: number;
  /** Of a picture, in pixels. Files stored in format 1 have none. */
  sides?: { width: number; height: number };
  /** It has no public address, and reaches readers only inside a message. */
  private?: true;
  at: number;
}

/** The pieces in order, one append each, and then the event that makes the file whole. */
export type AssetEvent =
  | { type: 'AssetPieceStored'; base64: string }
  | ({ type: 'AssetStored' } & AssetFacts)
  /** The person to whom a private file was sent is erased. This is all that is left of the stream. */
  | { type: 'AssetErased'; at: number };

interface Asset {
  pieces: readonly string[];
  facts?: AssetFacts;
}

/** The id rests on the bytes, so a repeat or a rival upload only completes the same stream. */
export const asset: Aggregate<Asset, AssetEvent> = {
  prefix: 'asset',
  initial: { pieces: [] },
  evolve(state, event) {
    if (event.type === 'AssetPieceStored') return { pieces: [...state.pieces, event.base64] };
    if (event.type === 'AssetErased') return { pieces: [] };
    const { type, ...facts } = event;
    return { ...state, facts };
  },
};

export const storePiece = ({ pieces }: Asset, number: number, base64: string): Decision<AssetEvent> =>
  pieces.length === number ? emit({ type: 'AssetPieceStored', base64 }) : emit();

export const completeAsset = (state: Asset, facts: AssetFacts): Decision<AssetEvent> =>
  state.facts ? emit() : emit({ type: 'AssetStored', ...facts });

export const eraseAsset = ({ facts }: Asset, at: number): Decision<AssetEvent> =>
  facts?.private ? emit({ type: 'AssetErased', at }) : emit();

const signatures: [RegExp, string][] = [
  [/^89504e470d0a1a0a/, 'image/png'],
  [/^ffd8ff/, 'image/jpeg'],
  [/^474946383[79]61/, 'image/gif'],
  [/^52494646.{8}57454250/, 'image/webp'],
  [/^.{8}66747970(69736f6d|6d70343[12])/, 'video/mp4'],
  [/^(494433|fff[23ab])/, 'audio/mpeg'],
  [/^.{8}667479704d344120/, 'audio/mp4'],
  [/^4f676753/, 'audio/ogg'],
  [/^1a45dfa3/, 'video/webm'],
  [/^1f8b08/, 'application/gzip'],
  [/^255044462d/, 'application/pdf'],
];

/** Anything that a browser might run, such as HTML or SVG, is only bytes to download. */
export function contentTypeOf(bytes: Uint8Array): string {
  const head = Array.from(bytes.subarray(0, 12), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return signatures.find(([signature]) => signature.test(head))?.[1] ?? 'application/octet-stream';
}
