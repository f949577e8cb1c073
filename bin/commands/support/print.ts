// A reader such as `head` may leave early. The command still finishes, so that it cleans up and its status is true.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** Writes a line of a command's result. */
export const print = (line: string): void => void process.stdout.write(`${line}\n`);
