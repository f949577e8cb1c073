export const Reference = (_: object) => <p />;
