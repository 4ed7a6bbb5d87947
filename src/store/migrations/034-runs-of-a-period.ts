// For a digest and for stats, which would otherwise read every run that their person ever had.
export default `create index "runsByOwnerAndTime" on runs (owner, "createdAt")`;
