export const People = (_: object) => <p />;
