export const makeGatewayClients = () => ({});
