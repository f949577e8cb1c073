export const QueueSection = (_: object) => <p />;
