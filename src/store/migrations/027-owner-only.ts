// A run is kept to its owner by what it reads in a private chat, as well as by an own account.

export default `
alter table runs rename column "usesOwnAccount" to "ownerOnly"
`;
