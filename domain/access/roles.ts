/** What a user of the console may do. Each role has the rights of those before it. */
export const userRoles = ['viewer', 'editor', 'admin'] as const;
export type UserRole = (typeof userRoles)[number];

/** What a key may do. `admin` includes all the others. */
export const keyScopes = ['read', 'messages', 'people', 'broadcasts', 'deals', 'admin'] as const;
export type KeyScope = (typeof keyScopes)[number];

export const reaches = (role: UserRole, least: UserRole): boolean =>
  userRoles.indexOf(role) >= userRoles.indexOf(least);
