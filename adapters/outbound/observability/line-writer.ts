import { writeSync } from 'node:fs';

/** A pipe takes this much in one piece, so the lines of two threads or processes are never mixed. */
const maxPieceBytes = 4096;
const fullPipeWaitMs = 1;

const nothing = new Int32Array(new SharedArrayBuffer(4));

/**
 * Writes the lines of one tick together, and all of them before the thread next waits for anything. pino's own
 * destination makes a system call for each line, and stops the thread for 100 ms whenever it finds its pipe full.
 */
export function lineWriter(fd: number): { write: (line: string) => void } {
  let [lines, bytes] = ['', 0];

  function flush(): void {
    const piece = Buffer.from(lines);
    [lines, bytes] = ['', 0];
    process.off('exit', flush);
    // Without end, like a write to a blocking pipe: no line is dropped while someone may yet read it.
    for (let written = 0; written < piece.length;) {
      try {
        written += writeSync(fd, piece, written);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        if (code === 'EPIPE') return;
        if (code !== 'EAGAIN') throw error;
        Atomics.wait(nothing, 0, 0, fullPipeWaitMs);
      }
    }
  }

  return {
    write(line) {
      const size = Buffer.byteLength(line);
      if (bytes + size > maxPieceBytes) flush();
      if (bytes === 0) {
        process.nextTick(flush);
        process.on('exit', flush);
      }
      lines += line;
      bytes += size;
    },
  };
}
