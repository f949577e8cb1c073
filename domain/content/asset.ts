import { type Aggregate, type Decision, emit } from '../kernel/aggregate.js';

export const maxAssetBytes = 10 * 1024 * 1024;
/** In base64 this stays well below EventStoreDB's append limit of 1 MiB. */
export const assetPieceBytes = 256 * 1024;

export interface AssetFacts {
  /** Told from the bytes, never from what the uploader said. */
  contentType: string;
  size: number;
  /** Of a picture, in pixels. Files stored in format 1 have none. */
  sides?: { width: number; height: number };
  at: number;
}

/** The pieces in order, one append each, and then the event that makes the file whole. */
export type AssetEvent = { type: 'AssetPieceStored'; base64: string } | ({ type: 'AssetStored' } & AssetFacts);

interface Asset {
  pieces: readonly string[];
  facts?: AssetFacts;
}

/** The id is a hash of the bytes, so a repeat or a rival upload only completes the same stream. */
export const asset: Aggregate<Asset, AssetEvent> = {
  prefix: 'asset',
  initial: { pieces: [] },
  evolve: (state, event) =>
    event.type === 'AssetPieceStored'
      ? { pieces: [...state.pieces, event.base64] }
      : { ...state, facts: { contentType: event.contentType, size: event.size, sides: event.sides, at: event.at } },
};

export const storePiece = ({ pieces }: Asset, number: number, base64: string): Decision<AssetEvent> =>
  pieces.length === number ? emit({ type: 'AssetPieceStored', base64 }) : emit();

export const completeAsset = (state: Asset, facts: AssetFacts): Decision<AssetEvent> =>
  state.facts ? emit() : emit({ type: 'AssetStored', ...facts });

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
