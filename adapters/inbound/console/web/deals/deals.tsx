export const Deals = (_: object) => <p />;
